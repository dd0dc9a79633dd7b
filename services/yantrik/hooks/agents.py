"""Reading the hook payloads of Claude Code, Gemini CLI, Codex and Kimi Code."""

from __future__ import annotations

import os

from yantrik.hooks import edits
from yantrik.hooks.events import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from yantrik.surface.wire import Json

Ending = tuple[int | None, str]
"""A command's exit status, or None if the tool does not tell it; and its output."""

_SHELLS = ("Bash", "run_shell_command")
_EDITORS = ("Write", "Edit", "MultiEdit", "write_file", "replace")
_FAILURE = "PostToolUseFailure"
_MAX_PATCHED_FILES = 50
# Fields that put a success in doubt. The last marks a status such as grep's 1.
_CLAUDE_DOUBTS = (
    *("interrupted", "backgroundTaskId", "backgroundedByUser", "assistantAutoBackgrounded"),
    *("timedOutAfterMs", "returnCodeInterpretation"),
)
_CLAUDE_STILL_RUNNING = ("Command running in background", "Command did not complete within")
# In the order in which they follow the output.
_GEMINI_TRAILERS = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")


def events_of(tool: str, payload: Json) -> list[Json]:
    call = payload.get("tool_use_id") or payload.get("tool_call_id") or ""
    session = payload.get("session_id") or ""
    scene = Scene(payload.get("cwd") or os.curdir, str(session), str(call))
    match payload.get("hook_event_name"):
        case "SessionStart":
            return scene.event("session_start")
        case "SessionEnd":
            return scene.event("session_end", _text(payload.get("reason"))[:100])
        case "UserPromptSubmit" | "BeforeAgent":
            return _prompt(scene, _text(payload.get("prompt")))
        case "PreToolUse" | "BeforeTool" if payload.get("tool_name") in _SHELLS:
            there, line = _command(scene, payload["tool_input"])
            return there.command(line, kind="command_start")
        case "PostToolUse" | "PostToolUseFailure" | "AfterTool":
            return _after_tool(tool, scene, payload)
    return []


def _prompt(scene: Scene, turn: str) -> list[Json]:
    """Find the typed part before the text is shortened, which could cut off a closing tag."""
    from yantrik.hooks.turns import typed

    return scene.event("prompt", typed(turn))


def _after_tool(tool: str, scene: Scene, payload: Json) -> list[Json]:
    name, given = payload.get("tool_name"), payload.get("tool_input") or {}
    response = payload.get("tool_response")
    if name in _SHELLS:
        status, output = ENDINGS[tool](payload)
        if status == 0 and (given.get("run_in_background") or given.get("is_background")):
            status = None
        there, line = _command(scene, given)
        took = payload.get("duration_ms")
        return there.command(line, status, output, took / 1000 if took is not None else None)
    if payload["hook_event_name"] == _FAILURE or _field(response, "error"):
        return []
    if name == "apply_patch" and "verification failed" not in _text(response)[:100]:
        changed = edits.of_patch(_text(given.get("command") or given.get("patch")))
    else:
        changed = edits.of_call(given, response) if name in _EDITORS else []
    return [event for edit in changed[:_MAX_PATCHED_FILES] for event in scene.edit(*edit)]


def _command(scene: Scene, given: Json) -> tuple[Scene, str]:
    folder = given.get("dir_path") or given.get("cwd") or given.get("workdir")
    return scene.within(_text(folder)), _text(given.get("command"))


def _claude(payload: Json) -> Ending:
    if payload["hook_event_name"] == _FAILURE:
        first, _, rest = _text(payload.get("error")).partition("\n")
        stopped = (
            payload.get("is_interrupt") or "Command timed out after " in rest[:200] + rest[-200:]
        )
        status = None if stopped else _number(first, "Exit code ")
        return status, rest if status else ""
    response = payload.get("tool_response")
    output = _text([_field(response, "stdout"), _field(response, "stderr")])
    if isinstance(response, str) or output.startswith(_CLAUDE_STILL_RUNNING):
        return None, ""
    return None if any(_field(response, name) for name in _CLAUDE_DOUBTS) else 0, output


def _gemini(payload: Json) -> Ending:
    """Read Gemini's result. Finished output with no "Exit Code" line means success."""
    response = payload.get("tool_response")
    body = _text(_field(response, "llmContent")).strip()
    if body.startswith("<untrusted_context"):
        body = body.partition(">")[2].removesuffix("</untrusted_context>").strip()
    if not body.startswith("Output:"):  # cancelled, sent to the background or summarised
        return None, ""
    trailers = {}
    for name in reversed(_GEMINI_TRAILERS):
        rest, _, last = body.rpartition("\n")
        if rest and last.startswith(f"{name}: "):
            body, trailers[name] = rest, last
    status = _number(trailers.get("Exit Code", "Exit Code: 0"), "Exit Code: ")
    unfinished = "Background PIDs" in trailers or _field(response, "error")
    unknown = "Signal" in trailers or (status == 0 and unfinished)
    output = body.removeprefix("Output:").removeprefix(" ")
    return None if unknown else status, "" if output == "(empty)" else output


def _codex(payload: Json) -> Ending:
    """Codex reports the output, and no exit status."""
    return None, _text(payload.get("tool_response"))


def _kimi(payload: Json) -> Ending:
    if payload["hook_event_name"] != _FAILURE:
        output = _text(payload.get("tool_output"))
        return (None, "") if _is_a_task_receipt(output) else (0, output)
    message = _text(_field(payload.get("error"), "message")).rstrip()
    output, marker, code = message.rpartition("Command failed with exit code: ")
    status = _number(code.partition(".")[0], "") if marker else None
    return status, output if status else ""


def _is_a_task_receipt(output: str) -> bool:
    """Recognise a command that went on in the background, which Kimi Code calls a success."""
    lines = output.split("\n")
    fields = {line.partition(": ")[0] for line in lines}
    return "status: running" in lines or {"task_id", "status"} <= fields


ENDINGS: dict[str, Callable[[Json], Ending]] = {
    "claude": _claude,
    "gemini": _gemini,
    "codex": _codex,
    "kimi": _kimi,
}


def _number(line: str, lead: str) -> int | None:
    digits = line.strip().removeprefix(lead)
    return int(digits) if line.startswith(lead) and digits.isdecimal() else None


def _field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _text(value: Any) -> str:
    """Return a string, or the text among a list of parts."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if isinstance(value, dict):
        return _text(value.get("text"))
    return value if isinstance(value, str) else ""
