"""The vault's one file. No earlier version of it outlives a save."""

from pathlib import Path

from yantrik.errors import YantrikError, cannot
from yantrik.purge.shred import ShreddedFile
from yantrik.surface.secret_limits import MAX_CONTENT_BYTES

_MAX_FILE_BYTES = 2 * MAX_CONTENT_BYTES


class VaultFile(ShreddedFile):
    def __init__(self, path: Path) -> None:
        path = path.resolve()
        super().__init__(path, Path(f"{path}.new"), Path(f"{path}.old"))

    def read(self) -> bytes | None:
        """Return the file's bytes, cut short if it is too large, or None if there is no vault."""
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
        try:
            super().replace(sealed)
        except OSError as error:
            raise cannot(f"save {self.path}", error) from error

    def shred_leftovers(self) -> None:
        try:
            super().shred_leftovers()
        except OSError as error:
            raise cannot(f"overwrite {error.filename or self.path}", error) from error
