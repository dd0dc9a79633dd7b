"""Writing MACHINE.md for the memory service, which can only read it."""

from pathlib import Path

from yantrik.host.files import read_edited, write_whole

_MOST_KEPT = 64 << 10  # the service keeps a replaced file only if it is given all of it


def replace_notes(file: Path, text: str) -> str | None:
    """Write the file, or remove it if the text is empty. Return what it said, unless it is long."""
    before = read_edited(file)
    if text or file.is_symlink():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, text.encode())
    else:
        file.unlink(missing_ok=True)
    return before if len(before.encode()) <= _MOST_KEPT else None
