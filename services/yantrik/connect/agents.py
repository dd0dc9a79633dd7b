"""Connecting a coding agent, as its file in hooks/agents/ describes it."""

import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from yantrik.connect import plugins
from yantrik.connect.draft import Draft
from yantrik.connect.edits import Edit, mentions
from yantrik.connect.entries import JsonEntries, TomlEntries
from yantrik.connect.ledger import Ledger, read
from yantrik.connect.plans import Plan
from yantrik.errors import YantrikError
from yantrik.hooks import agents
from yantrik.hooks.agent import Agent, Place
from yantrik.host.homes import chosen_folder

_HOOKS, _SERVER, _BOTH = "hooks", "server", "both"


@dataclass(frozen=True)
class AgentTool:
    name: str
    agent: Agent

    @property
    def title(self) -> str:
        return self.agent.title

    def files(self) -> dict[Path, str]:
        """Return its settings files, each with its role."""
        server = _path(self.agent.server_file)
        if self.agent.reads_jsonc and server.with_suffix(".jsonc").exists():
            server = server.with_suffix(".jsonc")
        if self.agent.hook_file is None:
            return {server: _SERVER}
        hooks = _path(self.agent.hook_file)
        return {hooks: _BOTH} if hooks == server else {hooks: _HOOKS, server: _SERVER}

    def found(self) -> bool:
        return _path(self.agent.home).is_dir() or bool(shutil.which(self.agent.program))

    def hooked(self) -> bool:
        sign = "yantrik-hook" if self.agent.hook_file else '"--as"'
        return any(mentions(path, sign) for path in self._known_files(read(self.name)))

    def connecting(self, ledger: Ledger) -> Plan:
        steps = [
            Edit(path, partial(self._add, role), role, seed=_seed(path))
            for path, role in self.files().items()
        ]
        restart = f"Restart {self.title}. {self.agent.advice}".strip()
        return Plan(steps, [restart, *self.check_predecessor(ledger)])

    def disconnecting(self, ledger: Ledger) -> Plan:
        steps = [
            Edit(
                path,
                partial(self._remove, role),
                removing=True,
                seed=_seed(path),
                disposable=path.suffix == ".js",
            )
            for path, role in reversed(self._known_files(ledger).items())
        ]
        return Plan(steps)

    def check_predecessor(self, ledger: Ledger) -> list[str]:
        """Return a note if the agent's older program is here. Raise if only that one is."""
        if not self.agent.predecessor:
            return []
        older, folder = self.agent.predecessor[0], Path.home() / self.agent.predecessor[1]
        if not folder.is_dir():
            return []
        ours = {path for path, touched in ledger.files.items() if touched.created}
        home = _path(self.agent.home)
        note = f"{folder} belongs to the older {older}, which cannot be connected."
        if not home.is_dir() or (ours and set(home.iterdir()) <= ours):
            raise YantrikError(
                f"{note} Install {self.title}, start it once, and run: yantrik connect {self.name}"
            )
        return [f"{note} Only {self.title} runs these hooks."]

    def _known_files(self, ledger: Ledger) -> dict[Path, str]:
        """The ledger also has files whose folder was chosen by a variable in another shell."""
        return {path: touched.role for path, touched in ledger.files.items()} | self.files()

    def _add(self, role: str, draft: Draft) -> None:
        if draft.path.suffix == ".js":
            plugins.put(draft, self.name)
            return
        if role != _SERVER:
            self._entries(draft).add_hooks()
        if role != _HOOKS:
            self._entries(draft).add_server()

    def _remove(self, role: str, draft: Draft) -> None:
        if draft.path.suffix == ".js":
            plugins.remove(draft)
            return
        if role != _HOOKS:
            self._entries(draft).remove_server()
        if role != _SERVER:
            self._entries(draft).remove_hooks()

    def _entries(self, draft: Draft) -> JsonEntries | TomlEntries:
        sort = TomlEntries if draft.path.suffix == ".toml" else JsonEntries
        return sort(self.name, self.agent, draft)


def _path(place: Place) -> Path:
    variable, default, path = place
    return chosen_folder(variable, default) / path


def _seed(path: Path) -> str:
    return "{}\n" if path.suffix in (".json", ".jsonc") else ""


AGENTS = {name: AgentTool(name, agents.load(name)) for name in agents.names()}
