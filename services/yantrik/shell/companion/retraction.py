"""Taking out of a conversation what memory has lost, or the companion may no longer see."""

from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.shell.companion.conversations import Conversation, Exchange
from yantrik.shell.companion.reach import Reach
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Json

_IDS_AT_ONCE = 2000


class Standing(NamedTuple):
    incognito: bool
    trouble: str | None  # why memory cannot be used
    dropped: bool  # whether the conversation lost something


def prune(conversation: Conversation, reach: Reach, *, shared: bool | None = None) -> Standing:
    """Run it before any of a conversation is shown, to the person or to a model.

    For a model, `shared` says whether it may see memories, which earlier answers may repeat.
    """
    with conversation.lock:
        had = len(conversation.exchanges)
        if shared is not None:
            if conversation.shared and not shared:
                conversation.clear()
            conversation.shared = shared
        try:
            incognito, trouble = _check(conversation, reach), reach.trouble
        except YantrikError as error:
            incognito, trouble = False, str(error)
            _rebase(conversation, "unchecked")
        return Standing(incognito, trouble, len(conversation.exchanges) < had)


def _check(conversation: Conversation, reach: Reach) -> bool:
    texts = [
        {"parts": [e.said, e.answer or "", *e.quoted], "writer": PERSON.name}
        for e in conversation.exchanges
    ]
    screened = reach.as_person("memory", "screen", texts=texts, after=conversation.mark)
    _rebase(conversation, (reach.caller, screened["incognito"], screened["incognito_at"]))
    if conversation.exchanges:
        lost = _lost(conversation.exchanges, reach)
        verdicts = zip(conversation.exchanges, texts, screened["texts"], strict=True)
        for position, (exchange, sent, verdict) in enumerate(verdicts):
            # Changed parts held something that has since gone into the vault.
            if verdict is None or verdict["parts"] != sent["parts"] or lost & _ids(exchange):
                conversation.drop_from(position)
                break
    conversation.mark = screened["mark"]
    return bool(screened["incognito"])


def _rebase(conversation: Conversation, basis: object) -> None:
    if conversation.basis != basis:
        conversation.clear()
        conversation.basis = basis


def _ids(exchange: Exchange) -> set[str]:
    return exchange.read | exchange.written


def _lost(exchanges: list[Exchange], reach: Reach) -> set[str]:
    """What the companion wrote may be in a class that it cannot read, and is not lost for that."""
    read = sorted(set().union(*(e.read for e in exchanges if not e.personal)))
    written = sorted(set().union(*(_ids(e) if e.personal else e.written for e in exchanges)))
    lost: set[str] = set()
    for ids, as_mind in ((read, True), (written, False)):
        for start in range(0, len(ids), _IDS_AT_ONCE):
            some = ids[start : start + _IDS_AT_ONCE]
            lost |= set(some).difference(_visible(reach, some, as_mind=as_mind)["ids"])
    return lost


def _visible(reach: Reach, ids: list[str], *, as_mind: bool) -> Json:
    if as_mind:
        return reach.memory("visible", ids=ids)
    return reach.as_person("memory", "visible", ids=ids)
