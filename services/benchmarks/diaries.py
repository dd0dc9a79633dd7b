"""Conflicts and answers, through the service, in stores of a few hundred notes.

A diary has a line for each note, oldest first, and then a line for each question:

97 | 2025-11-20 | h | 12,40 | a note      its number, day, class, and the notes it makes untrue
? now | 97 | a question                   now, before or none, and the notes that answer it
"""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks import service
from benchmarks.report import Row
from yantrik.surface.client import Client
from yantrik.surface.wire import Json


class Note(NamedTuple):
    day: str
    classes: str
    changes: set[str]
    text: str


class Question(NamedTuple):
    kind: str
    answers: set[str]
    text: str


class Asked(NamedTuple):
    question: Question
    hits: list[Json]
    ms: float

    @property
    def is_right(self) -> bool:
        return bool(self.hits) and self.hits[0]["ref"] in self.question.answers

    @property
    def is_confident(self) -> bool:
        return bool(self.hits and self.hits[0]["confident"])


@dataclass(frozen=True)
class Diary:
    notes: dict[str, Note]
    questions: list[Question]

    def clash(self, older: str, newer: str) -> bool:
        """A note also clashes with whatever the notes that it changes had changed."""
        changed = self.notes[newer].changes
        return older in changed or any(self.clash(older, one) for one in changed)


def read(path: Path) -> Diary:
    diary = Diary({}, [])
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("? "):
            kind, answers, text = line[2:].split(" | ", 2)
            diary.questions.append(Question(kind, _numbers(answers), text))
        elif line[:1].isdigit():
            number, day, classes, changes, text = line.split(" | ", 4)
            diary.notes[number] = Note(day, classes, _numbers(changes), text)
    return diary


@contextmanager
def stored(diary: Diary, /, **settings: str) -> Iterator[Client]:
    """Remember the notes one by one, letting each be checked before the next."""
    with tempfile.TemporaryDirectory() as home, service.running(Path(home), **settings) as ours:
        for number, note in diary.notes.items():
            ours.client.act("remember", text=note.text, ref=number, at=note.day, force=True)
            ours.client.act("conflicts", limit=1)
        yield ours.client


def ask(client: Client, questions: list[Question], top_k: int = 3) -> Iterator[Asked]:
    for question in questions:
        began = time.perf_counter()
        hits = client.act("answer", query=question.text, top_k=top_k)["hits"]
        yield Asked(question, hits, (time.perf_counter() - began) * 1000)


def measure(diaries: list[Diary]) -> list[Row]:
    caught, real, asked = list[bool](), list[bool](), list[Asked]()
    for diary in diaries:
        with stored(diary) as client:
            sides = (one["memories"] for one in client.act("conflicts", limit=10_000)["conflicts"])
            raised = [(pair["a"]["ref"], pair["b"]["ref"]) for pair in sides]
            asked += ask(client, diary.questions)
        real += [diary.clash(*pair) for pair in raised]
        noticed = {newer for older, newer in raised if diary.clash(older, newer)}
        caught += [number in noticed for number, note in diary.notes.items() if note.changes]
    return [
        Row.share("Changed facts that are caught", caught, at_least=85),
        Row.share("Conflicts raised that are real", real, at_least=85),
        *answers(asked),
    ]


def pairs(path: Path) -> list[Row]:
    """Pairs of facts as JSON lines with a, b and clash. Each pair has a namespace to itself."""
    cases = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as ours:
        for number, case in enumerate(cases):
            ours.load([{"text": case[side], "namespace": str(number)} for side in "ab"])
        found = ours.client.act("conflicts")["conflicts"]
    flagged = {int(conflict["memories"]["a"]["namespace"]) for conflict in found}
    return [
        Row.share(title, [n in flagged for n, case in enumerate(cases) if case["clash"] is clash])
        for title, clash in (("Clashes caught", True), ("Harmless pairs flagged", False))
    ]


def answers(asked: list[Asked]) -> list[Row]:
    answerable = [one for one in asked if one.question.answers]
    earlier = [one.is_right for one in asked if one.question.kind == "before"]
    return [
        Row.share(
            "Confident answers that are right",
            [one.is_right for one in asked if one.is_confident],
            at_least=92,
        ),
        Row.share(
            "Unanswerable, yet answered confidently",
            [one.is_confident for one in asked if not one.question.answers],
            at_most=6,
        ),
        Row.share(
            "Answerable, right and confident",
            [one.is_right and one.is_confident for one in answerable],
            at_least=70,
        ),
        Row.share("Answerable, with the right note first", [one.is_right for one in answerable]),
        *([Row.share("The same, for questions about before", earlier)] if earlier else []),
        Row("`ask` p50", sorted(one.ms for one in asked)[len(asked) // 2], "ms"),
    ]


def _numbers(listed: str) -> set[str]:
    return {number.strip() for number in listed.split(",")} - {"-"}
