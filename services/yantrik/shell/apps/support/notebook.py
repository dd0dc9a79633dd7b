"""The folder of notes: where it is, what is in it, and which file a name means."""

import os
import stat
import unicodedata
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator
from typing_extensions import TypedDict

from yantrik.redaction import strip_controls
from yantrik.shell.apps.support import safe_paths
from yantrik.shell.apps.support.documents import modified, resolved
from yantrik.shell.kit import Call, Field, NotFound, Refusal
from yantrik.surface.wire import Denied

_SUFFIX = ".md"
_MAX_NAME_BYTES = 200


def _bare(untrusted: str) -> str:
    name = untrusted.strip()
    name = name[: -len(_SUFFIX)] if name.lower().endswith(_SUFFIX) else name
    if not name or name.startswith(".") or set(name) & set("/\n\t") or strip_controls(name) != name:
        raise ValueError("use a plain name, with no '/', no control character and no '.' in front")
    if len(name.encode()) > _MAX_NAME_BYTES:
        raise ValueError(f"shorten it to {_MAX_NAME_BYTES} bytes")
    return name


NoteName = Annotated[
    str, Field(max_length=255, description="Such as 'Shopping list'"), AfterValidator(_bare)
]


class Note(TypedDict):
    name: str
    bytes: int
    modified: str


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


class Notebook:
    def __init__(self, call: Call) -> None:
        moved = os.environ.get("YANTRIK_HOME")
        self.folder = call.paths.state.parent / "notes" if moved else call.home / "Notes"
        self._real_folder = resolved(self.folder)
        self._is_person = call.caller.is_person

    def listed(self) -> list[Note]:
        """Return the notes, the latest first."""
        found = []
        for file in self._files():
            with suppress(OSError, Refusal):  # a link that is closed to the caller, or has changed
                status = safe_paths.status(self.content(file))
                if status and stat.S_ISREG(status.st_mode):
                    found.append((file.stem, status))
        found.sort(key=lambda note: -note[1].st_mtime_ns)
        return [{"name": n, "bytes": s.st_size, "modified": modified(s)} for n, s in found]

    def place(self, name: str) -> Path:
        """Return the file that a note has or would have. Failing an exact name, ignore case."""
        file = self._real_folder / f"{name}{_SUFFIX}"
        if not os.path.lexists(file):
            file = next((f for f in self._files() if folded(f.stem) == folded(name)), file)
        self.content(file)
        return file

    def find(self, name: str) -> Path:
        if os.path.lexists(file := self.place(name)):
            return file
        close = get_close_matches(name, [note["name"] for note in self.listed()], n=1)
        hint = f"Did you mean {close[0]!r}?" if close else "See list_notes, or use new_note."
        raise NotFound(f"No note is called {name!r}. {hint}")

    def content(self, file: Path) -> Path:
        """Return the file that holds a note's text. A mind follows no link out of the folder."""
        if self._is_note(real := resolved(file)) or self._is_person:
            return real
        raise Denied(f"the note {file.stem!r} is a link to another place. Ask the person for it.")

    def _files(self) -> list[Path]:
        if not safe_paths.status(self._real_folder):
            return []
        with safe_paths.opened(self._real_folder) as folder, os.scandir(folder) as entries:
            files = [self._real_folder / entry.name for entry in entries]
        return sorted(filter(self._is_note, files))

    def _is_note(self, file: Path) -> bool:
        named = file.suffix.lower() == _SUFFIX and not file.name.startswith(".")
        return named and file.parent == self._real_folder
