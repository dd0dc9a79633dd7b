"""Writing, and later recognising, the commands that go into other tools' settings."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError
from yantrik.hooks.agent import Agent
from yantrik.host.paths import locate

_XDG = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
_ASSIGNMENT = re.compile(r"[A-Z_]+=")


def hook_command(name: str) -> str:
    settings = (f"{key}={shlex.quote(value)}" for key, value in _environment().items())
    return " ".join([*settings, shlex.quote(str(_folder() / "yantrik-hook")), name])


def is_our_hook(entry: object, name: str, key: str = "command") -> bool:
    """Recognise our hook, wherever Yantrik was installed when it was added."""
    if not isinstance(entry, dict) or not isinstance(entry.get(key), str):
        return False
    try:
        *settings, program, argument = shlex.split(entry[key])
    except ValueError:  # open quotes, or a single word
        return False
    ours = (Path(program).name, argument) == ("yantrik-hook", name)
    return ours and all(map(_ASSIGNMENT.match, settings))


def server(name: str, agent: Agent, held: dict[str, Any]) -> dict[str, Any]:
    """Return our MCP entry, keeping whatever else the person has set in the `held` one."""
    program, arguments = str(_folder() / "yantrik"), ["mcp", "--as", name]
    entry = dict(held or agent.server_extras)
    if agent.arguments_in_command:
        entry["command"] = [program, *arguments]
    else:
        entry |= {"command": program, "args": arguments}
    env = given if isinstance(given := held.get(agent.environment_key), dict) else {}
    theirs = {key: value for key, value in env.items() if key not in ("YANTRIK_HOME", *_XDG)}
    if (wanted := theirs | _environment()) != env:
        entry[agent.environment_key] = wanted
    return entry


def is_our_server(entry: object, name: str) -> bool:
    match entry:
        case {"command": [program, *arguments]} | {"command": program, "args": arguments}:
            return Path(str(program)).name == "yantrik" and arguments == ["mcp", "--as", name]
    return False


def _environment() -> dict[str, str]:
    """Return the variables that locate this installation. A tool may not pass them on itself."""
    paths = locate()
    if os.environ.get("YANTRIK_HOME"):
        return {"YANTRIK_HOME": str(paths.state.parent)}
    return {key: os.environ[key] for key in _XDG if os.environ.get(key) and not paths.system}


def _folder() -> Path:
    """Return the programs' folder. Prefer the link's: /usr/bin outlasts what it points to."""
    running = Path(sys.argv[0])
    if running.name != "yantrik":
        running = _command()
    for folder in (running.parent.resolve(), running.resolve().parent):
        if (folder / "yantrik").is_file() and (folder / "yantrik-hook").is_file():
            return folder
    raise YantrikError(f"There is no yantrik-hook beside {running}. Install Yantrik again.")


def _command() -> Path:
    """Return this installation's `yantrik` as the person runs it, for a service that connects."""
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    places = [Path(sysconfig.get_path("scripts", scheme), "yantrik") for scheme in schemes]
    own = next(filter(Path.is_file, places), places[0])
    on_path = Path(shutil.which("yantrik") or own)
    return on_path if on_path.resolve() == own.resolve() else own
