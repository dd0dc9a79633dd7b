"""Cursor: the editor and its command-line agent."""

from __future__ import annotations

import json

from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import field, number, record, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

_THINKING = "[REDACTED]"


class Cursor(Agent):
    title, program = "Cursor", "cursor-agent"
    advice = "It takes context at the start of a chat and after a command, but not with a prompt."
    home = ("", ".cursor", "")
    hook_file = ("", ".cursor", "hooks.json")
    server_file = ("", ".cursor", "mcp.json")
    json_comments = json_trailing_commas = True
    grouped_hooks = False
    server_extras = (("type", "stdio"),)
    on_start, on_prompt, on_end = "sessionStart", "beforeSubmitPrompt", "sessionEnd"
    on_command, on_result, on_failure = "", "postToolUse", "postToolUseFailure"
    on_edit, on_stop, on_compact = "afterFileEdit", "stop", "preCompact"
    shells, editors = ("Shell",), ()

    def usual(self, payload: Json) -> Json:
        if payload.get("failure_type") == "permission_denied":  # the command never ran
            return {}
        session = payload.get("conversation_id") or payload.get("session_id")
        usual = payload | {
            "session_id": session,
            # Its hooks run in ~/.cursor, and most events name no folder.
            "cwd": payload.get("cwd") or next(iter(payload.get("workspace_roots") or ()), None),
            "duration_ms": payload.get("duration"),
        }
        if payload.get("hook_event_name") == self.on_edit:
            return usual | {"tool_input": payload}
        # Cursor gives an event to Claude Code's hooks too. With the same key it is stored once.
        key = payload.get("tool_use_id") or payload.get("generation_id") or session
        return usual | {"tool_use_id": key}

    def ending(self, payload: Json) -> Ending:
        if payload["hook_event_name"] == self.on_failure:
            if payload.get("is_interrupt") or payload.get("failure_type") == "timeout":
                return None, ""
            message = text(payload.get("error_message"))
            first, _, rest = message.partition("\n")
            status = number(first.rstrip("."), "Command failed with exit code ")
            return (status, rest) if status else (None, message)
        result = record(payload.get("tool_output"))
        status = result.get("exitCode")
        output = text([result.get(name) for name in ("output", "stdout", "stderr")])
        return status if isinstance(status, int) else None, output

    def said(self, line: Json) -> str:
        message = text(field(line, "message", "content")) if line.get("role") == "assistant" else ""
        return message.rstrip().removesuffix(_THINKING)

    def hears(self, kind: str) -> str:
        return "always" if kind in ("session_start", "command") else "never"

    def reply(self, payload: Json, context: str) -> str:
        return json.dumps({"additional_context": context})


AGENT = Cursor()
