"""Where each agent keeps its transcripts."""

import os
from collections.abc import Iterator
from pathlib import Path

from yantrik.host.homes import chosen_folder

# The transcripts in an agent's folder. Those of subagents lie deeper.
_PATTERNS = {
    "claude": ("*/*.jsonl",),
    "codex": ("**/rollout-*.jsonl", "**/rollout-*.jsonl.zst"),
    "gemini": ("*/chats/session-*.jsonl", "*/chats/session-*.json"),
    "kimi": ("*/*/agents/main/wire.jsonl",),
    "opencode": ("opencode*.db",),
    "copilot": ("*/events.jsonl", "*.jsonl"),
    "cursor": ("*/agent-transcripts/*.jsonl", "*/agent-transcripts/*/*.jsonl"),
}
AGENTS = tuple(_PATTERNS)


def homes(agent: str) -> list[Path]:
    """Return the folders, or the file, that hold the agent's transcripts. They may not exist."""
    codex = chosen_folder("CODEX_HOME", ".codex")
    opencode = chosen_folder("XDG_DATA_HOME", ".local/share") / "opencode"
    return {
        "claude": [chosen_folder("CLAUDE_CONFIG_DIR", ".claude") / "projects"],
        "codex": [codex / "sessions", codex / "archived_sessions"],
        "gemini": [chosen_folder("GEMINI_CLI_HOME") / ".gemini/tmp"],
        "kimi": [chosen_folder("KIMI_CODE_HOME", ".kimi-code") / "sessions"],
        "opencode": [opencode / (os.environ.get("OPENCODE_DB") or "opencode.db")],
        "copilot": [chosen_folder("COPILOT_HOME", ".copilot") / "session-state"],
        "cursor": [chosen_folder("CURSOR_DATA_DIR", ".cursor") / "projects"],
    }[agent]


def transcripts_in(agent: str, home: Path) -> Iterator[Path]:
    """Yield the transcripts in one of the agent's homes, in the order of their names."""
    if home.is_file():
        yield home
        return
    found = {path for pattern in _PATTERNS[agent] for path in home.glob(pattern) if path.is_file()}
    for path in sorted(found):
        # Older releases of Claude Code put subagents' files beside the session's.
        is_subagent = path.name.startswith("agent-") or path.parent.name == "subagents"
        # Gemini CLI and Codex leave the old form for a time when they convert a file.
        is_replaced = path.suffix != ".jsonl" and not found.isdisjoint(
            (path.with_suffix(".jsonl"), path.with_suffix(""))
        )
        if not is_subagent and not is_replaced:
            yield path
