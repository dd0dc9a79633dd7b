"""Making a plan for the live store, and carrying it out."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from yantrik.errors import YantrikError
from yantrik.host.auditlog import Event
from yantrik.memory.access.audit import events_of
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor, Gate
from yantrik.memory.access.hashes import Subject, Tombstone
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.access.view import UnfilteredView, View
from yantrik.memory.access.visibility import ANY_ROW_TO_CHANGE, may_change
from yantrik.memory.forget import job_entries
from yantrik.memory.forget.matcher import TextRecord
from yantrik.memory.forget.plan import Plan, Records, Request, Trace, make_plan
from yantrik.memory.forget.suspects import suspects
from yantrik.memory.model.lineage import Lineage
from yantrik.memory.model.records import (
    Activity,
    Conflict,
    Consolidation,
    Decision,
    Document,
    Fix,
    Memory,
    Passage,
    Proposal,
    Record,
    Source,
    Triple,
)
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.store.errors import StoreError
from yantrik.memory.storage.working_memory import Gaps, WorkingMemory
from yantrik.purge.jobs import JobEntry
from yantrik.purge.queue import JobQueue


@dataclass(frozen=True)
class Forgetter:
    gate: Gate
    tombstones: Tombstones
    jobs: JobQueue
    activity: ActivityLog
    working: WorkingMemory
    gaps: Gaps

    def plan(
        self,
        view: View,
        chosen: Mapping[Record, str],
        *,
        with_corrections: Collection[str] = (),
        keep: Collection[str] = (),
        topic: str = "",
    ) -> Plan:
        """Plan a new act of forgetting by the view's caller. `Request` explains the arguments.

        The plan covers records that a mind cannot see, so show it only through preview.py.
        """
        request = Request(
            chosen=chosen,
            with_corrections=with_corrections,
            keeps=keep.__contains__,
            may_forget=partial(_may_forget, view.under(ANY_ROW_TO_CHANGE)),
            topic=topic,
            find_related=True,
        )
        with self.gate.read_unfiltered() as everything:
            return make_plan(self._records(everything, [item.id for item in chosen]), request)

    def plan_removal(self, editor: Editor, items: Iterable[Record]) -> Plan:
        """Plan to remove just these records, with the links that rest on them."""
        request = Request(chosen=dict.fromkeys(items, "chosen"), keeps=lambda _: True)
        return make_plan(self._records(editor.unfiltered()), request)

    def carry_out(
        self,
        editor: Editor,
        subject: Subject,
        plan: Plan,
        topic: str = "",
        *,
        in_notes: bool = False,
    ) -> None:
        """Remove what the plan names, and leave a tombstone that keeps its texts out."""
        triples = [link for link in plan.links if isinstance(link, Triple)]
        made = self.tombstones.make(
            editor.call.caller.name, subject, [*plan.forgotten, *triples], topic
        )
        # A merge of A and B goes when A is forgotten, but B stays. Its sentences must not block B.
        wholes = {
            *made.wholes,
            *(self.tombstones.hasher.whole(merge.text) for merge in plan.partial_merges),
        }
        staying = (*plan.holders, *plan.kept_merges)
        spared = plan.neighbours | {item.id for item in staying if not isinstance(item, Trace)}
        entry = JobEntry(said=[memory.text for memory in plan.forgotten], in_notes=in_notes)
        entry.topics = {made.id: topic} if topic else {}
        tombstone = replace(made, wholes=sorted(wholes), spared=sorted(spared))
        self._remove(editor, plan, tombstone, entry)

    def forget_fix(self, editor: Editor, fix: Fix) -> None:
        """Remove a fix. Its tombstone blocks this attempt with this error, but neither alone."""
        made = self.tombstones.make(editor.call.caller.name, "fix", [])
        wholes = [self.tombstones.hasher.whole(fix.text)]
        self._remove(editor, Plan(links=[fix]), replace(made, wholes=wholes), JobEntry())

    def discard(self, editor: Editor, plan: Plan) -> None:
        """Remove the plan's records so that no restore returns them, but block no text."""
        tombstone = self.tombstones.make(editor.call.caller.name, "memory", [])
        self._remove(editor, plan, tombstone, JobEntry())

    def remove_source(self, editor: Editor, source: Source, plan: Plan) -> None:
        """As `discard`. The source's id stands for its passages and files in the tombstone."""
        tombstone = self.tombstones.make(editor.call.caller.name, "memory", [])
        self._remove(editor, plan, tombstone, JobEntry(), source)

    def forget_activity(self, editor: Editor, events: Sequence[Activity]) -> None:
        if events:
            with self.jobs.adding(job_entries.of_activity(events)):
                self.activity.change(gone=events)
            editor.record(_audit_event(events))

    def finish_interrupted(self, call: Call) -> None:
        """Remove any record that a tombstone names but that a crash or damage left in place."""
        with self.gate.write(call) as editor:
            ids = self.tombstones.matcher.ids
            self.forget_activity(editor, [e for e in self.activity.stored() if e.id in ids])
            view = editor.unfiltered()
            sources = [source for source in view.links.sources if source.id in ids]
            belongings = (item for source in sources for item in view.belongings(source))
            if found := [*view.records(list(ids)), *belongings]:
                change = self.plan_removal(editor, found).change()
                self._queue_once(change.removed)
                editor.commit_unaudited(change)
                editor.record(*events_of(change))

    def _queue_once(self, removed: list[Record]) -> None:
        """Queue the purge of these records, unless the interrupted forget had got that far."""
        queued = set[str]()
        with suppress(YantrikError):  # a damaged job must not stop the service from starting
            queued.update(*(job.read().ids for job in self.jobs.pending()))
        if missing := [item for item in removed if item.id not in queued]:
            entry = job_entries.of_removal(missing)
            entry.said = [item.text for item in missing if type(item) is Memory]
            self.jobs.add(entry)

    def _records(self, view: UnfilteredView, going: Sequence[str] = ()) -> Records:
        """Return the store as a plan reads it. The memories in `going` are not searched."""
        others = view.mask.copy()
        others[list(view.rows_of(going).values())] = False
        return Records(
            lineage=Lineage(cache(view.get), view.links.derivations),
            links=view.links,
            suspects=partial(suspects, view, others),
            traces=[*self.activity.stored(), *self.working.all(), *self.gaps.all()],
            drawn=lambda ids: view.memories(
                view.rows(view.matching("drawn_from", ids.__contains__))
            ),
            resting=lambda ids: view.memories(
                view.rows(view.matching("rests_on", lambda one: not ids.isdisjoint(one.split())))
            ),
        )

    def _remove(
        self,
        editor: Editor,
        plan: Plan,
        tombstone: Tombstone,
        sought: JobEntry,
        source: Source | None = None,
    ) -> None:
        """Write the tombstone, the purge job and the change, in that order.

        On a full disk this raises with nothing changed. After a crash, `finish_interrupted`
        completes the removal from the tombstone.
        """
        change, events = plan.change(), [t for t in plan.traces if isinstance(t, Activity)]
        named = [i for i in change.removed if not (source and isinstance(i, Passage | Document))]
        ids = [item.id for item in (*named, *events) if _needs_tombstone(item)]
        origin, counter = editor.next_stamp
        tombstone = replace(tombstone, ids=ids, origin=origin, counter=counter)
        entry = job_entries.of_removal(change.removed)
        entry.absorb(job_entries.of_activity(events))
        entry.absorb(sought)
        if events:
            self.activity.change()  # a trial run, which fails now if there is no room for the file
        fatal = None
        with self.tombstones.adding(tombstone), self.jobs.adding(entry):
            try:
                editor.commit_unaudited(replace(change, counts=True))
            except StoreError as error:
                if not error.fatal:
                    raise
                fatal = error  # the commit may have reached the disk, so the tombstone must stay
        if fatal:
            raise fatal
        self._remove_traces(plan, events)
        audited = list(events_of(replace(change, removed=named)))
        if entry.topics:
            audited.append((tombstone.id, "topic forgotten"))
        if events:
            audited.append(_audit_event(events))
        with suppress(YantrikError):  # the removal is done; health reports a failing audit log
            editor.record(*audited)

    def _remove_traces(self, plan: Plan, events: list[Activity]) -> None:
        for recent in (self.working, self.gaps):
            recent.remove_where(set(plan.traces).__contains__)
        if events:
            with suppress(YantrikError):  # the disk has filled just now; the purge tries again
                self.activity.change(gone=events)


def _audit_event(events: Sequence[Activity]) -> Event:
    return None, f"{len(events)} of the activity forgotten"


def _may_forget(view: View, item: TextRecord) -> bool:
    caller = view.call.caller
    if caller.is_person:
        return True
    if not may_change(caller, item):
        return False
    return isinstance(item, Proposal) or view.admits(item.namespace, None, 0)


def _needs_tombstone(item: object) -> bool:
    """These go with their memories, and the ids of conflicts and steps may recur."""
    return not isinstance(item, Conflict | Consolidation | Decision)
