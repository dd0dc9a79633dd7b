"""The folder of backups that the service keeps: their names and their order."""

import re
from datetime import UTC, datetime
from pathlib import Path

from yantrik.errors import cannot
from yantrik.host.files import write_whole
from yantrik.memory.model.records import now
from yantrik.memory.storage.store import swap
from yantrik.purge.shred import shred

_STAMP = "%Y%m%dT%H%M%S.%f"
_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-(daily|manual|before-restore)\.duckdb")


class BackupFolder:
    def __init__(self, state: Path) -> None:
        self._state = state
        self._order = state / "backups.order"
        self.uploads = {"store": state / "uploaded.duckdb", "logs": state / "uploaded.json"}
        self.restoring = state / "restoring.duckdb"

    @property
    def path(self) -> Path:
        (self._state / "backups").mkdir(exist_ok=True)
        return self._state / "backups"

    def existing(self, *occasions: str) -> list[Path]:
        """Return the backups, or those made on these occasions, newest first.

        A wrong clock may have named some, so they go by the order in which they were made. Any
        that the order does not list come last, and the very last if they are dated in the future.
        """
        listed = self._order.read_bytes().split() if self._order.exists() else []
        place = {name.decode(errors="replace"): number for number, name in enumerate(listed)}
        named = ((path, _NAME.fullmatch(path.name)) for path in self.path.iterdir())
        found = [path for path, name in named if name and (not occasions or name[1] in occasions)]
        return sorted(found, key=lambda p: (place.get(p.name, -1), made_at(p) <= now(), p))[::-1]

    def reserve(self, occasion: str) -> Path:
        """Return the path for a new backup, and put it last in the order."""
        new = self.path / f"{datetime.fromtimestamp(now(), UTC):{_STAMP}}Z-{occasion}.duckdb"
        names = "".join(f"{path.name}\n" for path in [*self.existing()[::-1], new])
        try:
            write_whole(self._order, names.encode())
        except OSError as error:
            raise cannot(f"write {self._order}", error) from error
        return new

    def clear_leftovers(self) -> None:
        """Finish or overwrite what a kill left half done. No backup or restore may be running."""
        swap.finish_all(self.path)
        for place in (self._state, self.path):
            swap.discard(swap.draft_in(place))
            swap.shred_retired(place)
        for unfinished in (*self.uploads.values(), self.restoring):
            swap.discard(unfinished)
        for backup in self.existing():  # a backup is never changed in place, so its log is scratch
            shred(swap.log_of(backup))


def made_at(path: Path) -> float:
    """Read a backup's time from its name, since a purge rewrites the file."""
    stamp = path.name.partition("Z-")[0]
    return datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC).timestamp()
