"""Removing what was forgotten from the exchanges in RAM. The memory does so for those it keeps."""

from collections.abc import Callable
from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.shell.companion.conversations import Conversation
from yantrik.shell.companion.exchanges import Exchange, Keeping
from yantrik.shell.companion.services import Services
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Json

_IDS_AT_ONCE = 2000


class MemoryStatus(NamedTuple):
    incognito: bool
    away: str | None = None  # why the memory did not answer


def prune(conversation: Conversation, services: Services) -> MemoryStatus:
    """Call this before any of a conversation is shown, to the person or to a model."""
    with conversation.lock:
        held, mark = conversation.held.copy(), conversation.mark
    texts = [{"parts": _texts(exchange), "writer": PERSON.name} for exchange in held]
    try:
        screened = services.as_person("memory", "screen", texts=texts, after=mark)
        named = set[str]().union(*map(_ids, held)) if not screened["incognito"] else set()
        lost = lost_ids(services.as_person, named)
    except YantrikError as error:
        return MemoryStatus(services.was_incognito(), str(error))
    # None: a text was forgotten. Changed parts: a text holds a value that is now in the vault.
    outdated = [
        exchange
        for exchange, sent, verdict in zip(held, texts, screened["texts"], strict=True)
        if verdict is None or verdict["parts"] != sent["parts"] or lost & _ids(exchange)
    ]
    with conversation.lock:
        is_complete = conversation.held == held
        conversation.drop([*_with_followers(outdated, held), *_of_past_incognito(held, screened)])
        if screened["mark"] != mark:  # these repeat earlier exchanges, which may have gone
            conversation.why = conversation.noise = None
        conversation.mark = screened["mark"] if is_complete else mark
    # No lock is held while the memory is asked, so a turn may have added an exchange.
    return MemoryStatus(screened["incognito"]) if is_complete else prune(conversation, services)


def lost_ids(ask: Callable[..., Json], wanted: set[str]) -> set[str]:
    """Return those of the memories that the caller can no longer see."""
    ids, lost = sorted(wanted), set(wanted)
    for start in range(0, len(ids), _IDS_AT_ONCE):
        lost -= set(ask("memory", "visible", ids=ids[start : start + _IDS_AT_ONCE])["ids"])
    return lost


def _texts(exchange: Exchange) -> list[str]:
    return [exchange.said, *(line["text"] for line in exchange.lines), *exchange.quoted]


def _ids(exchange: Exchange) -> set[str]:
    return exchange.read | exchange.seen | exchange.told | exchange.written


def _with_followers(outdated: list[Exchange], held: list[Exchange]) -> list[Exchange]:
    """Add later answers of a model that are off the record: they may repeat what has gone."""
    first = min((exchange.at for exchange in outdated), default=None)
    later = (
        e for e in held if first and e.at > first and e.audience and e.keeping is Keeping.NEVER
    )
    return [*outdated, *later]


def _of_past_incognito(held: list[Exchange], screened: Json) -> list[Exchange]:
    began = (screened["incognito_at"] or 0) if screened["incognito"] else float("inf")
    return [exchange for exchange in held if exchange.incognito and exchange.at < began]
