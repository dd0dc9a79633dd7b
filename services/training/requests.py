"""Fitting the models that sort a message to the companion, and find its subject.

A line of data is `intent|message`, with the subject in «guillemets» if there is one.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from training import screen
from training.sentences import Sentence
from training.vectors import Vectors
from yantrik.memory.text.labels import intents, spans

# CLINC150's other requests are questions, orders or small talk, but it does not say which.
OF_CLINC = {
    "reminder_update": ("remind",),
    "reminder": ("reminders", "ask", "list"),
    "alarm": ("remind", "reminders"),
    "timer": ("remind",),
    "todo_list": ("reminders", "ask", "command"),
    "todo_list_update": ("remind", "command", "cancel"),
    "calendar": ("reminders", "ask", "command"),
    "calendar_update": ("remind", "command", "cancel"),
    "change_user_name": ("keep", "state", "command"),
    "cancel": ("chat", "command", "cancel"),
    **dict.fromkeys(("greeting", "goodbye", "thank_you", "yes", "no", "maybe"), ("chat",)),
}
ANY_REQUEST = ("ask", "command", "chat")
_NOTES, _QUESTIONS = 4000, 1500
_WRITTEN_WEIGHT, _BORROWED_WEIGHT = 2.0, 0.4
_SPAN_PENALTY = 0.3


class Labelled(NamedTuple):
    intent: str
    text: str
    subject: tuple[int, int] | None  # the numbers of its first word and of the one after its last


def read(path: Path) -> Iterator[Labelled]:
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        intent, marked = line.split("|", 1)
        words = spans.WORD.findall(marked)
        ends = [at + (mark == "»") for mark in "«»" for at, w in enumerate(words) if mark in w]
        text = marked.replace("«", "").replace("»", "")
        yield Labelled(intent, text, (ends[0], ends[1]) if ends else None)


def train(folder: Path, clinc: Path, sentences: list[Sentence], embed: Vectors) -> None:
    written = [one for path in sorted(folder.glob("*.txt")) for one in read(path)]
    _train_spans([one for one in written if _teaches_a_span(one)])
    rows = [(one.text, (one.intent,), _WRITTEN_WEIGHT) for one in written]
    rows += [(text, possible, _BORROWED_WEIGHT) for text, possible in _borrowed(clinc, sentences)]
    possible = np.array([[name in names for name in intents.INTENTS] for _, names, _ in rows])
    is_certain = possible.sum(axis=1, keepdims=True) == 1
    weights = (is_certain | ~possible) * np.array([[weight] for *_, weight in rows], np.float32)
    texts = [text for text, *_ in rows]
    screen.train_another(intents.WEIGHTS, texts, possible & is_certain, weights, embed)


def _borrowed(clinc: Path, sentences: list[Sentence]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield texts of other sets, each with the intents that it may have."""
    for text, intent in json.loads(clinc.read_bytes())["train"]:
        yield text, OF_CLINC.get(intent, ANY_REQUEST)
    for source, count, intent in (("notes", _NOTES, "state"), ("questions", _QUESTIONS, "ask")):
        texts = [one.text for one in sentences if one.source == source]
        yield from ((text, (intent,)) for text in Random(0).sample(texts, count))


def _teaches_a_span(one: Labelled) -> bool:
    return one.intent in spans.SOMETIMES or (one.intent in spans.ALWAYS and bool(one.subject))


def _train_spans(examples: list[Labelled]) -> None:
    """Make the right span likelier than all of a message's others."""
    rows, rights, firsts = list[list[int]](), list[int](), list[int]()
    for one in examples:
        starts, ends, nothing = spans.choices(spans.WORD.findall(one.text), one.intent)
        options: dict[object, list[int]] = {None: nothing} if one.intent in spans.SOMETIMES else {}
        options |= {(i, j): starts[i] + ends[j] for i in starts for j in ends if i < j}
        if one.subject in options:
            firsts.append(len(rows))
            rights.append(len(rows) + list(options).index(one.subject))
            rows += options.values()
    columns, bounds = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    inputs = sparse.csr_matrix((np.ones(len(columns)), columns, bounds), (len(rows), spans.BUCKETS))

    def loss(weights: Any) -> tuple[float, Any]:
        logs = np.concatenate(list(map(special.log_softmax, np.split(inputs @ weights, firsts[1:]))))
        errors = np.exp(logs)
        errors[rights] -= 1
        penalty = _SPAN_PENALTY * weights
        return penalty @ weights / 2 - logs[rights].sum(), inputs.T @ errors + penalty

    best = optimize.minimize(
        loss, np.zeros(spans.BUCKETS), jac=True, method="L-BFGS-B", options={"maxiter": 80}
    )
    np.savez_compressed(spans.WEIGHTS, weights=screen.rounded(best.x, 64))
