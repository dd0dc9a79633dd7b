"""MACHINE.md: the person's own trusted notes. The service only ever reads it."""

import difflib
import hashlib
from dataclasses import dataclass
from pathlib import Path

from yantrik.host.files import read_edited

NAME = "MACHINE.md"
WARN_BYTES = 10 << 10


@dataclass(frozen=True)
class MachineNotes:
    text: str

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def warning(self) -> str | None:
        size = len(self.text.encode())
        if size <= WARN_BYTES:
            return None
        return f"{NAME} is {size:,} bytes, and every agent gets all of it. Keep it under 10 KiB."

    def diff(self, proposed: str) -> str:
        lines = self.text.splitlines(), proposed.splitlines()
        return "\n".join(difflib.unified_diff(*lines, NAME, f"{NAME} (proposed)", lineterm=""))


def read(config: Path) -> MachineNotes:
    return MachineNotes(read_edited(config / NAME))
