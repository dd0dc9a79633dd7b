"""A conversation's past, which the memory service keeps. RAM adds what could not be stored."""

import hashlib
from typing import NamedTuple, cast

from yantrik.contracts.memory.talk import Transcript
from yantrik.errors import Exit, YantrikError
from yantrik.shell.companion import sorting
from yantrik.shell.companion.conversations import Conversation
from yantrik.shell.companion.exchanges import ANY_MODEL, Exchange, Keeping
from yantrik.shell.companion.retraction import MemoryStatus, lost_ids
from yantrik.shell.companion.services import Services
from yantrik.surface.callers import Caller

_READ_FOR_A_MODEL = 60_000  # characters, which include the lines that it is not sent
_OVERHEAD = 100  # characters of each exchange


class Past(NamedTuple):
    exchanges: list[Exchange]
    earlier: int = 0  # how many stored ones come before these


def audience_of(caller: Caller, *, shares: bool) -> str:
    """An answer may repeat all that the companion could see, so it is tied to those rights."""
    rights = sorted(caller.grants), caller.namespaces and sorted(caller.namespaces)
    return hashlib.sha256(repr(rights).encode()).hexdigest()[:12] if shares else ANY_MODEL


def save(services: Services, conversation: Conversation, exchange: Exchange) -> str | None:
    """Store the exchange as it stands. Return the cause if that failed, to be tried again."""
    try:
        if exchange.keeping is not Keeping.NEVER and not exchange.is_sorted:
            sorting.sort(services, exchange)
        if exchange.keeping is not Keeping.NEVER:
            is_kept = _send(services, conversation.name, exchange)
            exchange.keeping = Keeping.KEPT if is_kept else Keeping.NEVER
    except YantrikError as error:
        exchange.keeping = Keeping.NEVER if error.exit_code == Exit.USAGE else Keeping.WAITING
        return str(error)
    return None


def _send(services: Services, session: str, exchange: Exchange) -> bool:
    given = {name: vars(exchange)[name] for name in ("id", "at", "said", "lines", "audience")}
    given |= {name: sorted(vars(exchange)[name]) for name in ("read", "seen", "told", "written")}
    given |= {"session": session, "after": exchange.mark}
    return bool(services.as_person("memory", "keep_exchange", **given)["kept"])


def save_waiting(services: Services, conversation: Conversation) -> None:
    for exchange in conversation.waiting():
        if save(services, conversation, exchange):
            return


def load(services: Services, conversation: Conversation, status: MemoryStatus, **part: int) -> Past:
    """Call `retraction.prune` first. `part` is as for the memory's `read_conversation`."""
    with conversation.lock:
        held = [e for e in conversation.held if e.incognito == status.incognito]
    if status.away:  # so nothing older can be checked against what has been forgotten
        return Past([exchange for exchange in held if exchange.unchecked])
    found = cast(
        Transcript,
        services.as_person("memory", "read_conversation", session=conversation.name, **part),
    )
    exchanges = {one["id"]: Exchange.of_stored(one) for one in found["exchanges"]}
    if not part.get("offset"):
        exchanges |= {e.id: e for e in held if e.keeping is not Keeping.KEPT}
    return Past(sorted(exchanges.values(), key=lambda exchange: exchange.at), found["earlier"])


def for_a_model(
    services: Services, conversation: Conversation, status: MemoryStatus, audience: str
) -> tuple[list[Exchange], float]:
    """Return the exchanges that this model may be sent, and from what time on they were read."""
    past, earlier = load(services, conversation, status, characters=_READ_FOR_A_MODEL)
    meant = [e for e in past if e.audience in (audience, ANY_MODEL) and e.answer_for_a_model]
    hidden = lost_ids(services.as_companion, {name for e in meant for name in e.read})
    return [e for e in meant if e.said and not e.read & hidden], past[0].at if earlier else 0


def trimmed(exchanges: list[Exchange], since: float, characters: int) -> list[Exchange]:
    """Return the latest that fit. Too many are cut to half, so the prompt's start seldom moves."""
    kept = [exchange for exchange in exchanges if exchange.at >= since - 1]
    sizes = [len(e.said) + len(e.answer_for_a_model) + _OVERHEAD for e in kept]
    if sum(sizes) > characters:
        while len(kept) > 1 and sum(sizes) > characters // 2:
            del kept[0], sizes[0]
    return kept
