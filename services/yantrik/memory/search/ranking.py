"""Ranking: a sum of named signals, so that every hit can say what put it there.

Each signal is an array with a value for every candidate. For "who is my dentist?", the memory "My
dentist is Dr Rao" (said today, importance 0.75, recalled twice) might get:

meaning       +0.70   its similarity to the query
words         +0.50   _WORDS times its BM25 score, which is about 1 with every term
recent        +0.06   all of _RECENCY
used before   +0.025  _USE * 2 / (2 + 2)
importance    +0.02   _IMPORTANCE * (0.75 - 0.5)

The sum is its score, and the parts are its `why`. Other signals apply only to the turns of a
conversation, or to a query that names a speaker, a period or a step of a list.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from yantrik.memory.access.memory_view import Bm25
from yantrik.memory.access.view import View
from yantrik.memory.model.arrays import Floats, Rows, top, union
from yantrik.memory.model.records import DAY, PROMPT_SOURCE
from yantrik.memory.search import lists
from yantrik.memory.search.candidates import Context, gather
from yantrik.memory.search.query import Query
from yantrik.memory.text.overlap import overlap
from yantrik.memory.text.speakers import ANY_SPEAKER, speaker_term
from yantrik.memory.text.terms import terms
from yantrik.models.runtime import Embedder
from yantrik.models.windows import window, windows

# Meaning has a total weight of 1. A turn of a conversation takes part of that from the turns around
# it (-1 is the one before) and from the best turn of its session.
_MEANING_FROM_TURN = {-1: 0.14, 1: 0.07}
_MEANING_FROM_SESSION = 0.35
_WORDS = 0.5
_WORDS_FROM_TURN = {-1: 0.8, -2: 0.6, 1: 0.5, 2: 0.4}  # for a term in a nearby turn
_WORDS_FROM_SESSION = 0.22
_WORDS_AS_MEANING = 0.7
_PERIOD = 0.38
_PERIOD_FADE_DAYS = 7
_STEP = 0.25  # times relevance: added for the step that the query names, subtracted for others
_NAMES_A_STEP = 0.6  # the relevance from which a step is the X of "what comes after X?"
_OTHER_SPEAKER = -0.22
_UNDATED_TURN = -0.13
_BRIEF_TURN = -0.08  # times log(typical length / its length)
_CAPTURED_PROMPT = -0.4  # times relevance: most prompts ask about a fact, and do not state it
_THIS_BRANCH, _OTHER_BRANCH = 0.3, -0.5  # times relevance
NOT_A_MEMORY = -0.2  # so that a fact comes above a passage that merely has its words
_DRAWN = -0.25
# These only break near ties: together they are worth less than one rare word.
_IMPORTANCE = 0.08
_RECENCY = 0.06
_USE = 0.05

LEAST_SHOWN = 0.005
_ON_TIME, _NEAR_TIME = "time fits", "time is near"
_RIGHT_STEP, _OTHER_STEP = "the step asked for", "another step"


@dataclass(frozen=True)
class Ranked:
    row: int
    score: float
    why: list[str]
    similarity: float  # by meaning; by words if it is not readable
    lacking: list[str]  # the query's words that it does not account for
    readable: bool  # the embedder knows the language of both the query and the memory
    other_step: bool  # the query names one step of a list, and this is another
    turn: int | None = None  # of a passage: a key that all passages of its turn share


class Match(NamedTuple):
    """How well each candidate's own text fits the query."""

    rows: Rows
    by_term: Floats
    by_words: Floats  # the similarity that its words alone suggest
    similarity: Floats
    signals: dict[str, Floats]


def rank(
    view: View, query: Query, embedder: Embedder, count: int, also: Collection[int] = ()
) -> list[Ranked]:
    """Return the best `count` memories, and the rows in `also` whatever they score."""
    if not view.mask.any():
        return []
    bm25, asked_for = view.search_words(query.words), np.fromiter(also, np.intp)
    rows = union([gather(view, query, bm25, count), asked_for])
    if not len(rows):
        return []
    found, context = match(view, query, embedder, bm25, rows), Context(view, rows)
    similarity = found.similarity
    signals = {
        **found.signals,
        "conversation around it": _from_context(context, similarity, found.by_term),
        **_conversation(view, query, context, rows, bm25.typical_length),
        **period(view, query, rows),
        **_priors(view, query, rows),
    }
    if view.has_sources:
        is_drawn = (view.values("drawn_from", rows) != 0) & view.values("provisional", rows)
        signals["drawn from a conversation"] = _DRAWN * is_drawn
    signals["a captured prompt"] = _captured(view, rows, similarity + signals["words"])
    signals |= _branches(view, rows, similarity + signals["words"])
    if query.asks_latest:
        signals["latest of its sort"] = _latest(view, rows, similarity + signals["words"])
    signals |= _step(view, query, rows, similarity + signals["words"])
    scores = np.sum(list(signals.values()), axis=0)
    places = {*top(scores, count).tolist(), *np.searchsorted(rows, asked_for).tolist()}
    return described(view, query, embedder, found, signals, places)


def match(view: View, query: Query, embedder: Embedder, bm25: Bm25, rows: Rows) -> Match:
    by_term = bm25.scores(rows)
    similarity = embedder.similarity(view.cosines(query.vector, rows))
    # Words stand in for meaning in a script that the embedder lacks, or until it makes a vector.
    known_script = query.readable or embedder.literacy.knows_the_script(query.text)
    waiting = np.isnan(similarity) | (not known_script)
    lengths = np.array([len(term) for term in query.words], np.float32)  # short words tell least
    shares = np.minimum(lengths @ by_term / (lengths @ bm25.shares or 1), 1)
    by_words = (_WORDS_AS_MEANING * shares).astype(np.float32)
    similarity[waiting] = by_words[waiting]
    why_not = "until it is embedded again" if known_script else "as the model cannot read them"
    signals = {
        "words": _WORDS * by_term.sum(axis=0),
        f"words, {why_not}": similarity * waiting,
        "meaning": similarity * ~waiting,
    }
    return Match(rows, by_term, by_words, similarity, signals)


def described(
    view: View,
    query: Query,
    embedder: Embedder,
    found: Match,
    signals: dict[str, Floats],
    places: Iterable[int],
) -> list[Ranked]:
    """Return the candidates in these places, best first, each with its reasons."""
    rows, by_term, by_words, similarity, _ = found
    scores, texts = np.sum(list(signals.values()), axis=0), view.values("text", rows)
    words, ranked = np.array(list(query.words.values()), object), []
    for place in sorted(places, key=lambda place: (-scores[place], -place)):
        own, held = {name: float(v[place]) for name, v in signals.items()}, by_term[:, place] > 0
        on_time = query.period.words.lower() if query.period and own[_ON_TIME] else ""
        lacking = [word for word in dict.fromkeys(words[~held]) if word not in on_time]
        if own.get(_RIGHT_STEP):
            lacking = [word for word in lacking if word != "step"]
        why = _why(own, dict.fromkeys(words[held]), query)
        row, text = int(rows[place]), texts[place]
        readable = query.readable and _is_readable(view, embedder, query, row, text)
        closeness = float(
            similarity[place] if readable else max(by_words[place], _overlap(query, text))
        )
        other_step = bool(own.get(_OTHER_STEP))
        ranked.append(
            Ranked(row, float(scores[place]), why, closeness, lacking, readable, other_step)
        )
    return ranked


def _is_readable(view: View, embedder: Embedder, query: Query, row: int, text: str) -> bool:
    """Return whether the embedder can read the window of the text that is closest to the query."""
    closest = view.best_window(query.vector, row)
    return embedder.reads_as(window(text, closest.number), closest.vector)


def _overlap(query: Query, text: str) -> float:
    return max(overlap(query.words, dict(terms(part))) for part in windows(text))


def _from_context(context: Context, similarity: Floats, by_term: Floats) -> Floats:
    """Return what the conversation around a memory adds to its own meaning and words.

    An answer often shares nothing with the query, while the turn that prompted it does.
    """
    usual = float(np.sort(similarity)[len(similarity) // 4])
    own_share = 1 - _MEANING_FROM_SESSION - sum(_MEANING_FROM_TURN.values())
    best_turn = context.best_in_session(similarity)
    in_context = own_share * similarity + _MEANING_FROM_SESSION * best_turn
    for steps, weight in _MEANING_FROM_TURN.items():
        in_context += weight * context.beside(similarity, steps, usual)
    nearby = by_term
    for steps, worth in _WORDS_FROM_TURN.items():
        nearby = np.maximum(nearby, worth * context.beside(by_term, steps, 0))
    own_words = _WORDS * by_term.sum(axis=0)
    in_session = context.best_in_session(by_term)
    spread = (1 - _WORDS_FROM_SESSION) * nearby + _WORDS_FROM_SESSION * in_session
    added: Floats = in_context - similarity + _WORDS * spread.sum(axis=0) - own_words
    return added


def _conversation(
    view: View, query: Query, context: Context, rows: Rows, typical_length: float
) -> dict[str, Floats]:
    brevity = np.log((typical_length + 1) / (view.lengths(rows) + 1)).clip(0)
    signals = {"brief turn": _BRIEF_TURN * brevity * context.is_turn}
    if query.speakers:
        named = sum(view.term_counts(speaker_term(name), rows) for name in query.speakers)
        spoken = view.term_counts(ANY_SPEAKER, rows)
        signals["someone else said it"] = _OTHER_SPEAKER * (spoken > named) * context.is_turn
    if query.asks_when:
        undated = view.values("event_start", rows) == view.values("event_end", rows)
        signals["names no time"] = _UNDATED_TURN * undated * context.is_turn
    return signals


def period(view: View, query: Query, rows: Rows) -> dict[str, Floats]:
    """Return a bonus for being in or near the period. It is no filter: people misremember dates."""
    if query.period is None:
        return {}
    start, end = query.period.start, query.period.end
    happened = (view.values("event_end", rows) >= start) & (view.values("event_start", rows) <= end)
    said = view.values("at", rows)
    days_off = np.maximum(start - said, said - end).clip(0) / DAY
    inside = happened | (days_off == 0)
    near = ~inside * 0.7 * np.exp(-days_off / _PERIOD_FADE_DAYS)
    loosely = view.values("event_start", rows) > query.period.core_end
    return {_ON_TIME: _PERIOD * inside * np.where(loosely, 0.7, 1), _NEAR_TIME: _PERIOD * near}


def _captured(view: View, rows: Rows, relevance: Floats) -> Floats:
    unconfirmed = view.has_label("source", PROMPT_SOURCE, rows) & view.values("provisional", rows)
    is_stated = view.has_label("kind", "decision", rows) | view.has_label(
        "kind", "preference", rows
    )
    discount: Floats = _CAPTURED_PROMPT * relevance.clip(0) * (unconfirmed & ~is_stated)
    return discount


def _branches(view: View, rows: Rows, relevance: Floats) -> dict[str, Floats]:
    if not (on_a_branch := view.values("branch", rows) != 0).any():
        return {}
    is_open = np.isnan(view.values("dropped_at", rows))
    here = view.has_label("branch", view.scope.branch or "", rows) & is_open
    size = relevance.clip(0)
    return {
        "this branch": _THIS_BRANCH * size * here,
        "another branch": _OTHER_BRANCH * size * (on_a_branch & ~here),
    }


def _latest(view: View, rows: Rows, relevance: Floats) -> Floats:
    """Return a bonus for the relevant candidates, which is largest for the most recent."""
    relevant = relevance >= relevance.max() - abs(relevance.max()) * 0.4
    when = view.values("event_start", rows)
    later = np.count_nonzero(relevant) - np.searchsorted(np.sort(when[relevant]), when, "right")
    bonus: Floats = _PERIOD * relevant / (1 + 2 * later)
    return bonus


def _step(view: View, query: Query, rows: Rows, relevance: Floats) -> dict[str, Floats]:
    if query.step is None and not query.beside:
        return {}
    texts, size = view.values("text", rows).tolist(), _STEP * relevance.clip(0.2)
    if query.step is not None:
        fits = np.array(lists.fitting(query.step, texts, query.words.keys()))
    elif relevance.max() >= _NAMES_A_STEP:
        fits = np.array(lists.beside(int(relevance.argmax()), query.beside, texts))
        # The step that follows shares no word with the query, so it takes the named step's place.
        size = 2 * _STEP * relevance.max() + (relevance.max() - relevance) * (fits > 0)
    else:
        return {}
    return {_RIGHT_STEP: size * (fits > 0), _OTHER_STEP: -size * (fits < 0)}


def _priors(view: View, query: Query, rows: Rows) -> dict[str, Floats]:
    """Return the signals that do not depend on the query's words: importance, age and use."""
    importance, uses = view.values("importance", rows), view.values("uses", rows)
    age_days = (query.now - view.values("at", rows)).clip(0) / DAY
    half_life_days = 15 * 24**importance  # two weeks for trivia, a year for what matters most
    return {
        "importance": _IMPORTANCE * (importance - 0.5),
        "recent": _RECENCY / (1 + age_days / half_life_days),
        "used before": _USE * uses / (uses + 2),
    }


def _why(signals: dict[str, float], words: Iterable[str], query: Query) -> list[str]:
    """Describe the signals, largest first. Their numbers add up to the score."""
    when = query.period.words if query.period else ""
    details = {
        "words": f" ({', '.join(words)})",
        _ON_TIME: f" ({when})",
        _NEAR_TIME: f" ({when})",
    }
    return [
        f"{name}{details.get(name, '')} {value:+.2f}"
        for name, value in sorted(signals.items(), key=lambda signal: -signal[1])
        if abs(value) >= LEAST_SHOWN
    ] or ["nothing closer was found +0.00"]
