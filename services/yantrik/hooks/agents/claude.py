"""Claude Code."""

from __future__ import annotations

from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import field, number, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

# Fields that put a success in doubt. The last marks a status such as grep's 1.
_DOUBTS = (
    *("interrupted", "backgroundTaskId", "backgroundedByUser", "assistantAutoBackgrounded"),
    *("timedOutAfterMs", "returnCodeInterpretation"),
)
_STILL_RUNNING = ("Command running in background", "Command did not complete within")


class Claude(Agent):
    title, program = "Claude Code", "claude"
    advice = "It asks whether you trust a folder, and runs no hook there until you do."
    home = ("CLAUDE_CONFIG_DIR", ".claude", "")
    hook_file = ("CLAUDE_CONFIG_DIR", ".claude", "settings.json")
    server_file = ("CLAUDE_CONFIG_DIR", "", ".claude.json")
    on_command = ""
    editors = ("Write", "Edit", "MultiEdit")
    lends_hooks = True

    def ending(self, payload: Json) -> Ending:
        if payload["hook_event_name"] == self.on_failure:
            first, _, rest = text(payload.get("error")).partition("\n")
            timed_out = "Command timed out after " in rest[:200] + rest[-200:]
            stopped = payload.get("is_interrupt") or timed_out
            status = None if stopped else number(first, "Exit code ")
            return status, rest if status else ""
        response = payload.get("tool_response")
        output = text([field(response, "stdout"), field(response, "stderr")])
        if isinstance(response, str) or output.startswith(_STILL_RUNNING):
            return None, ""
        return None if any(field(response, name) for name in _DOUBTS) else 0, output

    def said(self, line: Json) -> str:
        aside = line.get("isSidechain") or line.get("isApiErrorMessage")
        is_reply = line.get("type") == "assistant" and not aside
        return text(field(line, "message", "content")) if is_reply else ""


AGENT = Claude()
