"""Bringing a store up to date with the present rules, at start and in a restore.

Nothing here changes or deletes a text. What a newer rule would have redacted becomes private.
"""

import hashlib
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from yantrik import language, redaction
from yantrik.host.auditlog import AuditLog
from yantrik.host.files import write_whole
from yantrik.memory.access.audit import events_of
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.conflicts import origins
from yantrik.memory.ingest.classifier import Classifier, with_class
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import PRIVATE, Classed, Fix, Triple
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.search_data import search_terms
from yantrik.memory.text import sensitivity, terms

log = logging.getLogger(__name__)

_CALL = Call(SERVICE, "upgrade")
_ROWS_A_STEP = 1000  # so that a slow machine saves progress before its start times out


@dataclass(frozen=True)
class Upgrader:
    gate: Gate
    classifier: Classifier
    activity: ActivityLog
    audit: AuditLog
    marker: Path  # the hash of the rules last applied, and the seq reached if that is unfinished

    def upgrade_live(self) -> None:
        """Run this before the service answers anyone, so that no mind sees an unchecked record."""
        with self.gate.write(_CALL) as editor:
            if not self.marker.exists():
                self._recover_choices(editor)
            self._apply_class_log(editor)
            marker = self.marker.read_text() if self.marker.exists() else ""
            passed, _, seq = marker.partition(" ")
            if (passed, seq) == (rules_hash(), ""):
                return
            log.info("Checking the stored memories against new rules. This happens once.")
            after = int(seq) if passed == rules_hash() else 0
            self._apply_rules(editor, after, self._save_progress)
            self._hide_activity()
            write_whole(self.marker, rules_hash().encode())

    def upgrade_backup(self, live: Editor, backup: Gate) -> None:
        """Prepare a backup that is about to replace the live store. No class may fall with it."""
        view = live.unfiltered()
        classed = view.memories(view.rows(~view.having("sensitivity", "ordinary")))
        self.classifier.log.note([*classed, *view.links.triples, *view.links.fixes])
        with backup.write(_CALL) as editor:
            self._apply_class_log(editor)
            self._apply_rules(editor, 0, lambda _: None)

    def _save_progress(self, seq: int) -> None:
        write_whole(self.marker, f"{rules_hash()} {seq}".encode())
        log.info("Checked the memories up to number %d.", seq)

    def _recover_choices(self, editor: Editor) -> None:
        """Copy the person's choices of class from the audit log, for a store with no class log."""
        entries = self.audit.newest_first()
        ids = {entry["id"] for entry in entries if entry["action"] == "set_sensitivity"}
        records = editor.unfiltered().records(list(filter(None, ids)))
        self.classifier.log.note(
            (item for item in records if isinstance(item, Classed)), chosen=True
        )

    def _apply_class_log(self, editor: Editor) -> None:
        latest = self.classifier.log.latest
        records = editor.unfiltered().records(list(latest))
        self._raise(
            editor, ((item, latest[item.id]) for item in records if isinstance(item, Classed))
        )

    def _apply_rules(self, editor: Editor, after: int, done: Callable[[int], None]) -> None:
        """Go through the memories whose seq is above `after`, and tell `done` the progress."""
        _renew_terms(editor)
        self._commit(editor, origins.clear_false_conflicts(editor.unfiltered()))
        view, must_be_private = editor.unfiltered(), self.classifier.must_be_private
        rows = view.rows(view.where("seq", lambda seq: seq > after))
        for start in range(0, len(rows), _ROWS_A_STEP):
            step = rows[start : start + _ROWS_A_STEP]
            pairs = zip(view.memories(step), map(view.passages, step.tolist()), strict=True)
            private = [memory for memory, vectors in pairs if must_be_private(memory, vectors)]
            self._raise(editor, [(memory, PRIVATE) for memory in private])
            done(int(view.values("seq", step)[-1]))
        links: list[Triple | Fix] = [*view.links.triples, *view.links.fixes]
        self._raise(editor, [(link, PRIVATE) for link in links if must_be_private(link)])

    def _hide_activity(self) -> None:
        shared = (event for event in self.activity.stored() if PRIVATE not in event.sensitivity)
        if hidden := [with_class(e, PRIVATE) for e in shared if self.classifier.must_be_private(e)]:
            self.activity.change(new=hidden)

    def _raise(self, editor: Editor, wanted: Iterable[tuple[Classed, str]]) -> None:
        self._commit(editor, Change.saving(self.classifier.raised(editor.unfiltered(), wanted)))

    def _commit(self, editor: Editor, change: Change) -> None:
        editor.commit_unaudited(change)
        editor.record(*events_of(change))


@cache
def rules_hash() -> str:
    """Hash the rules' own files, so that no change to a rule can forget to raise a version."""
    folders = (
        Path(package.__file__ or "").parent for package in (language, redaction, sensitivity)
    )
    files = [path for folder in folders for path in (*folder.rglob("*.py"), *folder.glob("data/*"))]
    files += map(Path, (terms.__file__, origins.__file__, __file__))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()


def _renew_terms(editor: Editor) -> None:
    """Recompute the terms of texts with vowel marks, at which older rules split a word."""
    view = editor.unfiltered()
    marked = view.memories(view.rows(view.matching("text", terms.has_optional_marks)))
    if marked:
        editor.commit_unaudited(Change(terms={m.id: search_terms(m.text) for m in marked}))
        editor.reindex()
