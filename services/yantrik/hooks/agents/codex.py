"""Codex. It reports a command's output, and no exit status."""

from __future__ import annotations

from yantrik.hooks import edits
from yantrik.hooks.agent import Agent
from yantrik.hooks.payloads import field, record, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json


class Codex(Agent):
    title, program = "Codex", "codex"
    advice = (
        "It skips new or changed hooks until you trust them: type /hooks there and approve ours."
    )
    home = ("CODEX_HOME", ".codex", "")
    hook_file = ("CODEX_HOME", ".codex", "hooks.json")
    server_file = ("CODEX_HOME", ".codex", "config.toml")
    on_failure = ""
    editors = ("apply_patch",)

    def changes(self, payload: Json) -> list[edits.Edit]:
        given, response = record(payload.get("tool_input")), payload.get("tool_response")
        if field(response, "error") or "verification failed" in text(response)[:100]:
            return []
        return edits.of_patch(text(given.get("command") or given.get("patch")))

    def said(self, line: Json) -> str:
        event = record(line.get("payload"))
        if event.get("type") == "agent_message":
            return text(event.get("message"))
        if field(event, "item", "type") == "AgentMessage":
            return text(field(event, "item", "content"))
        return text(event.get("content")) if event.get("role") == "assistant" else ""


AGENT = Codex()
