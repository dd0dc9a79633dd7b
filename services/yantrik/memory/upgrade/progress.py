"""How far the store has been judged by the present rules and models."""

import hashlib
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from typing import Self

from yantrik import language, redaction
from yantrik.host.files import write_whole
from yantrik.memory import conflicts
from yantrik.memory.text import labels, terms
from yantrik.models.library import TRAINED

_SAMPLED_BYTES = 4 << 20
_JUDGE_NO_RECORD = ("coming.npz", "sorter.onnx")  # these weights give no record its class


@dataclass
class Progress:
    """Each pass goes from the newest memory down. Its number is the highest seq that is left."""

    classes: int = 0
    conflicts: int = 0
    began_at: int = 0  # the highest seq when the work began

    @classmethod
    def read(cls, marker: Path, rules: str) -> Self | None:
        """Return None if the store has not been judged by these rules at all."""
        passed, *numbers = (
            marker.read_text(errors="replace").split(" ") if marker.exists() else [""]
        )
        is_whole = len(numbers) in (0, 3) and all(map(str.isdecimal, numbers))
        return cls(*map(int, numbers)) if passed == rules and is_whole else None

    def save(self, marker: Path, rules: str) -> None:
        numbers = astuple(self) if self.classes or self.conflicts else ()
        write_whole(marker, " ".join([rules, *map(str, numbers)]).encode())


def rules_name(*, multilingual: bool) -> str:
    """Return the short form of the hash, which each passage carries."""
    return rules_hash(multilingual=multilingual)[:8]


@cache
def rules_hash(*, multilingual: bool) -> str:
    """Hash the rules' own files, so that no change to a rule can forget to raise a version."""
    packages = (language, redaction, labels, conflicts)
    folders = [Path(package.__file__ or "").parent for package in packages]
    files = [path for folder in folders for path in folder.rglob("*.py")]
    digest = hashlib.sha256(bytes([multilingual]))
    for path in (*sorted(files), Path(terms.__file__)):
        digest.update(path.read_bytes())
    for path in sorted(path for path in TRAINED.rglob("*.*") if path.name not in _JUDGE_NO_RECORD):
        with path.open("rb") as file:  # training changes a file throughout, so its middle will do
            file.seek(max(path.stat().st_size - _SAMPLED_BYTES, 0) // 2)
            digest.update(file.read(_SAMPLED_BYTES))
    return digest.hexdigest()
