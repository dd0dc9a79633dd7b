"""Putting conversations together again from their passages."""

from collections.abc import Iterable
from itertools import groupby
from typing import cast

import numpy as np

from yantrik.contracts.memory.talk import Line, LineType, ShownConversation, StoredExchange
from yantrik.memory.access.call import Call
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.forget.trimming import GAP
from yantrik.memory.model.arrays import Rows
from yantrik.memory.model.records import SAID, Document, Passage

_TITLE_CHARACTERS = 80


def exchanges(
    view: UnfilteredView, call: Call, document: Document, skipped: int, characters: int
) -> tuple[list[StoredExchange], int]:
    """Return the exchanges before the last `skipped` that fit, and how many precede them."""
    rows = view.rows(view.having("document", document.id))
    turns = _numbers(view, rows)
    wanted = np.unique(turns)[::-1][skipped:].tolist()
    found = list[StoredExchange]()
    for number in wanted:
        passages = _passages(view, rows[turns == number])
        characters -= sum(len(passage.text) for passage in passages)
        if found and characters < 0:
            break
        found.append(_exchange(call, passages))
    return found[::-1], len(wanted) - len(found)


def latest_first(view: UnfilteredView, source_id: str) -> list[Document]:
    """Return the conversations that still hold something."""
    rows = view.rows(view.having("source_id", source_id))
    rows = rows[np.argsort(view.values("at", rows), kind="stable")[::-1]]
    _, firsts = np.unique(view.values("document", rows), return_index=True)
    latest = (view.memory(row) for row in rows[np.sort(firsts)].tolist())
    ids = (one.document for one in latest if isinstance(one, Passage))
    return list(filter(None, map(view.links.documents.get, ids)))


def summary(
    view: UnfilteredView, call: Call, document: Document, match: str | None = None
) -> ShownConversation:
    rows = view.rows(view.having("document", document.id))
    times, turns = view.values("at", rows), _numbers(view, rows)
    title = " ".join(_passages(view, rows[turns == turns.min()])[0].text.split())
    return {
        "session": document.path,
        "title": title if len(title) <= _TITLE_CHARACTERS else f"{title[:_TITLE_CHARACTERS]}…",
        "started_at": call.iso(times.min()),
        "at": call.iso(times.max()),
        "exchanges": len(np.unique(turns)),
        "match": match,
    }


def _numbers(view: UnfilteredView, rows: Rows) -> Rows:
    """Return the number of each row's exchange, which is two turns."""
    numbers: Rows = (view.values("turn", rows) + 1) // 2
    return numbers


def _passages(view: UnfilteredView, rows: Rows) -> list[Passage]:
    found = (one for one in view.memories(rows) if isinstance(one, Passage))
    return sorted(found, key=lambda passage: (passage.step or 0, passage.position))


def _exchange(call: Call, passages: list[Passage]) -> StoredExchange:
    steps = [list(pieces) for _, pieces in groupby(passages, lambda passage: passage.step)]
    answers = (one for one in passages if one.part not in (SAID, "private"))
    behind = {name for passage in answers for name in (passage.rests_on or "").split()}
    return {
        "id": passages[0].exchange or "",
        "at": call.iso(passages[0].at),
        "said": _joined(one for one in passages if one.part == SAID),
        "lines": [
            Line(type=cast(LineType, step[0].part), text=_joined(step), id=step[0].about)
            for step in steps
            if step[0].part != SAID
        ],
        "audience": passages[0].audience or "",
        "read": sorted(behind - {passage.id for passage in passages}),
    }


def _joined(pieces: Iterable[Passage]) -> str:
    """Mark the place of a piece that was forgotten."""
    text, expected = "", 1
    for piece in pieces:
        text += f"{GAP} " * (piece.position != expected) + piece.text
        expected = piece.position + 1
    return text
