"""Our hooks and our MCP entry in a coding agent's settings, in JSON or in TOML."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from yantrik.connect import programs
from yantrik.connect.jsontext import JsonText, Route
from yantrik.connect.tomltext import TomlText

_SERVER = "yantrik"
_JSON_SERVERS, _TOML_SERVERS = "mcpServers", "mcp_servers"
_NOT_OURS = (
    f"there is an MCP server named {_SERVER!r} that yantrik connect did not add",
    "Take it out or rename it",
)


class Hook(NamedTuple):
    event: str
    timeout: int  # in the agent's own unit
    tools: Sequence[str] = ()

    def matcher(self) -> dict[str, str]:
        # Anchored, or Write would also match TodoWrite.
        return {"matcher": f"^({'|'.join(self.tools)})$"} if self.tools else {}


def add_json_hooks(text: JsonText, name: str, hooks: Sequence[Hook]) -> None:
    """Add our hooks. An existing one keeps its timeout and matcher, as the person may edit them."""
    command, held = programs.hook_command(name), _json_hooks(text, name)
    for route in held:
        text.put((*route, "command"), command)
    for hook in hooks:
        groups = text.get(("hooks", hook.event), list)
        for index in range(len(groups)):
            text.get(("hooks", hook.event, index), dict)
        if hook.event not in (route[1] for route in held):
            handler = {"type": "command", "command": command, "timeout": hook.timeout}
            text.put(("hooks", hook.event, len(groups)), hook.matcher() | {"hooks": [handler]})


def remove_json_hooks(text: JsonText, name: str) -> None:
    for route in reversed(_json_hooks(text, name)):
        alone = len(text.get(route[:-1], list)) == 1
        text.remove(route[:-2] if alone else route)


def add_json_server(text: JsonText, name: str) -> None:
    route, servers = (_JSON_SERVERS, _SERVER), _top(text, _JSON_SERVERS)
    if _SERVER not in servers:
        text.put(route, programs.server(name, {}))
    elif programs.is_our_server(servers[_SERVER], name):
        for key, value in programs.server(name, servers[_SERVER]).items():
            text.put((*route, key), value)
    else:
        raise text.fault(route, *_NOT_OURS)


def remove_json_server(text: JsonText, name: str) -> None:
    if programs.is_our_server(_top(text, _JSON_SERVERS).get(_SERVER), name):
        text.remove((_JSON_SERVERS, _SERVER))


def add_toml_hooks(text: TomlText, name: str, hooks: Sequence[Hook]) -> None:
    command, held = programs.hook_command(name), _toml_hooks(text, name)
    for index, table in held.items():
        if table["command"] != command:
            text.replace_listed("hooks", index, table | {"command": command})
    for hook in hooks:
        if hook.event not in (table.get("event") for table in held.values()):
            rest = {"command": command, "timeout": hook.timeout}
            text.add("hooks", None, {"event": hook.event, **hook.matcher(), **rest})


def remove_toml_hooks(text: TomlText, name: str) -> None:
    for index in reversed(_toml_hooks(text, name)):
        text.replace_listed("hooks", index, None)


def add_toml_server(text: TomlText, name: str) -> None:
    held = text.get(_TOML_SERVERS, dict).get(_SERVER)
    if held is None:
        text.add(_TOML_SERVERS, _SERVER, programs.server(name, {}))
    elif not programs.is_our_server(held, name):
        raise text.fault(_TOML_SERVERS, _SERVER, *_NOT_OURS)
    elif (wanted := programs.server(name, held)) != held:
        text.replace_named(_TOML_SERVERS, _SERVER, wanted)


def remove_toml_server(text: TomlText, name: str) -> None:
    if programs.is_our_server(text.get(_TOML_SERVERS, dict).get(_SERVER), name):
        text.replace_named(_TOML_SERVERS, _SERVER, None)


def _top(text: JsonText, key: str) -> Any:
    text.get((), dict)
    return text.get((key,), dict)


def _json_hooks(text: JsonText, name: str) -> list[Route]:
    # Not all are events: Gemini has kept switches here too.
    events = {key: held for key, held in _top(text, "hooks").items() if isinstance(held, list)}
    return [
        ("hooks", event, index, "hooks", place)
        for event, groups in events.items()
        for index, group in enumerate(groups)
        if isinstance(group, dict)
        for place, handler in enumerate(text.get(("hooks", event, index, "hooks"), list))
        if programs.is_our_hook(handler, name)
    ]


def _toml_hooks(text: TomlText, name: str) -> dict[int, dict[str, Any]]:
    tables = enumerate(text.get("hooks", list))
    return {index: table for index, table in tables if programs.is_our_hook(table, name)}
