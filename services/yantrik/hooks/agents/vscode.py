"""The agent in VS Code's chat. It ignores matchers, and reports no end of a session."""

from __future__ import annotations

from yantrik.hooks import edits
from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import field, number, record, respelled, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

_NOT_EDITED = ("ERROR", "String replacement failed", "Applying patch failed")


class VsCode(Agent):
    title, program = "VS Code", "code"
    advice = "It asks whether you trust the MCP server. The entry is in its default profile only."
    home = ("XDG_CONFIG_HOME", ".config", "Code")
    hook_file = ("", ".copilot", "hooks/yantrik-vscode.json")
    server_file = ("XDG_CONFIG_HOME", ".config", "Code/User/mcp.json")
    json_comments = json_trailing_commas = True
    grouped_hooks = False
    servers_key, server_extras = "servers", (("type", "stdio"),)
    on_command = on_failure = on_end = ""
    shells = ("run_in_terminal",)
    editors = (
        *("create_file", "replace_string_in_file", "multi_replace_string_in_file"),
        *("insert_edit_into_file", "apply_patch"),
    )
    lends_hooks = True

    def usual(self, payload: Json) -> Json:
        return payload | {
            "hook_event_name": payload.get("hook_event_name") or payload.get("hookEventName"),
            "session_id": payload.get("session_id") or payload.get("sessionId"),
            # Each hook of an event gets the same time stamp, so the event is stored once.
            "tool_use_id": payload.get("tool_use_id") or payload.get("timestamp"),
        }

    def ending(self, payload: Json) -> Ending:
        """It names only a failure. Success looks like a terminal that cannot tell the status."""
        result = text(payload.get("tool_response"))
        output, _, last = result.rstrip().rpartition("\n")
        status = number(last, "Command exited with code ")
        return (None, result) if status is None else (status, output)

    def changes(self, payload: Json) -> list[edits.Edit]:
        if text(payload.get("tool_response")).startswith(_NOT_EDITED):
            return []
        given = record(payload.get("tool_input"))
        if "replacements" not in given:
            return super().changes(payload)
        files: dict[str, list[Json]] = {}
        for part in map(respelled, given["replacements"]):
            files.setdefault(part["file_path"], []).append(part)
        calls = ({"file_path": path, "edits": parts} for path, parts in files.items())
        return [edit for call in calls for edit in edits.of_call(call, None)]

    def said(self, line: Json) -> str:
        is_reply = line.get("type") == "assistant.message"
        return text(field(line, "data", "content")) if is_reply else ""


AGENT = VsCode()
