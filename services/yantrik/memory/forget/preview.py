"""A plan as its caller may see it: what goes, what comes back, and what stays and why."""

from collections.abc import Iterable
from typing import Literal

from yantrik.contracts.common import Stay
from yantrik.contracts.memory.forget import Forgetting, OtherRecord, PlanRow, StayWithText
from yantrik.errors import YantrikError
from yantrik.memory.access import presentation
from yantrik.memory.access.hashes import MatchKind
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import ANY_ROW, ANY_ROW_TO_CHANGE
from yantrik.memory.forget.matcher import RepeatFinder, TextRecord
from yantrik.memory.forget.plan import Plan
from yantrik.memory.model.records import (
    Activity,
    Fix,
    Memory,
    Passage,
    Proposal,
    Triple,
    derived_id,
)
from yantrik.memory.storage import working_memory
from yantrik.memory.storage.person_files import PersonFiles

KEPT_MERGE = (
    "was merged from this and has since been confirmed or corrected, and may still tell of it"
)
# For each type of record: its name, and how the person can remove one.
_KINDS = {
    Memory: ("memory", "yantrik forget {id}"),
    Passage: ("passage", "yantrik forget {id}"),
    Triple: (
        "triple",
        "find it with `yantrik triples`, then: yantrik forget --subject S --object O",
    ),
    Proposal: ("proposal", "yantrik review {id} --decline"),
    Fix: ("fix", "yantrik fix forget {id}"),
    Activity: ("captured event", "yantrik activity --forget WORDS"),
    working_memory.Item: ("working memory", "wait 12 hours, or restart the memory"),
}


class Preview:
    """Shows a plan to its caller. A mind is not told of hidden records, whether they go or stay."""

    def __init__(self, view: View, plan: Plan) -> None:
        self._view, self._plan = view.under(ANY_ROW), plan
        own = view.under(ANY_ROW_TO_CHANGE)
        seen = own.rows_of([memory.id for memory in plan.memories])
        going = sorted(plan.memories, key=lambda memory: isinstance(memory, Passage))
        self._going = {memory: plan.memories[memory] for memory in going if memory.id in seen}
        self._triples = own.triples(link for link in plan.links if isinstance(link, Triple))
        self.ids = [memory.id for memory in self._going]

    @property
    def fingerprint(self) -> str:
        return derived_id(*sorted([*self.ids, *(triple.id for triple in self._triples)]))

    def summary(self, limit: int) -> Forgetting:
        """Count what goes and list what stays. It holds none of the texts that go."""
        plan, caller = self._plan, self._view.call.caller
        why: dict[TextRecord, str] = {item: reason(kinds) for item, kinds in plan.holders.items()}
        why |= {merge: KEPT_MERGE for merge in plan.kept_merges if merge.superseded_by is None}
        seen = self._view.rows_of([m.id for m in (*why, *plan.returns) if isinstance(m, Memory)])
        stays = [item for item in why if caller.is_person or item.id in seen]
        passages = [memory for memory in self._going if isinstance(memory, Passage)]
        files = (self._view.path_of(passage) for passage in passages if not passage.part)
        originals = list(map(_original, dict.fromkeys(files)))
        kept: list[StayWithText] = [
            {**stay(one, why[one]), "text": one.text} for one in stays[:limit]
        ]
        records = list(map(_record, self._going))
        back = [memory for memory in plan.returns if memory.id in seen]
        return {
            "confirmed": False,
            "forgotten": 0,
            "total": len(self.ids),
            "passages": len(passages),
            "lines": records.count("line"),
            "revisions": records.count("revision"),
            "copies": list(self._going.values()).count("copy"),
            "triples": len(self._triples),
            "fixes": sum(isinstance(link, Fix) for link in plan.links),
            "activity": sum(isinstance(trace, Activity) for trace in plan.traces),
            "returns": self.rows(dict.fromkeys(back[:limit], "current again")),
            "stays": [*kept, *originals][:limit],
            "stays_total": len(stays) + len(originals),
            "elsewhere": [],
            "warnings": [],
        }

    def add_texts(self, result: Forgetting, limit: int) -> None:
        call, plan = self._view.call, self._plan
        result["matches"] = self.rows(dict(list(self._going.items())[:limit]))
        triples = self._view.triples(self._triples[:limit])
        result["matching_triples"] = [presentation.triple(call, triple) for triple in triples]
        others = [
            OtherRecord(kind=_KINDS[type(item)][0], id=item.id, text=item.text or "")
            for item in (*plan.links, *plan.traces)
            if isinstance(item, TextRecord) and not isinstance(item, Triple)
        ]
        result["others"] = others[:limit] if call.caller.is_person else []

    def rows(self, why: dict[Memory, str]) -> list[PlanRow]:
        """Return a row for each memory, without the text if the caller may not recall it."""
        view = self._view
        seen = view.rows_of([memory.id for memory in why])
        return [
            PlanRow(
                id=memory.id,
                text=view.memory(seen[memory.id]).text if memory.id in seen else None,
                record=_record(memory),
                at=view.call.iso(memory.at),
                why=because,
                namespace=memory.namespace,
                project=memory.project,
                writer=memory.writer,
            )
            for memory, because in why.items()
        ]


def in_machine_notes(files: PersonFiles, finder: RepeatFinder) -> list[Stay]:
    try:
        if not finder.in_document(files.machine_notes().text):
            return []
        why = "says this too, and agents read it"
    except YantrikError:  # which must not stand in the way of forgetting
        why = "cannot be read, and may say this too"
    return [Stay(kind="file", id=str(files.notes_path), why=why, remove="edit that file")]


def _record(memory: Memory) -> Literal["memory", "revision", "passage", "line"]:
    if isinstance(memory, Passage):
        return "line" if memory.part else "passage"
    return "revision" if memory.superseded_by else "memory"


def _original(path: str) -> StayWithText:
    why = "is a source's original, which Yantrik never changes"
    return StayWithText(kind="file", id=path, why=why, remove="edit or delete it", text=None)


def stay(item: TextRecord, why: str) -> Stay:
    """Name a record without its text, so that a receipt can hold the result."""
    kind, remove = _KINDS[type(item)]
    return Stay(kind=kind, id=item.id, why=why, remove=remove.format(id=item.id[:8]))


def reason(kinds: Iterable[MatchKind]) -> str:
    found = set(kinds)
    if found - {MatchKind.TOPIC, MatchKind.REWORDED, MatchKind.CODE}:
        return "holds the text"
    if MatchKind.CODE in found:
        return "holds a code from the text"
    return "has the topic's words" if MatchKind.TOPIC in found else "says much the same"
