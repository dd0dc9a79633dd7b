"""What the audit log says of a change: ids and outcomes, and never a memory's text."""

from collections.abc import Iterator

from yantrik.host.auditlog import Event
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import (
    Conflict,
    Consolidation,
    Decision,
    Fix,
    Link,
    Memory,
    Passage,
    Proposal,
    Source,
    Triple,
)


def events_of(change: Change) -> Iterator[Event]:
    """Yield an audit event for each part of the change, so that no action can omit one."""
    for memory, _ in change.added:
        if not isinstance(memory, Passage):  # a refresh is one event, however many it stores
            yield memory.id, "stored"
    for memory in change.updated:
        yield memory.id, "superseded" if memory.superseded_by else "updated"
    yield from ((link.id, outcome) for link in change.saved if (outcome := _outcome_of(link)))
    for item in (one for one in change.removed if not isinstance(one, Decision)):
        name = type(item).__name__.lower()
        yield item.id, "forgotten" if isinstance(item, Memory) else f"{name} removed"


def _outcome_of(link: Link) -> str | None:
    match link:
        case Triple():
            return "triple stored"
        case Conflict():
            return "conflict resolved" if link.resolution else "conflict flagged"
        case Proposal():
            return "proposal removed" if link.closed_by else "proposed"
        case Source():
            return "source shared" if link.shared else "source not shared"
        case Fix():
            return f"fix {link.outcome.replace('_', ' ')}"
        case Consolidation():
            return f"consolidation {'undone' if link.undone_at else link.outcome}"
    return None
