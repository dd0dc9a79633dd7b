"""Bringing a store up to date with the present rules, at start and in a restore.

Nothing here changes or deletes a text. What a newer rule would have redacted becomes private.
"""

import hashlib
import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from yantrik import language, redaction
from yantrik.host.files import write_whole
from yantrik.memory.access.audit import events_of
from yantrik.memory.conflicts import origins
from yantrik.memory.core import SERVICE, Core
from yantrik.memory.ingest import classifier
from yantrik.memory.ingest.classifier import PRIVATE
from yantrik.memory.ingest.pipeline import search_terms
from yantrik.memory.model.records import Change, Fix, Triple, highest
from yantrik.memory.storage.class_log import Classed
from yantrik.memory.storage.repository import Library
from yantrik.memory.text import sensitivity, terms

log = logging.getLogger(__name__)

_ROWS_A_STEP = 10_000


def at_start(core: Core) -> None:
    """Runs before the service answers anyone, so no mind sees what has not been looked at.

    The file `rules` holds the rules that the store has passed, and how far a pass has come.
    """
    marker, library = core.folder / "rules", core.library
    if not marker.exists():
        _recall_choices(core)
    _apply_class_log(core, library)
    passed, _, seq = marker.read_text().partition(" ") if marker.exists() else ("", "", "")
    if (passed, seq) == (_rules(), ""):
        return

    def save_progress(through: int) -> None:
        write_whole(marker, f"{_rules()} {through}".encode())

    log.info("Checking the stored memories against new rules. This happens once.")
    _apply_rules(core, library, int(seq) if passed == _rules() else 0, save_progress)
    _hide_activity(core)
    write_whole(marker, _rules().encode())


def bring_up_to_date(core: Core, incoming: Library) -> None:
    """For a backup that is about to replace the live store. Needs the writing lock."""
    index = core.library.index
    classed = index.catalog["present"] & ~index.catalog.having("sensitivity", "ordinary")
    memories = map(index.catalog.memory, np.flatnonzero(classed).tolist())
    core.classes.note([*memories, *index.links.triples, *index.links.fixes])
    _apply_class_log(core, incoming)
    _apply_rules(core, incoming, 0, lambda _: None)


@cache
def _rules() -> str:
    """A hash of the rules' own files, so that no change to a rule can forget to raise a version."""
    packages = (language, redaction, sensitivity)
    folders = (Path(package.__file__ or "").parent for package in packages)
    files = [path for folder in folders for path in (*folder.glob("*.py"), *folder.glob("data/*"))]
    files += map(Path, (terms.__file__, origins.__file__, __file__))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()


def _recall_choices(core: Core) -> None:
    """A store that is older than the class log has the person's choices only in its audit log."""
    ids = {e["id"] for e in core.audit.newest_first() if e["action"] == "set_sensitivity"}
    records = core.library.index.records(list(filter(None, ids)))
    core.classes.note((item for item in records if isinstance(item, Classed)), chosen=True)


def _apply_class_log(core: Core, library: Library) -> None:
    latest = core.classes.latest
    records = (item for item in library.index.records(list(latest)) if isinstance(item, Classed))
    wanted = ((item, latest[item.id]) for item in records)
    _raise(core, library, wanted)


def _apply_rules(core: Core, library: Library, after: int, done: Callable[[int], None]) -> None:
    """Goes through the memories whose seq is above `after`, and tells `done` how far it is."""
    _renew_terms(core, library)
    _commit(core, library, origins.clear_false_conflicts(library.index))
    index = library.index
    catalog = index.catalog
    rows = np.flatnonzero(catalog["present"] & (catalog["seq"] > after))
    for start in range(0, len(rows), _ROWS_A_STEP):
        step = rows[start : start + _ROWS_A_STEP].tolist()
        found = [
            (memory, PRIVATE)
            for row, memory in zip(step, map(catalog.memory, step), strict=True)
            if classifier.must_be_private(core, memory, index.vectors.passages(row))
        ]
        _raise(core, library, found)
        done(int(catalog["seq"][step[-1]]))
    links: list[Triple | Fix] = [*index.links.triples, *index.links.fixes]
    hidden = [(link, PRIVATE) for link in links if classifier.must_be_private(core, link)]
    _raise(core, library, hidden)


def _renew_terms(core: Core, library: Library) -> None:
    """Stored terms may come from rules that split a word at each of its vowel marks."""
    catalog = library.index.catalog
    rows = np.flatnonzero(catalog.matching("text", terms.has_optional_marks)).tolist()
    if renewed := {catalog.id(row): search_terms(catalog["text"][row]) for row in rows}:
        library.commit(Change(terms=renewed))
        library.reindex(core.embedder.card)


def _hide_activity(core: Core) -> None:
    hidden = [
        replace(event, sensitivity=highest(event.sensitivity, PRIVATE))
        for event in core.activity.stored()
        if PRIVATE not in event.sensitivity and classifier.must_be_private(core, event)
    ]
    if hidden:
        core.activity.change(new=hidden)


def _raise(core: Core, library: Library, wanted: Iterable[tuple[Classed, str]]) -> None:
    _commit(core, library, classifier.saving(classifier.with_classes(core, library.index, wanted)))


def _commit(core: Core, library: Library, change: Change) -> None:
    library.commit(change)
    core.audit.record(SERVICE.name, "upgrade", events_of(change))
