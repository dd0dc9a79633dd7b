"""What can go wrong with the file, in words that never quote a memory."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from yantrik.errors import YantrikError

_DAMAGE = re.compile(
    "not a valid DuckDB|Corrupt|Could not read enough bytes|No more data remaining|replaying WAL"
)
_IN_LOG = re.compile(r"replaying WAL(?:.*? byte position (\d+))?")
_OF_A_BAD_FILE = duckdb.SerializationException, duckdb.CatalogException


class StoreError(YantrikError):
    def __init__(self, message: str, *, fatal: bool = False) -> None:
        super().__init__(message)
        self.fatal = fatal  # DuckDB refuses all further work


class NewerFormat(StoreError):
    """The file is undamaged, but a newer release wrote it."""


class Damaged(StoreError):
    """The file's bytes are wrong, as opposed to a fault of the disk, a lock or a permission."""

    def __init__(self, message: str, sound_log_bytes: int | None) -> None:
        super().__init__(message, fatal=True)
        self.sound_log_bytes = sound_log_bytes  # None if the damage is not in the log


class Behind(StoreError):
    """The store opens, but lacks changes that were acknowledged."""

    def __init__(self, missing: int) -> None:
        super().__init__(f"The store lacks its last {missing:,} changes.")
        self.missing = missing


@contextmanager
def explained(doing: str, *, reads: bool = False) -> Iterator[None]:
    """Turn DuckDB and OS errors into a StoreError. With `reads`, bad bytes raise Damaged."""
    try:
        yield
    except (duckdb.Error, OSError) as error:
        # Only errors about the file are quoted: the others may repeat a memory's text.
        about_file = OSError, duckdb.OperationalError, duckdb.FatalException
        said, fix = str(error).partition("\n")[0], "Run: yantrik doctor"
        cause = said if isinstance(error, about_file) else type(error).__name__
        if "lock on file" in cause:
            cause, fix = "another program has it open", "Close that one first."
        message = f"Cannot {doing}: {cause.rstrip('.')}. {fix}"
        if "with version number" in cause:
            raise NewerFormat(f"Cannot {doing}: a newer Yantrik wrote it. Upgrade.") from error
        if reads and _is_damage(error, said):
            in_log = _IN_LOG.search(said)
            raise Damaged(message, int(in_log[1] or 0) if in_log else None) from error
        poisoned = "autocheckpoint failed" in cause
        fatal = poisoned or isinstance(error, duckdb.FatalException | duckdb.InternalException)
        raise StoreError(message, fatal=fatal) from error


def _is_damage(error: Exception, said: str) -> bool:
    if isinstance(error, duckdb.OutOfMemoryException):
        return False
    return isinstance(error, _OF_A_BAD_FILE) or bool(_DAMAGE.search(said))
