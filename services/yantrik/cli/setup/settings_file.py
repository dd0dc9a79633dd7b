"""Changing [llm] in the person's settings file, and keeping all else that it says."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from yantrik.errors import YantrikError
from yantrik.host.files import read_edited, write_whole
from yantrik.host.paths import locate
from yantrik.host.settings import load
from yantrik.surface.wire import Json

# What suits a CPU, which reads some tens of tokens a second, and says nothing meanwhile.
_CONTEXT, _TIGHT_CONTEXT, _TIMEOUT = 3000, 2000, 600
_FOR_A_CPU = {"context_characters": (_CONTEXT, _TIGHT_CONTEXT), "timeout_seconds": (_TIMEOUT,)}


def save(changes: Json) -> Path:
    """Merge the changes into [llm], and return the file's path. None removes a setting."""
    path, document = _path(), _read()
    _update(document, {"llm": changes})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, document.as_string().encode())
    return path


def for_local(*, is_tight: bool) -> Json:
    """Return the local model's budget and timeout. Values that the person chose are kept."""
    usual = {"context_characters": _TIGHT_CONTEXT if is_tight else _CONTEXT}
    usual["timeout_seconds"] = _TIMEOUT
    saved = load(locate(), variables=False).llm
    own = _own().keys() - without_local().keys()
    return {name: getattr(saved, name) if name in own else usual[name] for name in usual}


def without_local() -> Json:
    """Return the changes that undo what `setup local` wrote, and leave what the person chose."""
    own = _own()
    if "file" not in own:
        return {}
    written = [name for name, values in _FOR_A_CPU.items() if own.get(name) in values]
    return dict.fromkeys(["file", "small", *written])


def _path() -> Path:
    return locate().own_config / "yantrik.toml"


def _read() -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(read_edited(_path()))
    except TOMLKitError as error:
        raise YantrikError(f"{_path()}: not valid TOML: {error}. Mend it there.") from None


def _own() -> Json:
    sections = (table for name, table in _read().unwrap().items() if name.lower() == "llm")
    return {name.lower(): value for table in sections for name, value in table.items()}


def _update(table: MutableMapping[str, Any], changes: Json) -> None:
    for name, value in changes.items():
        spelling = next((key for key in table if key.lower() == name), name)
        if value is None:
            table.pop(spelling, None)
        elif isinstance(value, dict):
            if not isinstance(table.get(spelling), MutableMapping):
                table[spelling] = {}
            _update(table[spelling], value)
        else:
            table[spelling] = value
