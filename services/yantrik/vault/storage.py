"""The vault's one file. No earlier version of it outlives a save."""

import os
from pathlib import Path

from yantrik.errors import YantrikError, cannot
from yantrik.host.files import move_into_place, sync
from yantrik.purge.shred import shred
from yantrik.surface.secret_limits import MAX_CONTENT_BYTES

_MAX_FILE_BYTES = 2 * MAX_CONTENT_BYTES


class VaultFile:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._draft = self.path.with_name(f"{self.path.name}.new")
        self._replaced = self.path.with_name(f"{self.path.name}.old")

    def read(self) -> bytes | None:
        """None if there is no vault. A file that is too large comes back cut short."""
        try:
            if not self.path.exists():
                return None
            if not self.path.is_file():
                raise YantrikError(f"{self.path} is not an ordinary file. Move it aside.")
            with self.path.open("rb") as file:
                return file.read(_MAX_FILE_BYTES)
        except OSError as error:
            raise cannot(f"read {self.path}", error) from error

    def replace(self, sealed: bytes) -> None:
        """In one step. The caller then calls `tidy`, whether or not this worked."""
        self.tidy()
        try:
            self._draft.touch(0o600)
            self._draft.write_bytes(sealed)
            if self.path.exists():
                # A second name, or the rename would free the old blocks with their content.
                os.link(self.path, self._replaced)
                sync(self.path.parent)
            move_into_place(self._draft, self.path)
        except OSError as error:
            raise cannot(f"save {self.path}", error) from error

    def tidy(self) -> None:
        """Overwrite what a save left behind, also one that was killed."""
        for leftover in (self._draft, self._replaced):
            try:
                if leftover.exists() and leftover.stat().st_nlink > 1:
                    leftover.unlink()  # it is still the vault, or else the person's backup
                else:
                    shred(leftover)
            except OSError as error:
                raise cannot(f"overwrite {leftover}", error) from error
