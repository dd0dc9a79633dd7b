"""Removing from a conversation what was forgotten, or what the companion may no longer see."""

from dataclasses import replace
from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.shell.companion.conversations import Conversation, Exchange
from yantrik.shell.companion.services import Services
from yantrik.surface.callers import PERSON

_IDS_AT_ONCE = 2000


class MemoryStatus(NamedTuple):
    incognito: bool
    trouble: str | None  # why memory cannot be used
    pruned: bool  # whether the conversation lost an exchange


def prune(
    conversation: Conversation, services: Services, *, shared: bool | None = None
) -> MemoryStatus:
    """Call this before any of a conversation is shown, to the person or to a model.

    For a model, `shared` says whether it may see memories, which earlier answers may repeat.
    No lock is held while memory is asked: a copy is checked, again if the original has changed.
    """
    with conversation.lock:
        had = len(conversation.exchanges)
        if shared is not None:
            if conversation.shared and not shared:
                conversation.clear()
            conversation.shared = shared
    while True:
        with conversation.lock:
            before = conversation.exchanges.copy()
            copy = replace(conversation, exchanges=before.copy())
        try:
            incognito, trouble = _check(copy, services), services.trouble
        except YantrikError as error:
            incognito, trouble = False, str(error)
            copy.set_basis("unchecked")
        with conversation.lock:
            if conversation.exchanges == before:
                conversation.set_basis(copy.basis)
                if len(copy.exchanges) < len(before):
                    conversation.remove_from(len(copy.exchanges))
                conversation.mark = copy.mark
                return MemoryStatus(incognito, trouble, len(conversation.exchanges) < had)


def _check(conversation: Conversation, services: Services) -> bool:
    """Cut the conversation at its first outdated exchange. Return whether incognito is on."""
    texts = [
        {"parts": [e.said, e.answer or "", *e.quoted], "writer": PERSON.name}
        for e in conversation.exchanges
    ]
    screened = services.as_person("memory", "screen", texts=texts, after=conversation.mark)
    conversation.set_basis((services.caller, screened["incognito"], screened["incognito_at"]))
    lost = _invisible_ids(conversation.exchanges, services)
    for position, exchange in enumerate(conversation.exchanges):
        verdict = screened["texts"][position]
        # None: a text was forgotten. Changed parts: a text holds a value that is now in the vault.
        changed = verdict is None or verdict["parts"] != texts[position]["parts"]
        if changed or lost & (exchange.read | exchange.written):
            conversation.remove_from(position)
            break
    conversation.mark = screened["mark"]
    return bool(screened["incognito"])


def _invisible_ids(exchanges: list[Exchange], services: Services) -> set[str]:
    """Written ids are checked as the person: the companion may write a class it cannot read."""
    read = set[str]().union(*(e.read for e in exchanges if not e.personal))
    written = set[str]().union(*(e.written for e in exchanges))
    personal = set[str]().union(*(e.read for e in exchanges if e.personal))
    lost: set[str] = set()
    for wanted, ask in ((read, services.as_companion), (written | personal, services.as_person)):
        ids = sorted(wanted)
        for start in range(0, len(ids), _IDS_AT_ONCE):
            some = ids[start : start + _IDS_AT_ONCE]
            lost |= set(some).difference(ask("memory", "visible", ids=some)["ids"])
    return lost
