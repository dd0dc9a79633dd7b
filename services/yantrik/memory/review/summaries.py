"""A decision as the person sees it in the list: what they did, and to which memories."""

from yantrik.contracts.memory.writes import DecidedText, ShownDecision
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.model.records import Decision, Proposal
from yantrik.memory.review.decisions import Effects

_MOST_TEXTS, _EXCERPT = 4, 300
_TITLES = {
    "keep_a": "Kept the older",
    "keep_b": "Kept the newer",
    "keep_both": "Kept both",
    "rewrite": "Replaced both",
    "typo": "Mended a typo",
    "corrected": "Corrected",
    "paired": "Paired as a conflict",
}


def shown(call: Call, view: UnfilteredView, decision: Decision) -> ShownDecision:
    after, ids = Effects.of(decision).after, decision.subjects.split()
    replaced = {one for one in ids if after[one]["superseded_by"]}
    if decision.kind == "classed":  # a memory's old revisions were classed with it
        ids = [one for one in ids if one not in replaced] or ids
    ids.sort(key=replaced.__contains__)
    memories = map(view.memory, view.rows_of(ids[:_MOST_TEXTS]).values())
    texts = [DecidedText(id=m.id, text=_cut(m.text), replaced=m.id in replaced) for m in memories]
    proposals = [p for p in view.links.proposals.under(decision.id) if p.id != decision.id]
    return {
        "id": decision.id,
        "at": call.iso(decision.at),
        "kind": decision.kind,
        "title": _title(decision, proposals),
        "memories": sorted(texts, key=lambda one: one["replaced"]),
        "total": len(ids),
        "replaced_notes": view.links.proposals.get(decision.id) is not None,
    }


def _title(decision: Decision, proposals: list[Proposal]) -> str:
    if decision.kind == "classed":
        return f"Classed as {decision.choice}"
    if decision.kind in ("accepted", "declined") and proposals:
        return f"{decision.kind.title()} {proposals[0].writer}'s proposal to {_wish(proposals[0])}"
    return _TITLES.get(decision.choice or decision.kind, decision.kind.title())


def _wish(proposal: Proposal) -> str:
    if proposal.is_to_forget:
        return f'forget the topic "{proposal.text}"' if proposal.text else "forget a memory"
    return "settle a conflict" if proposal.conflict_id else "change MACHINE.md"


def _cut(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT]}…"
