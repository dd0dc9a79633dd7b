"""The tools that MCP lists, in few words: a model reads the whole list in every session.

This only saves context. The services decide what a mind may call.
"""

from typing import NamedTuple


class Entry(NamedTuple):
    description: str
    optional: tuple[str, ...] = ()  # the required arguments always show


OFFERED: dict[str, dict[str, Entry]] = {
    "memory": {
        "briefing": Entry(
            "Call first in a session, and for 'where did we leave off?' or 'continue': recent "
            "work, next steps, decisions and preferences.",
            ("project",),
        ),
        "recall": Entry(
            "Search memories, notes and past sessions.",
            ("top_k", "since", "until", "as_of", "namespace", "project"),
        ),
        "answer": Entry("Look up one fact. Rely on it only if confident.", ("project",)),
        "get_memory": Entry("The whole of a cut text."),
        "list_memories": Entry("Newest first.", ("since", "limit", "offset", "project")),
        "history": Entry("A memory's revisions."),
        "conflicts": Entry("Memories that disagree.", ("limit",)),
        "remember": Entry(
            "Keep one lasting fact.", ("kind", "at", "sensitivity", "namespace", "project")
        ),
        "correct": Entry("Replace a memory's text.", ("text",)),
        "forget_memory": Entry("Delete a memory that you wrote."),
        "forget_topic": Entry("Preview your memories on a topic; confirm deletes.", ("confirm",)),
        "propose_forgetting": Entry("Ask the person to delete any other.", ("id", "topic")),
        "find_fix": Entry("What worked on an error, and what did not.", ("all_projects",)),
        "add_fix": Entry("Record a try at an error.", ("outcome",)),
        "mark_fix": Entry("Report on a known fix."),
        "relate_entities": Entry("Keep a triple.", ("memory_id", "namespace")),
        "propose_resolution": Entry("Suggest how to settle a conflict.", ("text",)),
        "propose_machine_notes": Entry("Suggest a whole new MACHINE.md."),
    },
    "brain": {
        "urges": Entry("Due reminders and notices."),
        "set_reminder": Entry("Remind the person, once or repeatedly."),
    },
}

# The arguments whose names do not say enough, by tool.
HINTS = {
    "recall": {"since": "A date, or words", "project": "A path, or none to search all"},
    "remember": {"project": "A path, or none if true everywhere"},
}

# These act on something that was recalled, so a mind that may only write is not shown them.
NEED_RECALL = frozenset({"correct", "mark_fix", "propose_resolution", "propose_machine_notes"})
