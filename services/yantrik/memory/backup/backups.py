"""Making backups, which are fresh copies of the store, and finding one that is sound."""

from dataclasses import dataclass
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.model.records import DAY, now
from yantrik.memory.storage.backup_folder import BackupFolder, made_at
from yantrik.memory.storage.store.database import read_through
from yantrik.memory.storage.store.errors import StoreError
from yantrik.purge.shred import shred
from yantrik.surface.wire import NotFound

_REGULAR = ("daily", "manual")


@dataclass
class Backups:
    gate: Gate
    folder: BackupFolder
    kept: int  # of each occasion, so that manual backups never push out daily ones
    failure: str | None = None  # why the last backup could not be made

    def make(self, call: Call, occasion: str) -> Path:
        with self.gate.maintenance():
            with self.gate.write(call) as editor:
                try:
                    editor.copy_store_to(path := self.folder.reserve(occasion))
                except YantrikError as error:
                    self.failure = f"The last backup failed. {error}"
                    raise
            self.failure = None
            earlier = [other for other in self.folder.existing(occasion) if other != path]
            for old in earlier[self.kept - 1 :]:
                shred(old)
        return path

    def is_due(self) -> bool:
        """Return whether the first memory and the last daily backup are both a day away from now.

        A day ahead counts too, since the clock was wrong then or is wrong now.
        """
        with self.gate.read_unfiltered() as view:
            has_aged = view.where("recorded_at", lambda at: abs(at - now()) >= DAY).any()
        dailies = self.folder.existing("daily")
        return bool(has_aged) and not (dailies and abs(now() - made_at(dailies[0])) < DAY)

    def find(self, untrusted_name: str) -> Path:
        latest = untrusted_name == "latest"
        for path in self.folder.existing(*(_REGULAR if latest else ())):
            if latest or untrusted_name in (path.name, path.stem):
                return path
        cause = "There is no daily or manual backup" if latest else "No backup has that name"
        raise NotFound(f"{cause}. See all backups with: yantrik backup --list")

    def latest_sound(self) -> tuple[Path | None, list[Path]]:
        """Return the newest daily or manual backup that reads whole, and newer damaged ones."""
        damaged: list[Path] = []
        with self.gate.maintenance():
            for path in self.folder.existing(*_REGULAR):
                if _is_sound(path):
                    return path, damaged
                damaged.append(path)
        return None, damaged


def _is_sound(path: Path) -> bool:
    try:
        read_through(path)
    except StoreError as error:
        if not error.fatal:  # the fault is not in its bytes
            raise
        return False
    return True
