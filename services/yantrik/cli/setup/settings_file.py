"""Changing [llm] in the person's settings file, and keeping all else that it says."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from yantrik.errors import YantrikError
from yantrik.host.files import read_edited, write_whole
from yantrik.host.paths import locate
from yantrik.surface.wire import Json


def save(changes: Json) -> Path:
    """Merge the changes into [llm], and return the file's path."""
    path = locate().own_config / "yantrik.toml"
    try:
        document = tomlkit.parse(read_edited(path))
    except TOMLKitError as error:
        raise YantrikError(f"{path}: not valid TOML: {error}. Mend it there.") from None
    _update(document, {"llm": changes})
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, document.as_string().encode())
    return path


def _update(table: MutableMapping[str, Any], changes: Json) -> None:
    for name, value in changes.items():
        spelling = next((key for key in table if key.lower() == name), name)
        if isinstance(value, dict) and isinstance(table.get(spelling), MutableMapping):
            _update(table[spelling], value)
        else:
            table[spelling] = value
