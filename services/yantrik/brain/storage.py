"""The brain's file and its spare: plain JSON, so that a search of the bytes shows what is there."""

import json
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
from yantrik.host.files import spare_of
from yantrik.purge.shred import ShreddedFile, shred

FORMAT = 2  # 1 had no repeating reminders

_REPLACED = "-replaced"  # in the name of a damaged file that the spare has replaced


@dataclass(frozen=True)
class Screening:
    """How far the state has followed the memory."""

    mark: str = ""  # the memory's latest tombstone when the state was last screened
    owed: bool = False  # text came in while the memory was away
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
    """Return the names of the file's fields and kinds, which a search may meet by chance."""
    return json.dumps(_SAVED.json_schema())


def parse(content: bytes, source: Path | str) -> Saved | None:
    """Return the saved state, or None if the bytes are damaged."""
    try:
        if json.loads(content)["format"] > FORMAT:
            raise YantrikError(f"{source} was written by a newer Yantrik. Upgrade to open it.")
        return _SAVED.validate_json(content)
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def encode(saved: Saved) -> bytes:
    return _SAVED.dump_json(saved)


class StateFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "state.json"
        self._spare = spare_of(self.path)
        self.needs_saving = False  # it was recovered, or has no spare yet

    def load(self) -> Saved:
        for path in (self.path, self._spare):
            _file(path).shred_leftovers()
        if saved := _read(self.path):
            self.needs_saving = not self._spare.exists()
            return saved
        if not (self.path.exists() or self._spare.exists()):
            return _fresh()
        self.needs_saving = True
        return self._recover()

    def save(self, saved: Saved) -> None:
        """Write the file and its spare, so that no earlier state stays on the disk."""
        content = encode(saved)
        try:
            _write(self.path, content)
            try:
                self._spare.parent.mkdir(exist_ok=True)
                _write(self._spare, content)
            except OSError:  # no room: an older spare would keep what was forgotten
                _file(self._spare).shred_leftovers()
                shred(self._spare)
        except OSError as error:
            raise cannot(f"write {self.path}", error) from error

    def shred_replaced(self) -> None:
        """Shred damaged files that the spare replaced: they may hold forgotten text."""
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
    """Return a fresh state with the reminders that a truncated file still holds whole."""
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


def _file(path: Path) -> ShreddedFile:
    return ShreddedFile(path, path.with_suffix(".new"), path.with_suffix(".retired"))


def _write(path: Path, content: bytes) -> None:
    file = _file(path)
    file.replace(content)
    file.shred_leftovers()
