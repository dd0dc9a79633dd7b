"""Kimi Code. It takes context only with a prompt, and gives its hooks no transcript."""

from __future__ import annotations

import re

from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import field, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json


class Kimi(Agent):
    title, program = "Kimi Code", "kimi"
    advice = "It has no trust step for these."
    home = ("KIMI_CODE_HOME", ".kimi-code", "")
    hook_file = ("KIMI_CODE_HOME", ".kimi-code", "config.toml")
    server_file = ("KIMI_CODE_HOME", ".kimi-code", "mcp.json")
    predecessor = ("kimi-cli", ".kimi")

    def ending(self, payload: Json) -> Ending:
        if payload["hook_event_name"] != self.on_failure:
            output = text(payload.get("tool_output"))
            return (None, "") if _is_a_task_receipt(output) else (0, output)
        # After a long output, a notice of the cut follows the status.
        message = text(field(payload, "error", "message") or payload.get("error"))
        output, marker, rest = message.rpartition("Command failed with exit code: ")
        code = re.match(r"\d+", rest) if marker else None
        return (int(code[0]), output) if code else (None, "")

    def hears(self, kind: str) -> str:
        return "at_prompts"

    def reply(self, payload: Json, context: str) -> str:
        return context


def _is_a_task_receipt(output: str) -> bool:
    """Recognise a command that went on in the background, which Kimi Code calls a success."""
    lines = output.split("\n")
    fields = {line.partition(": ")[0] for line in lines}
    return "status: running" in lines or {"task_id", "status"} <= fields


AGENT = Kimi()
