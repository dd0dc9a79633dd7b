"""The coding agents: where each keeps its settings, and which of its events we hook."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from yantrik.connect import entries
from yantrik.connect.draft import Draft
from yantrik.connect.edits import Edit, mentions
from yantrik.connect.entries import Hook
from yantrik.connect.jsontext import JsonText
from yantrik.connect.ledger import Ledger
from yantrik.connect.plans import Plan
from yantrik.connect.tomltext import TomlText
from yantrik.host.homes import chosen_folder

_HOOKS, _SERVER, _BOTH = "hooks", "server", "both"
_SECONDS = 3  # the most that Codex allows at a session's end
_MILLISECONDS = _SECONDS * 1000


@dataclass(frozen=True)
class Agent:
    name: str  # also the name of its program
    title: str
    files: Callable[[], dict[Path, str]]  # each with its role; the hooks' file comes first
    hooks: Sequence[Hook]
    trust: str
    comments: bool = False

    def found(self) -> bool:
        return self._hook_file().parent.is_dir() or bool(shutil.which(self.name))

    def hooked(self) -> bool:
        return mentions(self._hook_file(), "yantrik-hook")

    def connecting(self, ledger: Ledger) -> Plan:
        steps = [
            Edit(path, partial(self._add, role), role, seed=_seed(path))
            for path, role in self.files().items()
        ]
        return Plan(steps, [f"Restart {self.title}. {self.trust}"])

    def disconnecting(self, ledger: Ledger) -> Plan:
        # The ledger also has files whose folder was chosen by a variable in another shell.
        files = {path: touched.role for path, touched in ledger.files.items()} | self.files()
        steps = [
            Edit(path, partial(self._remove, role), removing=True, seed=_seed(path))
            for path, role in reversed(files.items())
        ]
        return Plan(steps)

    def _hook_file(self) -> Path:
        return next(iter(self.files()))

    def _add(self, role: str, draft: Draft) -> None:
        if draft.path.suffix == ".toml":
            if role == _HOOKS:
                entries.add_toml_hooks(TomlText(draft), self.name, self.hooks)
            else:
                entries.add_toml_server(TomlText(draft), self.name)
            return
        text = JsonText(draft, comments=self.comments)
        if role != _SERVER:
            entries.add_json_hooks(text, self.name, self.hooks)
        if role != _HOOKS:
            entries.add_json_server(text, self.name)

    def _remove(self, role: str, draft: Draft) -> None:
        if draft.path.suffix == ".toml":
            remove = entries.remove_toml_hooks if role == _HOOKS else entries.remove_toml_server
            remove(TomlText(draft), self.name)
            return
        text = JsonText(draft, comments=self.comments)
        if role != _HOOKS:
            entries.remove_json_server(text, self.name)
        if role != _SERVER:
            entries.remove_json_hooks(text, self.name)


def _seed(path: Path) -> str:
    return "{}\n" if path.suffix == ".json" else ""


def _claude_files() -> dict[Path, str]:
    return {
        chosen_folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json": _HOOKS,
        chosen_folder("CLAUDE_CONFIG_DIR") / ".claude.json": _SERVER,
    }


def _gemini_files() -> dict[Path, str]:
    return {chosen_folder("GEMINI_CLI_HOME") / ".gemini/settings.json": _BOTH}


def _codex_files() -> dict[Path, str]:
    folder = chosen_folder("CODEX_HOME", ".codex")
    return {folder / "hooks.json": _HOOKS, folder / "config.toml": _SERVER}


def _kimi_files() -> dict[Path, str]:
    folder = chosen_folder("KIMI_CODE_HOME", ".kimi-code")
    return {folder / "config.toml": _HOOKS, folder / "mcp.json": _SERVER}


_SESSION = [Hook(event, _SECONDS) for event in ("SessionStart", "UserPromptSubmit", "SessionEnd")]
# For the agents that report no duration.
_BEFORE_BASH = Hook("PreToolUse", _SECONDS, ["Bash"])


def _after(*tools: str) -> list[Hook]:
    return [Hook(event, _SECONDS, tools) for event in ("PostToolUse", "PostToolUseFailure")]


CLAUDE = Agent(
    "claude",
    "Claude Code",
    _claude_files,
    [*_SESSION, *_after("Bash", "Write", "Edit", "MultiEdit")],
    "It asks whether you trust a folder, and runs no hook there until you do.",
)
GEMINI = Agent(
    "gemini",
    "Gemini CLI",
    _gemini_files,
    [
        *(Hook(event, _MILLISECONDS) for event in ("SessionStart", "BeforeAgent", "SessionEnd")),
        Hook("BeforeTool", _MILLISECONDS, ["run_shell_command"]),
        Hook("AfterTool", _MILLISECONDS, ["run_shell_command", "write_file", "replace"]),
    ],
    "It asks whether you trust a folder, and runs no hook or MCP server there until you do. "
    "For headless runs, set GEMINI_CLI_TRUST_WORKSPACE=true.",
    comments=True,
)
CODEX = Agent(
    "codex",
    "Codex",
    _codex_files,
    [*_SESSION, _BEFORE_BASH, Hook("PostToolUse", _SECONDS, ["Bash", "apply_patch"])],
    "It skips new or changed hooks until you trust them: type /hooks there and approve ours.",
)
KIMI = Agent(
    "kimi",
    "Kimi Code",
    _kimi_files,
    [*_SESSION, _BEFORE_BASH, *_after("Bash", "Write", "Edit")],
    "It has no trust step for these.",
)
