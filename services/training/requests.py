"""The sorter's examples. A line of data is `intent|message`, with any subject in «guillemets»."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from training.sentences import Sentence
from yantrik.memory.text.labels.intents import ALWAYS_NAME, MAY_NAME

# CLINC150's other requests are questions, orders or small talk, but it does not say which.
OF_CLINC = {
    "reminder_update": ("remind",),
    "reminder": ("reminders", "ask", "list"),
    "alarm": ("remind", "reminders"),
    "timer": ("remind", "command"),
    "todo_list": ("reminders", "ask", "command"),
    "todo_list_update": ("remind", "command", "cancel"),
    "calendar": ("reminders", "ask", "command"),
    "calendar_update": ("remind", "command", "cancel"),
    "change_user_name": ("keep", "state", "command"),
    "user_name": ("ask", "list"),
    "cancel": ("chat", "command", "cancel"),
    **dict.fromkeys(("greeting", "goodbye", "thank_you", "yes", "no", "maybe"), ("chat",)),
    # These are often worded as a bare fact: "my card was stolen".
    **dict.fromkeys(
        ("damaged_card", "report_lost_card", "report_fraud", "travel_notification"),
        ("state", "ask", "command"),
    ),
}
_ANY_REQUEST = ("ask", "command", "chat")
_BORROWED = (("notes", 4500, "state"), ("questions", 1200, "ask"))
_CLINC_REQUESTS = 9000
_FILLINGS = 25
_SUBJECT = re.compile("«.*»")


class Example(NamedTuple):
    intents: tuple[str, ...]  # it has one of these
    marked: str
    knows_subject: bool = True

    @property
    def text(self) -> str:
        return self.marked.replace("«", "").replace("»", "")

    @property
    def subject(self) -> tuple[int, int]:
        """The numbers of its first and last word, from 1. Both are 0 if there is none."""
        words = list(enumerate(self.marked.split(), 1))
        first, last = (next((at for at, word in words if mark in word), 0) for mark in "«»")
        return first, last


def read(path: Path) -> Iterator[Example]:
    return map(_example, filter(None, path.read_text(encoding="utf-8").splitlines()))


def _example(line: str) -> Example:
    intent, marked = line.split("|", 1)
    return Example((intent,), marked, intent in MAY_NAME or (intent in ALWAYS_NAME and "«" in line))


def of_frames(path: Path) -> Iterator[Example]:
    """The plainest wordings, which writers who seek variety leave out.

    Above the line `=` are lists, as `name|word|word`. Below it are lines of data with `{name}`.
    """
    lists, frames = (part.splitlines() for part in path.read_text(encoding="utf-8").split("\n=\n"))
    words, random = {name: rest for name, *rest in (one.split("|") for one in lists)}, Random(0)
    for frame in frames * _FILLINGS:
        yield _example(
            frame.format_map({name: random.choice(some) for name, some in words.items()})
        )


def gather(written: list[Example], clinc: Path, sentences: list[Sentence]) -> list[Example]:
    random = Random(0)
    real = random.sample(json.loads(clinc.read_bytes())["train"], _CLINC_REQUESTS)
    borrowed = [Example(OF_CLINC.get(name, _ANY_REQUEST), text, False) for text, name in real]
    for source, count, intent in _BORROWED:
        texts = [one.text for one in sentences if one.source == source and "«" not in one.text]
        some = (Example((intent,), text, False) for text in random.sample(texts, count))
        borrowed += [_careless(one) if random.random() < 0.4 else one for one in some]
    varied = [*map(_careless, written), *_with_other_subjects(written, random)]
    return [one for one in dict.fromkeys([*written, *varied, *borrowed]) if one.text.strip()]


def _careless(one: Example) -> Example:
    return one._replace(marked=re.sub(r"[.,?!]+(?=»?(?: |$))", "", one.marked.lower()))


def _with_other_subjects(written: list[Example], random: Random) -> Iterator[Example]:
    """Give each request another's subject, so that its wording decides and not what it names."""
    subjects: dict[tuple[str, ...], list[str]] = {}
    for one in written:
        if (found := _SUBJECT.search(one.marked)) and len(found[0]) > len("«that»"):
            subjects.setdefault(one.intents, []).append(found[0])
    subjects["keep",] += [f"«{one.text}»" for one in written if one.intents == ("state",)]
    for one in written:
        if (found := _SUBJECT.search(one.marked)) and len(found[0]) > len("«that»"):
            other = random.choice(subjects[one.intents])
            yield one._replace(marked=one.marked.replace(found[0], other))
