"""Gemini CLI."""

from __future__ import annotations

from yantrik.hooks.agent import Agent, Ending
from yantrik.hooks.payloads import field, number, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

# In the order in which they follow the output.
_TRAILERS = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")
_NO_MESSAGE = "[no response text]"
_ESCAPED = (
    "Below, &lt; stands for the less-than sign and &gt; for the greater-than sign. "
    "In commands and code, write the signs themselves."
)


class Gemini(Agent):
    title, program = "Gemini CLI", "gemini"
    advice = (
        "It asks whether you trust a folder, and runs no hook or MCP server there until you do. "
        "For headless runs, set GEMINI_CLI_TRUST_WORKSPACE=true."
    )
    home = ("GEMINI_CLI_HOME", "", ".gemini")
    hook_file = server_file = ("GEMINI_CLI_HOME", "", ".gemini/settings.json")
    json_comments = True
    timeout = 3000
    on_prompt, on_stop, on_compact = "BeforeAgent", "AfterAgent", "PreCompress"
    on_command, on_result, on_failure = "BeforeTool", "AfterTool", ""
    shells, editors = ("run_shell_command",), ("write_file", "replace")

    def usual(self, payload: Json) -> Json:
        message = text(payload.get("prompt_response")).removeprefix(_NO_MESSAGE)
        return payload | {"last_assistant_message": message}

    def ending(self, payload: Json) -> Ending:
        """Finished output with no "Exit Code" line means success."""
        response = payload.get("tool_response")
        body = text(field(response, "llmContent")).strip()
        if body.startswith("<untrusted_context"):
            body = body.partition(">")[2].removesuffix("</untrusted_context>").strip()
        if not body.startswith("Output:"):  # cancelled, sent to the background or summarised
            return None, ""
        trailers = {}
        for name in reversed(_TRAILERS):
            rest, _, last = body.rpartition("\n")
            if rest and last.startswith(f"{name}: "):
                body, trailers[name] = rest, last
        status = number(trailers.get("Exit Code", "Exit Code: 0"), "Exit Code: ")
        unfinished = "Background PIDs" in trailers or field(response, "error")
        unknown = "Signal" in trailers or (status == 0 and unfinished)
        output = body.removeprefix("Output:").removeprefix(" ")
        return None if unknown else status, "" if output == "(empty)" else output

    def said(self, line: Json) -> str:
        return text(line.get("content")) if line.get("type") == "gemini" else ""

    def reply(self, payload: Json, context: str) -> str:
        """Gemini escapes every < and >, so say how to read them.

        Look-alike signs would pass, but the model would then copy them into commands.
        """
        inner = context.replace("<yantrik-briefing>", "").replace("</yantrik-briefing>", "")
        has_signs = "<" in inner or ">" in inner
        return super().reply(payload, f"{_ESCAPED}\n{context}" if has_signs else context)


AGENT = Gemini()
