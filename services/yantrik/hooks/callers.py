"""Telling which agent runs a hook, where several agents load the same file of hooks.

Cursor, VS Code and others load Claude Code's. VS Code and Copilot CLI share ~/.copilot/hooks.
The payload counts before the environment, which Claude Code inherits in an editor's terminal.
"""

from __future__ import annotations

import os

from yantrik.hooks.payloads import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from yantrik.surface.wire import Json

# Set for their hooks by agents that cannot be connected.
_STRANGERS = ("GROK_HOOK_EVENT", "DEVIN_PROJECT_DIR", "CONTINUE_PROJECT_DIR")
_ONLY_FROM_COPILOT = frozenset(("tool_result", "stop_reason", "initial_prompt"))


def caller(named: str, payload: Json) -> str | None:
    """Return the agent that ran the hook of the `named` one, or None if it has no mind here."""
    session = text(payload.get("session_id"))
    transcript = text(payload.get("transcript_path")).split("/")
    if "cursor_version" in payload or "workspace_roots" in payload:
        return "cursor"
    if transcript[-3:-2] == ["projects"] and transcript[-1] == f"{session}.jsonl":
        return "claude"
    if "workspaceRoot" in payload or any(name in os.environ for name in _STRANGERS):
        return None
    if "timestamp" not in payload:  # Claude Code sends none
        return named
    if transcript[-2:-1] == ["transcripts"]:
        return "vscode"
    return "copilot" if _is_copilot(payload, session) else "vscode"


def _is_copilot(payload: Json, session: str) -> bool:
    """Copilot CLI counts time in milliseconds, except to hooks that are in VS Code's format."""
    if not isinstance(payload["timestamp"], str) or _ONLY_FROM_COPILOT & payload.keys():
        return True
    home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    has_state = bool(session) and os.path.isdir(f"{home}/session-state/{session}")
    return has_state or "COPILOT_CLI" in os.environ
