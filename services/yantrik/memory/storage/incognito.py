"""The incognito switch. It is kept on disk, so that no restart starts recording again."""

import time
from pathlib import Path

from yantrik.host import folders
from yantrik.host.files import sync
from yantrik.memory.model.records import new_id


class Incognito:
    def __init__(self, folder: Path, spool: Path) -> None:
        self._own_flag, self._hooks_flag = folder / "incognito", spool / folders.INCOGNITO
        self.on = self._own_flag.exists()
        self.switched_at: float | None = None  # if that was since the service started
        spool.mkdir(exist_ok=True)
        _set_flag(self._hooks_flag, self.on)

    def switch(self, on: bool) -> None:
        _set_flag(self._own_flag, on)
        _set_flag(self._hooks_flag, on)
        self.on, self.switched_at = on, time.time()


def _set_flag(path: Path, on: bool) -> None:
    """Make the file afresh, since another account may have put something under its name."""
    if path.is_dir() and not path.is_symlink():
        path.rename(path.with_name(new_id()))
    path.unlink(missing_ok=True)
    if on:
        path.touch(exist_ok=False)
    sync(path.parent)
