"""Taking in the lines of a file: arguments of `remember`, or the records of an export."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from yantrik.contracts.memory.upkeep import NotARecord
from yantrik.contracts.memory.writes import Written
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.conflicts.detector import Detector
from yantrik.memory.fixes import attempts
from yantrik.memory.ingest import drafts, inputs
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.ingest.outcome import Outcome
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.ingest.requests import NewMemory
from yantrik.memory.model import user_text
from yantrik.memory.model.lineage import infer_why
from yantrik.memory.model.records import (
    IMPORTED,
    MERGE_SOURCE,
    PRIVATE,
    Checkout,
    Conflict,
    Consolidation,
    Derivation,
    Fix,
    Memory,
    Proposal,
    Triple,
    Why,
)
from yantrik.memory.review import forget_proposals
from yantrik.memory.transfer import lines, sources
from yantrik.surface.actions import parse
from yantrik.surface.wire import Json, Refusal

Exported = TypeVar("Exported", Memory, Triple, Fix)

_STORED = "Stored as asked."


class Importer:
    def __init__(self, intake: Intake, tombstones: Tombstones) -> None:
        self._intake, self._call, self._tombstones = intake, intake.call, tombstones

    def take(self, untrusted: Json) -> Written | NotARecord:
        fields = dict(untrusted)
        sort = fields.pop("record", None)
        if sort == "header":
            if fields.get("format") != lines.FORMAT:
                raise Refusal("This export comes from a newer Yantrik. Upgrade to import it.")
            return NotARecord(outcome="header")
        try:
            return self._admit(sort, fields).shown()
        except Refusal as error:
            return NotARecord(outcome="error", reason=str(error))

    def _admit(self, sort: object, fields: Json) -> Outcome:
        if sort is None:
            args = parse(NewMemory, fields, "field")
            return self._intake.admit(drafts.draft(self._call, args, drafts.FROM_FILE))
        if sort == "memory":
            return self._memory(fields)
        if sort in ("source", "document"):
            return (sources.source if sort == "source" else sources.document)(self._intake, fields)
        if sort == "passage":
            if self._intake.change.saved:  # its file may be among them
                self._intake.flush()
            return sources.passage(self._intake, self._tombstones, fields)
        readers: dict[str, Callable[[UnfilteredView, Json], Outcome]] = {
            "triple": self._triple,
            "conflict": self._conflict,
            "fix": self._fix,
            "checkout": self._checkout,
            "consolidation": self._consolidation,
            "proposal": self._proposal,
        }
        if str(sort) not in readers:
            raise Refusal(
                f"Unknown 'record'. Use {', '.join(filter(None, lines.MODELS))}, or leave it out."
            )
        return readers[str(sort)](self._flushed(), fields)

    def _flushed(self) -> UnfilteredView:
        """Commit the lines so far, since the next may point to them."""
        self._intake.flush()
        return self._intake.editor.unfiltered()

    def _memory(self, fields: Json) -> Outcome:
        intake, (line, history) = self._intake, lines.read_memory(self._call, fields)
        draft = drafts.draft(
            self._call, line, drafts.EXPORTED_WITH_CLASS if line.sensitivity else drafts.EXPORTED
        )
        memory = replace(
            draft.memory,
            writer=_writer(history.pop("writer")),
            **history,
            project=line.project and inputs.as_text(line.project),  # resolved where it was written
            sensitivity=line.sensitivity or draft.memory.sensitivity,
        )
        repeated = any(added.id == memory.id for added, _ in intake.change.added)
        view = self._flushed() if memory.superseded_by or repeated else intake.editor.unfiltered()
        if known := view.get(memory.id):
            self._catch_up(view, known, memory, line.superseded_why)
            return Outcome("duplicate", "This memory is already here.", memory.id)
        if memory.source_id and not view.links.sources.get(memory.source_id):
            return sources.NO_SOURCE
        if view.lineage.leads_to(memory.superseded_by, memory.id):
            raise Refusal("Its 'superseded_by' leads back to itself. Mend or remove that field.")
        undone = (step.recorded_at for step in view.links.consolidations if step.undone_at)
        if memory.source == MERGE_SOURCE and memory.recorded_at in undone:
            return Outcome("rejected", "This merge was undone.")
        if not line.class_chosen:
            memory = _hiding_credentials(memory)
        elif memory.id not in intake.classifier.log.latest:
            intake.classifier.log.note([memory], chosen=True)
        outcome = intake.admit(replace(draft, memory=memory))
        self._link_up(memory, outcome, line.superseded_why)
        return outcome

    def _link_up(self, memory: Memory, outcome: Outcome, why: Why | None) -> None:
        """Give a memory that has just been admitted its place among the revisions."""
        if outcome.id and outcome.id != memory.id:
            # Its text is here under another id, so its predecessors now lead to that.
            lineage = self._flushed().lineage
            for old in lineage.predecessors(memory.id):
                self._intake.change.supersede(old, outcome.id, lineage.why(old) or "correction")
        elif outcome.id and memory.superseded_by and why:
            self._intake.change.derivations.append(Derivation(memory.id, memory.superseded_by, why))
        elif outcome.id and memory.superseded_by:
            self._explain([memory.id])
        if outcome.id == memory.id and memory.source == MERGE_SOURCE:
            self._explain(old.id for old in self._flushed().lineage.predecessors(memory.id))

    def _explain(self, memory_ids: Iterable[str]) -> None:
        """Work out why these were superseded, for an export that does not say.

        Such a memory counts as corrected until a later line shows that it lost or was merged.
        """
        ids, view = list(memory_ids), self._flushed()
        for memory in filter(None, map(view.get, ids)):
            if memory.superseded_by and view.lineage.why(memory) == "correction":
                why = infer_why(memory, view.lineage.successor(memory), view.links)
                if why != "correction":
                    self._intake.change.derivations.append(
                        Derivation(memory.id, memory.superseded_by, why)
                    )

    def _catch_up(
        self, view: UnfilteredView, known: Memory, incoming: Memory, why: Why | None
    ) -> None:
        """Give a memory that is already here the successor and class from a later export."""
        successor, retired = incoming.superseded_by, incoming.superseded_at or 0
        steps = view.links.consolidations.under(incoming.id)
        was_undone = any(s.undone_at and s.recorded_at <= retired <= s.undone_at for s in steps)
        # A successor that was only discarded, as by undoing an import, is about to come back.
        forgotten = successor in self._tombstones.matcher.ids and any(
            t.wholes and successor in t.ids for t in self._tombstones.all()
        )
        stands = not (was_undone or forgotten)
        applies = stands and not known.superseded_by
        if successor and applies and not view.lineage.leads_to(successor, known.id):
            why = why or infer_why(incoming, view.get(successor), view.links)
            self._intake.change.supersede(known, successor, why, incoming.valid_until or known.at)
            self._intake.flush()
        self._intake.raise_class(known, incoming.sensitivity)

    def _triple(self, view: UnfilteredView, fields: Json) -> Outcome:
        line = parse(lines.TripleLine, fields, "field")
        triple, _ = drafts.triple(view, line, _writer(line.writer))
        if line.id:
            triple = _hiding_credentials(
                replace(triple, object=inputs.redact_exported(line.object)[0])
            )
            triple = triple if view.links.triples.get(line.id) else replace(triple, id=line.id)
        if recorded_at := self._call.start_of("recorded_at", line.recorded_at or None):
            triple = replace(triple, recorded_at=recorded_at)
        return self._intake.admit_triple(triple, imported=True)

    def _conflict(self, view: UnfilteredView, fields: Json) -> Outcome:
        given = lines.read_link(self._call, Conflict, fields)
        conflict = replace(
            given, id=Conflict.id_of(given.a, given.b), reason=inputs.as_text(given.reason)
        )
        if not ((a := view.get(given.a)) and (b := view.get(given.b))):
            return Outcome("rejected", "One of its two memories is not here.")
        if Detector(self._intake.classifier.reader).rejects(conflict, a, b):
            reason = "Both memories are here, and they do not conflict."
            return Outcome("duplicate", reason, conflict.id)
        # The import may just have flagged the pair afresh; a decision made here is never undone.
        known = view.links.conflicts.get(conflict.id)
        if known and (known.resolution or known == conflict):
            return Outcome("duplicate", "This conflict is already known.", conflict.id)
        self._intake.change.saved.append(self._intake.redact_vault_values(conflict))
        self._explain([a.id, b.id])
        return Outcome("stored", _STORED, conflict.id)

    def _consolidation(self, view: UnfilteredView, fields: Json) -> Outcome:
        given = lines.read_link(self._call, Consolidation, fields)
        step = replace(given, id=Consolidation.id_of(given.a, given.b))
        if view.links.consolidations.get(step.id):
            return Outcome("duplicate", "This pair is already judged.", step.id)
        if not all(map(view.get, filter(None, (step.a, step.b, step.successor)))):
            return Outcome("rejected", "One of its memories is not here.")
        self._intake.change.saved.append(step)
        self._explain(step.losers)
        return Outcome("stored", _STORED, step.id)

    def _proposal(self, view: UnfilteredView, fields: Json) -> Outcome:
        given = lines.read_link(self._call, Proposal, fields)
        if view.links.proposals.get(given.id):
            return Outcome("duplicate", "This is proposed already.", given.id)
        if not given.is_to_forget:
            raise Refusal("Only a proposal to forget can be imported. Remove this line.")
        if given.memory_id and not view.get(given.memory_id):
            return Outcome("rejected", "Its memory is not here.")
        blank = Proposal(id=given.id, writer=_writer(given.writer), recorded_at=given.recorded_at)
        subject = parse(
            forget_proposals.ForgetSubject, {"id": given.memory_id, "topic": given.text}, "field"
        )
        try:
            return forget_proposals.admit(self._intake, blank, subject, imported=True)
        except Refusal as error:  # such as a topic that is forgotten by now, which is no bad line
            return Outcome("rejected", str(error))

    def _checkout(self, view: UnfilteredView, fields: Json) -> Outcome:
        given = lines.read_link(self._call, Checkout, fields)
        if view.links.checkouts.get(given.id) or view.links.checkouts.under(given.path):
            return Outcome("duplicate", "This checkout is already known.", given.id)
        self._intake.change.saved.append(given)
        return Outcome("stored", _STORED, given.id)

    def _fix(self, view: UnfilteredView, fields: Json) -> Outcome:
        fix = lines.read_link(self._call, Fix, fields)
        if known := view.links.fixes.get(fix.id):
            self._intake.raise_class(known, fix.sensitivity)
            return Outcome("duplicate", "This fix is already here.", fix.id)
        if fix.source_id and not view.links.sources.get(fix.source_id):
            return sources.NO_SOURCE
        fix = _hiding_credentials(
            user_text.map_texts(fix, lambda text: inputs.redact_exported(text)[0])
        )
        fix = replace(
            fix,
            namespace=inputs.namespace_for(self._call, fix.namespace),
            writer=_writer(fix.writer),
        )
        return attempts.admit(self._intake, fix, None)


def _writer(untrusted: str | None) -> str:
    return inputs.as_label(untrusted) or IMPORTED


def _hiding_credentials(item: Exported) -> Exported:
    return item if user_text.redact_by_rules(item) is item else with_class(item, PRIVATE)
