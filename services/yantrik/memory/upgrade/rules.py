"""Bringing a store up to date with the present rules and models, at start and in a restore.

The memories of a large store are judged in the background. Until its turn has come, a memory counts
as being of every class, so no mind reads one that the present rules would hide.

Nothing here changes or deletes a text. What a newer rule would have redacted becomes private.
"""

import logging
import time
from pathlib import Path

from yantrik.host.auditlog import AuditLog
from yantrik.memory.access.audit import events_of
from yantrik.memory.access.call import SERVICE, Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.conflicts.detector import Detector
from yantrik.memory.ingest.classifier import Classifier, with_class
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Classed
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.search_data import search_terms
from yantrik.memory.text import terms
from yantrik.memory.upgrade.classes import Reclasser
from yantrik.memory.upgrade.progress import Progress, rules_hash, rules_name

log = logging.getLogger(__name__)

_CALL = Call(SERVICE, "upgrade")
_CLASSED_A_STEP, _CHECKED_A_STEP = 64, 8
_SECONDS_AT_START = 2  # enough for a small store, which then never looks incomplete to a mind
_MOST_CHECKED = 10_000  # for conflicts: the newest memories


class Upgrader:
    def __init__(
        self,
        gate: Gate,
        classifier: Classifier,
        checker: ConflictChecker,
        detector: Detector,
        activity: ActivityLog,
        audit: AuditLog,
        marker: Path,
    ) -> None:
        self._gate, self._classifier, self._checker = gate, classifier, checker
        self._detector, self._activity, self._audit = detector, activity, audit
        self._marker, self._reclasser = marker, Reclasser(classifier, _CALL)
        self._rules = rules_hash(multilingual=classifier.embedder.can_bridge)
        self._progress = Progress()
        gate.rules = rules_name(multilingual=classifier.embedder.can_bridge)

    def start(self) -> None:
        """Run this before the service answers anyone. `step` does the rest."""
        with self._gate.write(_CALL) as editor:
            if not self._marker.exists():
                self._recover_choices(editor)
            self._apply_class_log(editor)
            self._progress = Progress.read(self._marker, self._rules) or self._begin(editor)
        self._gate.unjudged_through = self._progress.classes
        deadline = time.monotonic() + _SECONDS_AT_START
        while self._progress.classes and time.monotonic() < deadline:
            self.step()

    def step(self) -> bool:
        """Do a little of the work, and return whether there was any."""
        if self._progress.classes:
            self._class_some()
        elif self._progress.conflicts and not self._gate.incognito:
            self._check_some()
        else:
            return False
        self._progress.save(self._marker, self._rules)
        self._gate.unjudged_through = self._progress.classes
        return True

    def upgrade_backup(self, live: Editor, backup: Gate) -> None:
        """Prepare a backup that is about to replace the live store. No class may fall with it."""
        view = live.unfiltered(passages=False)
        classed = view.memories(view.rows(~view.having("sensitivity", "ordinary")))
        self._classifier.log.note([*classed, *view.links.triples, *view.links.fixes])
        with backup.write(_CALL) as editor:
            self._apply_class_log(editor)
            self._upgrade_links(editor)
            memory_ids = sorted(editor.unfiltered(passages=False).ids())
            for start in range(0, len(memory_ids), _MOST_CHECKED):
                self._reclasser.memories(backup, memory_ids[start : start + _MOST_CHECKED])

    def _begin(self, editor: Editor) -> Progress:
        log.info("Judging the stored memories by new rules. This happens once.")
        self._upgrade_links(editor)
        found = ((e, self._classifier.of_stored(e).classes) for e in self._activity.stored())
        if risen := [new for e, names in found if (new := with_class(e, *names)) != e]:
            self._activity.change(new=risen)
        view = editor.unfiltered(passages=False)
        last = int(view.values("seq", view.rows()).max(initial=0))
        (progress := Progress(last, last, last)).save(self._marker, self._rules)
        return progress

    def _class_some(self) -> None:
        memory_ids, left = self._newest(self._progress.classes, _CLASSED_A_STEP)
        if not left:  # a redaction meanwhile has stored its memory again, under a higher seq
            with self._gate.read_unfiltered(passages=False) as view:
                since = view.rows(view.where("seq", lambda seq: seq > self._progress.began_at))
                memory_ids += map(view.id_at, since.tolist())
        self._reclasser.memories(self._gate, memory_ids)
        self._progress.classes = left

    def _check_some(self) -> None:
        memory_ids, left = self._newest(self._progress.conflicts, _CHECKED_A_STEP)
        found = [pair for memory_id in memory_ids for pair in self._checker.clashes_of(memory_id)]
        self._checker.save(found, checked=[])
        self._progress.conflicts = left if left > self._progress.began_at - _MOST_CHECKED else 0

    def _newest(self, through: int, count: int) -> tuple[list[str], int]:
        """Return the ids of the newest memories up to this seq, and the highest seq left."""
        with self._gate.read_unfiltered(passages=False) as view:
            rows = view.rows(view.where("seq", lambda seq: seq <= through))
            left = int(view.values("seq", rows[:-count]).max(initial=0))
            return list(map(view.id_at, rows[-count:].tolist())), left

    def _recover_choices(self, editor: Editor) -> None:
        """Copy the person's choices of class from the audit log, for a store with no class log."""
        entries = self._audit.newest_first()
        ids = {e["id"] for e in entries if e["action"] in ("set_sensitivity", "classify_held")}
        ids -= self._classifier.log.undone
        records = editor.unfiltered().records(list(filter(None, ids)))
        self._classifier.log.note(
            (item for item in records if isinstance(item, Classed)), chosen=True
        )

    def _apply_class_log(self, editor: Editor) -> None:
        logged = self._classifier.log
        records = editor.unfiltered().records(list(logged.latest))
        classed = (item for item in records if isinstance(item, Classed))
        self._reclasser.raise_to(editor, ((item, logged.latest[item.id]) for item in classed))

    def _upgrade_links(self, editor: Editor) -> None:
        """Renew the terms, drop the false conflicts, and class the triples and fixes."""
        _renew_terms(editor)
        view, change = editor.unfiltered(), Change()
        for conflict in view.open_conflicts():
            if self._detector.rejects(conflict, view.find(conflict.a), view.find(conflict.b)):
                change.removed += [conflict, *view.proposals(conflict)]
        editor.commit_unaudited(change)
        editor.record(*events_of(change))
        self._reclasser.links(editor)


def _renew_terms(editor: Editor) -> None:
    """Recompute the terms of texts with vowel marks, at which older rules split a word."""
    view = editor.unfiltered(passages=False)
    marked = view.memories(view.rows(view.matching("text", terms.has_optional_marks)))
    if marked:
        editor.commit_unaudited(Change(terms={m.id: search_terms(m) for m in marked}))
        editor.reindex()
