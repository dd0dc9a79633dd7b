"""Reading tool calls with the hooks' own readers, so that a transcript and a hook agree."""

from yantrik.hooks import agents, edits
from yantrik.hooks.agent import Ending
from yantrik.readers.conversations.values import Record, records, string

# Each argument as the hooks know it, and as the agents spell it.
_PATH = ("file_path", "filePath", "path")
_WHOLE = ("content", "file_text")
_OLD = ("old_string", "oldString", "old_str")
_NEW = ("new_string", "newString", "new_str")


def first(given: Record, *names: str) -> str:
    """Return the first of these arguments that is there."""
    return next(filter(None, (string(given.get(name)) for name in names)), "")


def file_edits(given: Record) -> list[edits.Edit]:
    """Return the edit of a tool that writes a whole file or replaces parts of one."""
    checked: Record = {"path": first(given, *_PATH)}
    if any(name in given for name in _WHOLE):
        checked["content"] = first(given, *_WHOLE)
    else:
        checked["edits"] = [
            {"old_string": first(part, *_OLD), "new_string": first(part, *_NEW)}
            for part in records(given.get("edits")) or [given]
        ]
    return edits.of_call(checked, None)


def ending(agent: str, failed: bool, **payload: object) -> Ending:
    """Return a command's status and output, given the fields that the agent's hook would get."""
    event = "PostToolUseFailure" if failed else "PostToolUse"
    try:
        return agents.load(agent).ending({"hook_event_name": event, **payload})
    except ValueError:  # a status of thousands of digits
        return None, ""
