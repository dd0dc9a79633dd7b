"""The brain's file and its spare: plain JSON, so that a search of the bytes shows what is there."""

import json
import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_core import from_json

from yantrik.brain.core.records import Now, State, Urge
from yantrik.errors import YantrikError, cannot
from yantrik.host import repairs
from yantrik.host.files import move_into_place, spare_of
from yantrik.purge.shred import shred

FORMAT = 1

_REPLACED = "-replaced"  # in the name of a damaged file that the spare has replaced


@dataclass(frozen=True)
class Screening:
    """How far the state has followed the memory."""

    mark: str = ""  # of the last forgetting that it has obeyed
    owed: bool = False  # it took in text while the memory was away
    incognito: bool = False
    incognito_at: float = 0  # when that was last switched, on the wall clock
    classes: int = 0  # the version of the class rules that its texts have passed


@dataclass(frozen=True)
class Saved:
    format: int
    now: Now
    screening: Screening
    state: State


_SAVED = TypeAdapter(Saved)


def own_words() -> str:
    """The names of the file's fields and kinds, which a search of its bytes may meet by chance."""
    return json.dumps(_SAVED.json_schema())


def parse(content: bytes, source: Path | str) -> Saved | None:
    """None if it is damaged."""
    try:
        if json.loads(content)["format"] > FORMAT:
            raise YantrikError(f"{source} was written by a newer Yantrik. Upgrade to open it.")
        return _SAVED.validate_json(content)
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def spell(saved: Saved) -> bytes:
    return _SAVED.dump_json(saved)


class StateFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "state.json"
        self._spare = spare_of(self.path)
        self.needs_saving = False  # it was recovered, or has no spare yet

    def load(self) -> Saved:
        for path in (self.path, self._spare):
            _clear_up(path)
        if saved := _read(self.path):
            self.needs_saving = not self._spare.exists()
            return saved
        if not (self.path.exists() or self._spare.exists()):
            return _fresh()
        self.needs_saving = True
        return self._recover()

    def save(self, saved: Saved) -> None:
        """Both files are overwritten, so that no earlier state stays on the disk."""
        content = spell(saved)
        try:
            _write(self.path, content)
            try:
                self._spare.parent.mkdir(exist_ok=True)
                _write(self._spare, content)
            except OSError:  # no room: an older spare would keep what was forgotten
                _clear_up(self._spare)
                shred(self._spare)
        except OSError as error:
            raise cannot(f"write {self.path}", error) from error

    def erase_replaced(self) -> None:
        """After a forgetting: a damaged file that nothing needs may hold its text."""
        for path in repairs.files_aside(self.path.parent):
            if path.stem.endswith(_REPLACED):
                with suppress(OSError):
                    shred(path)

    def _recover(self) -> Saved:
        folder, exists = self.path.parent, self.path.exists()
        if saved := _read(self._spare):
            if exists:
                repairs.set_aside(self.path, _REPLACED)
            summary = f"{self.path} was missing or damaged. Its spare copy mended it."
            repairs.note(folder, summary, lost=False)
            return saved
        saved = _salvage(self.path.read_bytes() if exists else b"")
        harm = f"damaged, and is kept as {repairs.set_aside(self.path)}" if exists else "missing"
        repairs.note(
            folder,
            f"{self.path} was {harm}. Reminders recovered from it: {len(saved.state.urges):,}. "
            "If you have a backup file: yantrik restore FILE --only brain",
            lost=True,
        )
        return saved


def _fresh() -> Saved:
    now = time.time()
    return Saved(FORMAT, Now(now, now), Screening(), State(secrets.token_hex(16), now))


def _salvage(content: bytes) -> Saved:
    """A fresh state with the reminders that a file which was cut short still holds whole."""
    saved, urges = _fresh(), TypeAdapter(Urge)
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        found = from_json(content, allow_partial=True)
        now, mark = Now(*map(float, found["now"])), str(found["screening"]["mark"])
        saved = replace(saved, now=now, screening=Screening(mark))
        saved.state.at = now.at
        for fields in found["state"]["urges"].values():
            if "shown_at" in fields and (urge := urges.validate_python(fields)).is_reminder:
                saved.state.urges[urge.id] = urge
    return saved


def _read(path: Path) -> Saved | None:
    return parse(path.read_bytes(), path) if path.exists() else None


def _write(path: Path, content: bytes) -> None:
    draft, retired = path.with_suffix(".new"), path.with_suffix(".retired")
    _clear_up(path)
    draft.write_bytes(content)
    if path.exists():
        os.link(path, retired)
    move_into_place(draft, path)
    shred(retired)


def _clear_up(path: Path) -> None:
    retired = path.with_suffix(".retired")
    if retired.exists() and retired.stat().st_nlink > 1:
        retired.unlink()  # it is still the state itself
    shred(retired)
    shred(path.with_suffix(".new"))
