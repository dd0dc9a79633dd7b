"""Backups: fresh copies of the store, made and restored while the service runs."""

import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from yantrik.memory.core import Core
from yantrik.memory.language.terms import digest
from yantrik.memory.library import Library
from yantrik.memory.records import Change, Link, Memory
from yantrik.memory.store.database import StoreError, discard
from yantrik.surface.wire import NotFound, Refusal

_NAME = re.compile(r"\d{8}T\d{6}\.\d{6}Z-(daily|manual|before-restore)\.duckdb")


def folder(core: Core) -> Path:
    (core.folder / "backups").mkdir(exist_ok=True)
    return core.folder / "backups"


def existing(core: Core) -> list[Path]:
    """Newest first."""
    return sorted((p for p in folder(core).iterdir() if _NAME.fullmatch(p.name)), reverse=True)


def find(core: Core, untrusted_name: str) -> Path:
    for path in existing(core):
        if untrusted_name in (path.name, path.stem, "latest"):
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
                previous = make(core, "before-restore")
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
        raise Refusal(f"That is not a usable backup, and nothing was changed. {error}") from error


def _drop_forgotten(core: Core, incoming: Library) -> int:
    catalog, links = incoming.index.catalog, incoming.index.links
    buried = [row for row, mark in enumerate(catalog["digest"].tolist()) if mark in core.tombstones]
    # The same words may live on in another namespace; that memory was not forgotten.
    live = core.library.index.catalog.positions([catalog.id(position) for position in buried])
    memories = [catalog.memory(position) for position in buried if catalog.id(position) not in live]
    gone: list[Memory | Link] = [link for m in memories for link in links.resting_on(m.id)]
    gone += [
        triple
        for triple in links.triples
        if digest(triple.text) in core.tombstones
        and core.library.index.links.triples.get(triple.id) is None
    ]
    incoming.commit(Change(removed=[*memories, *gone]))
    return len(memories)
