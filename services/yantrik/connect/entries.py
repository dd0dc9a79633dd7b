"""Our hooks and our MCP entry in a coding agent's settings, in JSON or in TOML."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from yantrik.connect import programs
from yantrik.connect.draft import Draft
from yantrik.connect.jsontext import JsonText, Route
from yantrik.connect.tomltext import TomlText
from yantrik.hooks.agent import Agent

_SERVER = "yantrik"
_TOML_SERVERS = "mcp_servers"
_ADDED_VERSION = "hooks before version"  # in the memo: how many there were when we added the key
_NOT_OURS = (
    f"there is an MCP server named {_SERVER!r} that yantrik connect did not add",
    "Take it out or rename it",
)


class Hook(NamedTuple):
    event: str
    tools: Sequence[str] = ()

    def matcher(self) -> dict[str, str]:
        # Anchored, or Write would also match TodoWrite.
        return {"matcher": f"^({'|'.join(self.tools)})$"} if self.tools else {}


def hooks_of(agent: Agent) -> list[Hook]:
    plain = (agent.on_start, agent.on_prompt, agent.on_end, agent.on_stop, agent.on_compact)
    tools = (*agent.shells, *agent.editors)
    hooks = [Hook(event) for event in (*plain, agent.on_edit)]
    hooks += [Hook(agent.on_command, agent.shells)]
    hooks += [Hook(agent.on_result, tools), Hook(agent.on_failure, tools)]
    return [hook for hook in hooks if hook.event]


@dataclass(frozen=True)
class JsonEntries:
    name: str
    agent: Agent
    draft: Draft

    def add_hooks(self) -> None:
        """Add the missing hooks. The others keep the timeout and matcher that the person gave."""
        text, agent, command = self._text(), self.agent, programs.hook_command(self.name)
        held = self._our_hooks(text)
        for route in held:
            text.put((*route, agent.command_key), command)
        if not agent.grouped_hooks and "version" not in text.get((), dict):
            self.draft.memo[_ADDED_VERSION] = str(len(self._hooks(text)) - len(held))
            text.put(("version",), 1)
        for hook in hooks_of(agent):
            listed = text.get(("hooks", hook.event), list)
            for index in range(len(listed)):
                text.get(("hooks", hook.event, index), dict)
            if hook.event not in (route[1] for route in held):
                ours = {"type": "command", agent.command_key: command}
                timed = {**ours, agent.timeout_key: agent.timeout}
                entry = {"hooks": [timed]} if agent.grouped_hooks else timed
                text.put(("hooks", hook.event, len(listed)), {**hook.matcher(), **entry})

    def remove_hooks(self) -> None:
        text = self._text()
        for route in reversed(self._our_hooks(text)):
            alone = self.agent.grouped_hooks and len(text.get(route[:-1], list)) == 1
            text.remove(route[:-2] if alone else route)
        # A hook that the person has added since needs the version too.
        before = int(self.draft.memo.get(_ADDED_VERSION, -1))
        if len(self._hooks(text)) <= before and "version" in text.get((), dict):
            text.remove(("version",))

    def add_server(self) -> None:
        text, route = self._text(), (self.agent.servers_key, _SERVER)
        servers = _top(text, self.agent.servers_key)
        if _SERVER not in servers:
            text.put(route, programs.server(self.name, self.agent, {}))
        elif programs.is_our_server(servers[_SERVER], self.name):
            for key, value in programs.server(self.name, self.agent, servers[_SERVER]).items():
                text.put((*route, key), value)
        else:
            raise text.fault(route, *_NOT_OURS)

    def remove_server(self) -> None:
        text, key = self._text(), self.agent.servers_key
        if programs.is_our_server(_top(text, key).get(_SERVER), self.name):
            text.remove((key, _SERVER))

    def _text(self) -> JsonText:
        comments, commas = self.agent.json_comments, self.agent.json_trailing_commas
        return JsonText(self.draft, comments=comments, last_commas=commas)

    def _hooks(self, text: JsonText) -> dict[Route, object]:
        listed: dict[Route, object] = {
            ("hooks", event, index): entry
            for event, entries in _top(text, "hooks").items()
            if isinstance(entries, list)  # not all are events: Gemini has kept switches here too
            for index, entry in enumerate(entries)
        }
        if not self.agent.grouped_hooks:
            return listed
        return {
            (*route, "hooks", place): hook
            for route, group in listed.items()
            if isinstance(group, dict)
            for place, hook in enumerate(text.get((*route, "hooks"), list))
        }

    def _our_hooks(self, text: JsonText) -> list[Route]:
        hooks, key = self._hooks(text), self.agent.command_key
        return [route for route in hooks if programs.is_our_hook(hooks[route], self.name, key)]


@dataclass(frozen=True)
class TomlEntries:
    name: str
    agent: Agent
    draft: Draft

    def add_hooks(self) -> None:
        text, command = TomlText(self.draft), programs.hook_command(self.name)
        held = self._our_hooks(text)
        for index, table in held.items():
            if table["command"] != command:
                text.replace_listed("hooks", index, table | {"command": command})
        for hook in hooks_of(self.agent):
            if hook.event not in (table.get("event") for table in held.values()):
                rest = {"command": command, "timeout": self.agent.timeout}
                text.add("hooks", None, {"event": hook.event, **hook.matcher(), **rest})

    def remove_hooks(self) -> None:
        text = TomlText(self.draft)
        for index in reversed(self._our_hooks(text)):
            text.replace_listed("hooks", index, None)

    def add_server(self) -> None:
        text = TomlText(self.draft)
        held = text.get(_TOML_SERVERS, dict).get(_SERVER)
        if held is None:
            text.add(_TOML_SERVERS, _SERVER, programs.server(self.name, self.agent, {}))
        elif not programs.is_our_server(held, self.name):
            raise text.fault(_TOML_SERVERS, _SERVER, *_NOT_OURS)
        elif (wanted := programs.server(self.name, self.agent, held)) != held:
            text.replace_named(_TOML_SERVERS, _SERVER, wanted)

    def remove_server(self) -> None:
        text = TomlText(self.draft)
        if programs.is_our_server(text.get(_TOML_SERVERS, dict).get(_SERVER), self.name):
            text.replace_named(_TOML_SERVERS, _SERVER, None)

    def _our_hooks(self, text: TomlText) -> dict[int, dict[str, Any]]:
        tables = enumerate(text.get("hooks", list))
        return {index: table for index, table in tables if programs.is_our_hook(table, self.name)}


def _top(text: JsonText, key: str) -> Any:
    text.get((), dict)
    return text.get((key,), dict)
