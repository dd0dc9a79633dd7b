"""Changing one file: a backup first, all at once, and without losing another writer's change."""

import codecs
import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from yantrik.connect.draft import Draft
from yantrik.connect.ledger import Ledger, Touched, made_folders
from yantrik.connect.plans import Change
from yantrik.connect.saved_files import back_up
from yantrik.errors import YantrikError
from yantrik.host.files import replacing

MAX_BYTES = 256 << 20  # Claude Code keeps its state beside its settings
_TRIES = 5
_BOM = "\ufeff"


class _ChangedMeanwhile(Exception):
    """Another program wrote the file meanwhile."""


class _Outcome(NamedTuple):
    before: bytes | None  # None stands for no file
    after: bytes | None
    change: Change
    touched: Touched


@dataclass(frozen=True)
class Edit:
    path: Path
    change: Callable[[Draft], None]
    role: str = ""
    removing: bool = False
    seed: str = ""  # what a missing or blank file starts from
    mode: int = 0o600  # of a new file
    disposable: bool = False  # delete it if only the seed is left, even if we did not create it

    def preview(self, ledger: Ledger) -> Change | None:
        outcome = self._compute(ledger)
        if outcome.before == outcome.after:
            return None
        need_writable(self.path)
        return outcome.change

    def apply(self, ledger: Ledger) -> Change | None:
        for _ in range(_TRIES):
            outcome = self._compute(ledger)
            try:
                change = self._write(outcome) if outcome.before != outcome.after else None
            except _ChangedMeanwhile:
                continue
            if self.removing:
                ledger.files.pop(self.path, None)
            else:
                ledger.files[self.path] = outcome.touched
            return change
        raise YantrikError(f"{self.path} keeps changing. Close its program, and run this again.")

    def _compute(self, ledger: Ledger) -> _Outcome:
        touched = ledger.files.get(self.path, Touched(role=self.role)).model_copy(deep=True)
        before = read_bytes(self.path)
        whole = decode(self.path, before or b"")
        text = whole.removeprefix(_BOM)
        start = self.seed if self.seed and not text.strip() else text
        self.change(draft := Draft(self.path, start, touched.memo))
        if draft.text == start:
            return _Outcome(before, before, Change(self.path, "edit"), touched)
        if before is None:
            touched.created, touched.folders = True, _our_folders(self.path)
        elif start != text:
            touched.blank = text
        if self.removing and draft.text.split() == self.seed.split():
            if touched.created or self.disposable:
                return _Outcome(before, None, Change(self.path, "delete", draft.splices), touched)
            draft.text = draft.text if touched.blank is None else touched.blank
        bom = _BOM if whole.startswith(_BOM) else ""
        after = (bom + draft.text).encode(errors="surrogateescape")
        change = Change(self.path, "create" if before is None else "edit", draft.splices)
        return _Outcome(before, after, change, touched)

    def _write(self, outcome: _Outcome) -> Change:
        before, after, change, touched = outcome
        if after is None:  # all that it holds is ours, so there is nothing to back up
            self._check_unchanged(before)
            self.path.resolve().unlink()
            _remove_empty(touched.folders)
            return change
        backup = None if before is None else back_up(self.path, before)
        self.path.resolve().parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(self.path) as file:
            file.write(after)
            file.flush()
            os.fsync(file.fileno())  # the slow part comes before the last check
            self._check_unchanged(before)
        if before is None:
            self.path.chmod(self.mode)
        return change._replace(backup=backup)

    def _check_unchanged(self, content: bytes | None) -> None:
        if read_bytes(self.path) != content:
            raise _ChangedMeanwhile


def read_bytes(path: Path) -> bytes | None:
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        return None
    if not path.is_file():
        raise YantrikError(f"{path} is not an ordinary file. Replace it with one.")
    if size > MAX_BYTES:
        raise YantrikError(f"{path} is larger than {MAX_BYTES >> 20} MiB. Shorten it.")
    return path.read_bytes()


def decode(path: Path, content: bytes) -> str:
    """Decode without guessing: bytes that are not UTF-8 must be written back unchanged."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise YantrikError(f"{path}, line 1: the file is in UTF-16. Save it as UTF-8.")
    return content.decode(errors="surrogateescape")


def mentions(path: Path, words: str) -> bool:
    return path.is_file() and words.encode() in (read_bytes(path) or b"")


def need_writable(path: Path) -> None:
    real = path.resolve()
    for place in (real, next(folder for folder in real.parents if folder.exists())):
        if place.exists() and not os.access(place, os.W_OK):
            raise YantrikError(f"{place} is read-only. Make it writable, and run this again.")


def _our_folders(path: Path) -> list[Path]:
    """Return the folders to make, and those made for other tools. The last to go removes them."""
    made = made_folders()
    return list(takewhile(lambda one: one in made or not one.exists(), path.resolve().parents))


def _remove_empty(folders: list[Path]) -> None:
    for folder in folders:
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()
