"""The two files of the person's that the service reads: MACHINE.md and the blocklist."""

import difflib
import hashlib
from dataclasses import dataclass
from pathlib import Path

from yantrik.errors import YantrikError, cannot
from yantrik.host.blocklist import Blocklist
from yantrik.host.files import read_edited
from yantrik.host.mounts import bound_from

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


class PersonFiles:
    """Each file is read whenever it is needed, so that an edit applies at once."""

    def __init__(self, folder: Path, *, sandboxed: bool) -> None:
        self._folder = folder
        self.notes_path = folder / NAME
        self._blocklist_path = folder / "blocklist.txt"
        self._bound = bound_from(folder) if sandboxed else None
        self._has_moved = False
        self._parsed = "", Blocklist.parse("")

    def machine_notes(self) -> MachineNotes:
        return MachineNotes(read_edited(self.notes_path))

    def blocklist(self) -> Blocklist:
        if fault := self._why_unseen():
            raise YantrikError(fault)
        text = read_edited(self._blocklist_path)
        if text != self._parsed[0]:
            self._parsed = text, Blocklist.parse(text)
        return self._parsed[1]

    def check_blocklist(self) -> str | None:
        """Return why writes are refused, if they are. The health check calls this every second."""
        self._has_moved = bool(self._bound) and bound_from(self._folder) != self._bound
        try:
            return self._why_unseen()
        except OSError as error:
            return str(cannot(f"read {self._folder}", error))

    def _why_unseen(self) -> str | None:
        """Return why the sandbox hides the blocklist, if so. It must not pass for an empty one."""
        path = self._blocklist_path
        if self._has_moved:
            return f"{path.parent} was moved or replaced. Run: systemctl restart yantrik.target"
        if path.is_symlink() and not path.exists():
            return f"{path} is a symlink that cannot be followed. Replace it with the file itself."
        return None
