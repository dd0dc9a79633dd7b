"""Fitting the confidence of `ask`, by asking the validation sets through the service."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sklearn.linear_model import LogisticRegression

from benchmarks import diaries
from yantrik.memory.search.confidence import JUDGE, RERANKER, WEIGHTS

_SETS = ("*.diary.txt", "*.questions.txt", "*.languages.txt")
_HITS = 3
# Log odds taken off where no judge reads the hit, since near misses then look like answers.
_CAUTION = 0.6


class Case(NamedTuple):
    evidence: dict[str, float]
    answers: bool


def train(validation: Path) -> None:
    paths = [path for pattern in _SETS for path in sorted(validation.glob(pattern))]
    fit([case for path in paths for case in _cases(diaries.read(path))])


def fit(cases: list[Case]) -> None:
    english = [case for case in cases if JUDGE in case.evidence]
    foreign = [case for case in cases if JUDGE not in case.evidence]
    fits = [_fit(some, left) for some in (english, foreign) for left in (None, RERANKER)]
    WEIGHTS.write_text(json.dumps(fits, indent=2) + "\n")


def _cases(diary: diaries.Diary) -> Iterator[Case]:
    """Outdated notes are left out: they do answer, and it is their age that puts them behind."""
    outdated = {number for note in diary.notes.values() for number in note.changes}
    with diaries.stored(diary) as client:
        for question, hits, _ in diaries.ask(client, diary.questions, _HITS):
            for hit in hits if question.kind != "before" else ():
                answers = hit["ref"] in question.answers
                if RERANKER in hit["evidence"] and (answers or hit["ref"] not in outdated):
                    yield Case(hit["evidence"], answers)


def _fit(cases: list[Case], left_out: str | None) -> dict[str, float]:
    names = [name for name in cases[0].evidence if name != left_out]
    inputs = [[case.evidence[name] for name in names] for case in cases]
    model = LogisticRegression(C=5, max_iter=1000).fit(inputs, [case.answers for case in cases])
    weights = {
        "constant": model.intercept_[0] - _CAUTION * (JUDGE not in names),
        **dict(zip(names, model.coef_[0], strict=True)),
    }
    return {name: round(float(weight), 3) for name, weight in weights.items()}
