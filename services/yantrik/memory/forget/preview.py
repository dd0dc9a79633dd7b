"""A plan as its caller may see it: what goes, what comes back, and what stays and why."""

from collections.abc import Iterable

from yantrik.errors import YantrikError
from yantrik.memory.access import machine_notes, presentation
from yantrik.memory.access.gate import TO_CHANGE, WITH_REVISIONS
from yantrik.memory.access.hashes import How
from yantrik.memory.core import Call, Core
from yantrik.memory.forget.matcher import Search, Worded
from yantrik.memory.forget.plan import Plan
from yantrik.memory.model.records import Activity, Fix, Memory, Proposal, Triple, derived_id
from yantrik.memory.storage import working_memory
from yantrik.surface.wire import Json

_IN_DAMAGED = (
    "A damaged store that was set aside may hold this too. To erase it: "
    "yantrik doctor --erase-damaged"
)
_VOUCHED = (
    "was merged from this and has since been confirmed or corrected, and may still tell of it"
)
_KINDS = {
    Memory: ("memory", "yantrik forget {id}"),
    Triple: (
        "triple",
        "find it with `yantrik triples`, then: yantrik forget --subject S --object O",
    ),
    Proposal: ("proposal", "yantrik review {id} --decline"),
    Fix: ("fix", "yantrik fix forget {id}"),
    Activity: ("captured event", "yantrik activity --forget WORDS"),
    working_memory.Item: ("working memory", "wait 12 hours, or restart the memory"),
}


def ids(call: Call, plan: Plan) -> list[str]:
    """Of the memories that go. A mind is not told of a hidden merge that goes with its side."""
    seen = call.view(TO_CHANGE).seen([memory.id for memory in plan.memories])
    return [memory.id for memory in plan.memories if memory.id in seen]


def fingerprint(call: Call, plan: Plan) -> str:
    return derived_id(*sorted([*ids(call, plan), *(triple.id for triple in _triples(call, plan))]))


def counts(call: Call, plan: Plan) -> Json:
    shown = set(ids(call, plan))
    return {
        "total": len(shown),
        "copies": sum(why == "copy" and m.id in shown for m, why in plan.memories.items()),
        "triples": len(_triples(call, plan)),
        "fixes": sum(isinstance(link, Fix) for link in plan.links),
        "activity": sum(isinstance(trace, Activity) for trace in plan.traces),
    }


def going(call: Call, plan: Plan, limit: int) -> Json:
    shown = set(ids(call, plan)[:limit])
    triples = call.view(WITH_REVISIONS).triples(_triples(call, plan)[:limit])
    others = [i for i in (*plan.links, *plan.traces) if isinstance(i, Worded)]
    others = [i for i in others if not isinstance(i, Triple) and call.caller.is_person]
    return {
        "matches": rows(call, {m: why for m, why in plan.memories.items() if m.id in shown}),
        "matching_triples": [presentation.record(call, triple) for triple in triples],
        "others": [named(item) | {"text": item.text or ""} for item in others[:limit]],
    }


def staying(call: Call, plan: Plan, limit: int) -> Json:
    why: dict[Worded, str] = {item: reason(hows) for item, hows in plan.holders.items()}
    why |= {merge: _VOUCHED for merge in plan.vouched if merge.superseded_by is None}
    memories = [item.id for item in (*why, *plan.returns) if isinstance(item, Memory)]
    seen = call.view(WITH_REVISIONS).seen(memories)
    shown = [item for item in why if call.caller.is_person or item.id in seen]
    back = [memory for memory in plan.returns if memory.id in seen]
    return {
        "returns": rows(call, dict.fromkeys(back[:limit], "current again")),
        "stays": [holder(item, why[item]) | {"text": item.text} for item in shown[:limit]],
        "stays_total": len(shown),
    }


def rows(call: Call, why: dict[Memory, str]) -> list[Json]:
    """A mind may forget what it wrote and may not recall, but is not shown its text."""
    seen = call.view(WITH_REVISIONS).seen([memory.id for memory in why])
    if not call.caller.is_person:
        call.opened.update((memory.id, memory.text) for memory in why if memory.id in seen)
    return [
        {"id": m.id, "text": m.text if m.id in seen else None, "at": call.iso(m.at), "why": because}
        | {"namespace": m.namespace, "project": m.project, "writer": m.writer}
        for m, because in why.items()
    ]


def warnings(call: Call, plan: Plan) -> list[str]:
    """What stays outside the store, and merges that stay. Only for the person."""
    if not call.caller.is_person:
        return []
    said = [_IN_DAMAGED] * bool(call.core.damage.files())
    said += [
        f"{machine_notes.NAME} {stay['why']}. Only you can edit it: {stay['id']}"
        for stay in in_machine_notes(call.core, plan.search)
    ]
    merges = (merge.id[:8] for merge in plan.vouched if merge.superseded_by is None)
    return said + [f"{merge} {_VOUCHED}. See: yantrik history {merge}" for merge in merges]


def in_machine_notes(core: Core, search: Search) -> list[Json]:
    path = core.person_config / machine_notes.NAME
    stay = {"kind": "file", "id": str(path), "remove": "edit that file"}
    try:
        text = machine_notes.read(core.person_config).text
    except YantrikError:  # which must not stand in the way of forgetting
        return [stay | {"why": "cannot be read, and may say this too"}]
    return [stay | {"why": "says this too, and agents read it"}] * bool(search.in_document(text))


def named(item: Worded) -> Json:
    return {"kind": _KINDS[type(item)][0], "id": item.id}


def holder(item: Worded, why: str) -> Json:
    """It has no text, so that a receipt can hold it."""
    return named(item) | {"why": why, "remove": _KINDS[type(item)][1].format(id=item.id[:8])}


def reason(hows: Iterable[How]) -> str:
    found = set(hows)
    if found - {How.TOPIC, How.REWORDED, How.CODE}:
        return "holds the text"
    if How.CODE in found:
        return "holds a code from the text"
    return "has the topic's words" if How.TOPIC in found else "says much the same"


def _triples(call: Call, plan: Plan) -> list[Triple]:
    return call.view(TO_CHANGE).triples(link for link in plan.links if isinstance(link, Triple))
