"""GitHub Copilot CLI."""

from __future__ import annotations

import json
import re

from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import field, record, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

# <exited with exit code 1>, or <shellId: 0 completed with exit code 1>
_TRAILER = r"<[^<>\n]{0,80} with exit code (\d{1,10})>"


class Copilot(Agent):
    title, program = "Copilot CLI", "copilot"
    home = ("COPILOT_HOME", ".copilot", "session-state")  # VS Code uses the folder above it too
    hook_file = ("COPILOT_HOME", ".copilot", "hooks/yantrik.json")
    server_file = ("COPILOT_HOME", ".copilot", "mcp-config.json")
    grouped_hooks = False
    command_key, timeout_key = "bash", "timeoutSec"
    server_extras = (("type", "local"), ("tools", ["*"]))
    on_start, on_prompt, on_end = "sessionStart", "userPromptSubmitted", "sessionEnd"
    # Not preToolUse, where a hook's failure could deny the command.
    on_command, on_result, on_failure = "", "postToolUse", "postToolUseFailure"
    on_stop, on_compact = "agentStop", "preCompact"
    shells, editors = ("bash",), ("create", "edit", "apply_patch")
    lends_hooks = True

    def usual(self, payload: Json) -> Json:
        if "hook_event_name" in payload and "sessionId" not in payload:
            return {}  # the copy for another agent's hook, with no id to tell it from ours
        given = payload.get("toolArgs")
        return payload | {
            "hook_event_name": self._event(payload),
            "session_id": payload.get("sessionId"),
            "transcript_path": payload.get("transcriptPath"),
            "tool_name": payload.get("toolName"),
            "tool_input": record(given) or {"patch": given},
            "tool_response": field(payload, "toolResult", "textResultForLlm"),
        }

    def _event(self, payload: Json) -> str:
        """Its payloads do not name their event, so go by the field that only that event has."""
        if "toolName" in payload:
            succeeded = field(payload, "toolResult", "resultType") == "success"
            return self.on_result if succeeded else self.on_failure
        signs = {
            "stopReason": self.on_stop,
            "trigger": self.on_compact,
            "prompt": self.on_prompt,
            "source": self.on_start,
            "reason": self.on_end,
        }
        return next((event for sign, event in signs.items() if sign in payload), "")

    def ending(self, payload: Json) -> Ending:
        """A "success" says only that the command was run. The status is in the last line."""
        result = text(payload.get("tool_response") or payload.get("error"))
        output, _, last = result.rstrip().rpartition("\n")
        trailer = re.fullmatch(_TRAILER, last)
        return (int(trailer[1]), output) if trailer else (None, "")

    def said(self, line: Json) -> str:
        aside = line.get("agentId") or field(line, "data", "parentToolCallId")
        is_reply = line.get("type") == "assistant.message" and not aside
        return text(field(line, "data", "content")) if is_reply else ""

    def reply(self, payload: Json, context: str) -> str:
        return json.dumps({"additionalContext": context})


AGENT = Copilot()
