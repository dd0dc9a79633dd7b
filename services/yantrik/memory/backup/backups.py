"""Backups: fresh copies of the store, made and restored while the service runs."""

import re
import shutil
from contextlib import closing
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from yantrik.errors import YantrikError, cannot
from yantrik.host.files import write_whole
from yantrik.memory.backup.logs import Logs
from yantrik.memory.core import Core
from yantrik.memory.model.records import DAY, now
from yantrik.memory.purge import findings
from yantrik.memory.storage.repository import Library
from yantrik.memory.storage.store import swap
from yantrik.memory.storage.store.database import Store
from yantrik.memory.storage.store.errors import NewerFormat, StoreError
from yantrik.memory.upgrade import rules
from yantrik.purge.shred import shred
from yantrik.surface.wire import NotFound, Refusal

_BEFORE_RESTORE = "before-restore"
_STAMP = "%Y%m%dT%H%M%S.%f"
_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-(daily|manual|before-restore)\.duckdb")


class Restored(NamedTuple):
    previous: Path  # a backup of what was replaced
    left_out: int  # memories of the backup that have been forgotten since
    replaced: int  # memories that are now only in `previous`


def folder(core: Core) -> Path:
    (core.folder / "backups").mkdir(exist_ok=True)
    return core.folder / "backups"


def existing(core: Core) -> list[Path]:
    """Newest first, in the order in which they were made: a wrong clock may have named some.

    Any that the order does not list come last, and the very last if they are dated in the future.
    """
    listed = _order_path(core).read_bytes().split() if _order_path(core).exists() else []
    place = {name.decode(errors="replace"): number for number, name in enumerate(listed)}
    found = [path for path in folder(core).iterdir() if _NAME.fullmatch(path.name)]
    return sorted(found, key=lambda p: (place.get(p.name, -1), made_at(p) <= now(), p))[::-1]


def find(core: Core, untrusted_name: str) -> Path:
    for path in _regular(core) if untrusted_name == "latest" else existing(core):
        if untrusted_name in ("latest", path.name, path.stem):
            return path
    cause = "No backup has that name"
    if untrusted_name == "latest":
        cause = "There is no daily or manual backup"
    raise NotFound(f"{cause}. See all backups with: yantrik backup --list")


def latest_sound(core: Core) -> tuple[Path | None, list[Path]]:
    """The newest daily or manual backup that reads whole, and the damaged ones that are newer."""
    damaged: list[Path] = []
    with core.keeping():
        for path in _regular(core):
            if _is_sound(path):
                return path, damaged
            damaged.append(path)
    return None, damaged


def upload_path(core: Core, part: str = "store") -> Path:
    return core.folder / ("uploaded.duckdb" if part == "store" else "uploaded.json")


def made_at(path: Path) -> float:
    """From its name, since a purge rewrites the file."""
    stamp = path.name.partition("Z-")[0]
    return datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC).timestamp()


def tidy(core: Core) -> None:
    """Finish or overwrite what a kill left half done. Not while a backup or restore runs."""
    swap.finish_all(folder(core))
    for place in (core.folder, folder(core)):
        swap.discard(swap.draft_in(place))
        swap.shred_retired(place)
    for unfinished in (upload_path(core), upload_path(core, "logs"), _restoring_path(core)):
        swap.discard(unfinished)
    for backup in existing(core):  # a backup itself is never changed, so its log is only scratch
        shred(swap.log_of(backup))


def make(core: Core, occasion: str) -> Path:
    """Each occasion keeps its own last few, so that manual backups never push out daily ones."""
    path = folder(core) / f"{datetime.fromtimestamp(now(), UTC):{_STAMP}}Z-{occasion}.duckdb"
    with core.keeping():
        with core.library.writing:
            try:
                _put_last_in_order(core, path)
                core.library.store.copy_to(path)
            except YantrikError as error:
                core.backup_failure = f"The last backup failed. {error}"
                raise
        core.backup_failure = None
        earlier = [p for p in existing(core) if p.stem.endswith(f"Z-{occasion}") and p != path]
        for old in earlier[core.settings.memory.backups_kept - 1 :]:
            shred(old)
    return path


def is_due(core: Core) -> bool:
    """Whether the first memory and the last daily backup are both a day away from now.

    A day ahead counts too, since the clock was wrong then or is wrong now.
    """
    with core.library.reading:
        catalog = core.library.index.catalog
        recorded = catalog["recorded_at"][catalog["present"]]
    dailies = [made_at(path) for path in existing(core) if path.stem.endswith("-daily")]
    has_aged = bool((abs(recorded - now()) >= DAY).any())
    return has_aged and not (dailies and abs(now() - dailies[0]) < DAY)


def restore(core: Core, source: Path, logs: Logs | None = None) -> Restored:
    """The logs are merged only once the store is known to be whole."""
    draft = _restoring_path(core)
    with core.keeping(), core.library.writing:
        swap.discard(draft)
        try:
            shutil.copyfile(source, draft)
            with closing(incoming := _open(core, draft)):
                previous = make(core, _BEFORE_RESTORE)
                if logs:
                    logs.merge_into(core)
                left_out = findings.cleanse(core, incoming)
                rules.bring_up_to_date(core, incoming)
            replaced = core.library.index.catalog.ids() - incoming.index.catalog.ids()
            core.library.replace_with(incoming)
        finally:
            swap.discard(draft)
        core.resume_checks()
        core.damage.settle()
    swap.shred_retired(core.folder)
    return Restored(previous, left_out, len(replaced))


def _regular(core: Core) -> list[Path]:
    return [path for path in existing(core) if not path.stem.endswith(_BEFORE_RESTORE)]


def _is_sound(path: Path) -> bool:
    """Reading every row makes DuckDB check each block against its checksum."""
    try:
        with closing(Store(path)) as store:
            store.hold_checkpoints()
            for _ in chain(store.scan(), store.links()):
                pass
    except StoreError as error:
        if not error.fatal:  # the fault is not in its bytes
            raise
        return False
    return True


def _order_path(core: Core) -> Path:
    return core.folder / "backups.order"


def _put_last_in_order(core: Core, new: Path) -> None:
    names = "".join(f"{path.name}\n" for path in [*existing(core)[::-1], new])
    try:
        write_whole(_order_path(core), names.encode())
    except OSError as error:
        raise cannot(f"write {_order_path(core)}", error) from error


def _restoring_path(core: Core) -> Path:
    return core.folder / "restoring.duckdb"


def _open(core: Core, path: Path) -> Library:
    try:
        return Library(path, core.embedder.card)
    except StoreError as error:
        cause = (
            "comes from a newer Yantrik" if isinstance(error, NewerFormat) else "is no whole backup"
        )
        raise Refusal(
            f"That file {cause}. Nothing was changed. For others: yantrik backup --list"
        ) from error
