"""OpenCode. It has plugins for hooks: opencode.js sends its events in the usual form."""

from __future__ import annotations

from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import record, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json


class OpenCode(Agent):
    title, program = "OpenCode", "opencode"
    advice = "The plugin needs OpenCode 1.18.29 or later."
    home = ("XDG_CONFIG_HOME", ".config", "opencode")
    hook_file = ("XDG_CONFIG_HOME", ".config", "opencode/plugins/yantrik.js")
    server_file = ("XDG_CONFIG_HOME", ".config", "opencode/opencode.json")
    json_comments = json_trailing_commas = reads_jsonc = True
    servers_key, environment_key, arguments_in_command = "mcp", "environment", True
    server_extras = (("type", "local"),)
    shells, editors = ("bash", "shell"), ("write", "edit", "multiedit", "patch", "apply_patch")

    def ending(self, payload: Json) -> Ending:
        result = record(payload.get("tool_response"))
        status = result.get("exit", result.get("exitCode"))
        if result.get("timeout") or result.get("status") == "running":
            return None, ""
        return status if isinstance(status, int) else None, text(result.get("output"))

    def reply(self, payload: Json, context: str) -> str:
        return context


AGENT = OpenCode()
