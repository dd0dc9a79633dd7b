"""Backups: fresh copies of the store, made and restored while the service runs."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from yantrik.memory.core import Core
from yantrik.memory.library import Library
from yantrik.memory.records import Change, Link, Memory
from yantrik.memory.store.database import NewerFormat, StoreError, discard
from yantrik.surface.wire import NotFound, Refusal

_BEFORE_RESTORE = "before-restore"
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


def make(core: Core, occasion: str) -> Path:
    """Each occasion keeps its own last few, so that manual backups never push out daily ones."""
    path = folder(core) / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z-{occasion}.duckdb"
    with core.library.writing:
        core.library.store.copy_to(path)
        earlier = [p for p in existing(core) if p.stem.endswith(f"Z-{occasion}") and p != path]
        for old in earlier[core.settings.memory.backups_kept - 1 :]:
            old.unlink()
    return path


def restore(core: Core, source: Path) -> tuple[Path, int]:
    """Returns a backup of what was replaced, and how many forgotten memories were left out."""
    draft = core.folder / "restoring.duckdb"
    with core.library.writing:
        discard(draft)
        try:
            shutil.copyfile(source, draft)
            incoming = _open(core, draft)
            try:
                left_out = _drop_forgotten(core, incoming)
                previous = make(core, _BEFORE_RESTORE)
            finally:
                incoming.close()
            core.library.replace_with(incoming)
        finally:
            discard(draft)
        core.resume_checks()
    return previous, left_out


def _open(core: Core, path: Path) -> Library:
    try:
        return Library(path, core.embedder.card)
    except StoreError as error:
        cause = (
            "comes from a newer Yantrik" if isinstance(error, NewerFormat) else "is no whole backup"
        )
        raise Refusal(f"That file {cause}. Nothing was changed.") from error


def _drop_forgotten(core: Core, incoming: Library) -> int:
    if not core.tombstones:
        return 0
    catalog, links, buried = incoming.index.catalog, incoming.index.links, core.tombstones.covers
    memories = list(filter(buried, map(catalog.memory, range(len(catalog)))))
    gone: list[Memory | Link] = [link for m in memories for link in links.resting_on(m.id)]
    incoming.commit(Change(removed=[*memories, *gone, *filter(buried, links.triples)]))
    return len(memories)
