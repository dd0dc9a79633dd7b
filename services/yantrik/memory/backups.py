"""Backups: fresh copies of the store, made and restored while the service runs."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from yantrik.erasure.shred import shred
from yantrik.memory import cleansing, upgrades
from yantrik.memory.core import Core
from yantrik.memory.library import Library
from yantrik.memory.records import DAY, now
from yantrik.memory.store import swapping
from yantrik.memory.store.errors import NewerFormat, StoreError
from yantrik.surface.wire import NotFound, Refusal

_BEFORE_RESTORE = "before-restore"
_STAMP = "%Y%m%dT%H%M%S.%f"
_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-(daily|manual|before-restore)\.duckdb")


def folder(core: Core) -> Path:
    (core.folder / "backups").mkdir(exist_ok=True)
    return core.folder / "backups"


def existing(core: Core) -> list[Path]:
    """Newest first."""
    return sorted((p for p in folder(core).iterdir() if _NAME.fullmatch(p.name)), reverse=True)


def find(core: Core, untrusted_name: str) -> Path:
    for path in existing(core):
        latest = untrusted_name == "latest" and not path.stem.endswith(_BEFORE_RESTORE)
        if latest or untrusted_name in (path.name, path.stem):
            return path
    raise NotFound("No backup has that name. See them with: yantrik backup --list")


def upload_path(core: Core) -> Path:
    return core.folder / "uploaded.duckdb"


def made_at(path: Path) -> float:
    """From its name, since a purge rewrites the file."""
    stamp = path.name.partition("Z-")[0]
    return datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC).timestamp()


def tidy(core: Core) -> None:
    """Finish or overwrite what a kill left half done. Not while a backup or restore runs."""
    swapping.finish_all(folder(core))
    for place in (core.folder, folder(core)):
        swapping.discard(swapping.draft_in(place))
        swapping.shred_retired(place)
    for unfinished in (upload_path(core), _restoring_path(core)):
        swapping.discard(unfinished)
    for backup in existing(core):  # a backup itself is never changed, so its log is only scratch
        shred(swapping.log_of(backup))


def make(core: Core, occasion: str) -> Path:
    """Each occasion keeps its own last few, so that manual backups never push out daily ones."""
    path = folder(core) / f"{datetime.now(UTC):{_STAMP}}Z-{occasion}.duckdb"
    with core.keeping():
        with core.library.writing:
            try:
                core.library.store.copy_to(path)
            except StoreError as error:
                core.backup_failure = f"The last backup failed. {error}"
                raise
        core.backup_failure = None
        earlier = [p for p in existing(core) if p.stem.endswith(f"Z-{occasion}") and p != path]
        for old in earlier[core.settings.memory.backups_kept - 1 :]:
            shred(old)
    return path


def is_due(core: Core) -> bool:
    """Whether a day has passed since the last daily one, or else since the first memory."""
    with core.library.reading:
        catalog = core.library.index.catalog
        first = catalog["recorded_at"][catalog["present"]].min(initial=now())
    dailies = (made_at(path) for path in existing(core) if path.stem.endswith("-daily"))
    return bool(now() - max(first, next(dailies, first)) >= DAY)


def restore(core: Core, source: Path) -> tuple[Path, int]:
    """Returns a backup of what was replaced, and how many forgotten memories were left out."""
    draft = _restoring_path(core)
    with core.keeping(), core.library.writing:
        swapping.discard(draft)
        try:
            shutil.copyfile(source, draft)
            incoming = _open(core, draft)
            try:
                left_out = cleansing.cleanse(core, incoming)
                upgrades.bring_up_to_date(core, incoming)
                previous = make(core, _BEFORE_RESTORE)
            finally:
                incoming.close()
            core.library.replace_with(incoming)
        finally:
            swapping.discard(draft)
        core.resume_checks()
        core.damage.settle()
    swapping.shred_retired(core.folder)
    return previous, left_out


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
