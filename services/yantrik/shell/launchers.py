"""Which program is an app's window: the desktop entry yantrik-NAME.desktop says."""

import configparser
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from yantrik.surface.wire import Refusal

_PREFIX = "yantrik-"
_FIELD_CODE = re.compile(r"%[a-zA-Z]")  # stands for files to open, of which there are none


@dataclass(frozen=True)
class Launcher:
    file: Path
    summary: str
    command: list[str]
    window: str | None  # the Wayland app id by which to find it


def entries() -> dict[str, Path]:
    """By the app's name. The person's own come before the system's."""
    own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
    shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return {
        file.stem.removeprefix(_PREFIX).lower(): file
        for folder in reversed([own, *filter(None, shared.split(":"))])
        for file in Path(folder, "applications").glob(f"{_PREFIX}*.desktop")
    }


def read(file: Path) -> Launcher:
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters=["="])
    try:
        parser.read_string(file.read_text(encoding="utf-8-sig"))
        entry = parser["Desktop Entry"]
        words = shlex.split(entry["Exec"].replace("\\\\", "\\"))
    except (OSError, ValueError, KeyError, configparser.Error):
        words = []
    command = [word.replace("%%", "%") for word in words if not _FIELD_CODE.fullmatch(word)]
    if not command:
        raise Refusal(f"{file} cannot be read. It needs [Desktop Entry] and an Exec= line.")
    summary = entry.get("Comment") or entry.get("Name") or command[0]
    return Launcher(file, summary, command, entry.get("StartupWMClass"))
