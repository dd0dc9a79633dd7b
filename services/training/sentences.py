"""Single texts with their labels, gathered from every set."""

import importlib.metadata
import json
import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from training import topics
from training.templates import Templates, lines
from yantrik.memory.text.labels import features
from yantrik.memory.text.labels.names import LABELS, PRIVATE_KINDS

FOREIGN = "languages"  # the set whose lines are "text == its English translation"

_MOST_TEXTS_A_LINE = 50
_README_LINES, _JOINED = 4000, 6000
_HEADINGS = ("Notes", "Home", "Misc", "Personal", "Family", "To do", "Work", "Things to remember")
_FRAMES = ("{}", "{}", "Ana: {}", "{} again", "about the {}", "Tom has {}", "started {} in May")
_CLASSES = frozenset({"health", "finance"})
_UNKNOWN_IN_TEMPLATES = {
    "technical": {"request"},
    "ordinary": {"request", *_CLASSES},
    "account": {"finance"},
    **{kind: set[str]() for kind in ("code", "identity", "password")},
}
_PRIVATE_INTENTS = ("pin_change", "international_visa")
_LASTING_INTENTS = ("reminder_update", "change_user_name")  # "remind me to ...", "call me Sam"


class Sentence(NamedTuple):
    text: str
    labels: frozenset[str]  # may include "private", for a text whose kind was not given
    unknown: frozenset[str]  # the labels that its set says nothing about
    source: str
    weight: float = 1
    english: str = ""  # its translation, if it is in another language


def gather(data: Path, clinc: Path) -> list[Sentence]:
    written = list(_written(data / "sentences"))
    fillers = [
        one.text for one in written if one.source == "classes" and one.labels == {"ordinary"}
    ]
    found = [
        *_descriptions(),
        *_requests(clinc),
        *_of_pairs(data / "pairs"),
        *_of_topics(data / "topics"),
        *_of_terms(data / "terms.txt"),
        *written,
    ]
    plain = [
        one.text for one in found if one.labels <= {"ordinary", "technical"} and one.text.isascii()
    ]
    found += [_sentence(_fragment(text), "", "fragments", "request") for text in plain[::12]]
    # Of two sets that have the same text, the later wins.
    templated = list(_of_templates(data / "private", fillers))
    every = [*found, *templated, *_joined([*written, *templated[::6]])]
    return list({one.text: one for one in every}.values())


def _sentence(text: str, heading: str, source: str, *unknown: str, weight: float = 1) -> Sentence:
    labels = frozenset(filter(None, heading.split("+")))
    if strange := labels - {*LABELS, "ordinary", "technical", "private"}:
        raise ValueError(f"There is no label named {min(strange)}, as this text has: {text}")
    unknown += () if source == "questions" else ("earlier",)
    unknown += () if source in ("documents", "notes", "pairs") else ("dependent",)
    return Sentence(text, labels, frozenset(unknown), source, weight)


def _written(folder: Path) -> Iterator[Sentence]:
    for path in sorted(folder.glob("*.txt")):
        unknown = (*_CLASSES, *PRIVATE_KINDS) if path.stem == "filter" else ()
        for heading, line in lines(path):
            text, _, english = line.partition(" == ") if path.stem == FOREIGN else (line, "", "")
            lacking = ("request",) if heading == "dependent" else unknown
            yield _sentence(text, heading, path.stem, *lacking)._replace(english=english)


def _of_terms(path: Path) -> Iterator[Sentence]:
    """The written sentences cannot name every drug, illness and tax."""
    for heading, line in lines(path):
        for term in line.split("|"):
            for frame in Random(term).sample(_FRAMES, 2):
                yield _sentence(frame.format(term), heading, "terms", "request", weight=0.6)


def _of_topics(folder: Path) -> Iterator[Sentence]:
    for topic in (topic for person in topics.read(folder) for topic in person):
        for number, text in topic.notes.items():
            unknown: tuple[str, ...] = PRIVATE_KINDS if "private" in topic.classes[number] else ()
            unknown += ("dependent",) * (": " in text)  # it may be a line of a document
            yield _sentence(text, "+".join(topic.classes[number]), "notes", *unknown, weight=0.7)
        for question in topic.questions:
            heading = "request+earlier" if question.asks_earlier else "request"
            # "dentist name" is a fine query, but as a note it would not be a request.
            unknown = () if question.text.endswith("?") else ("request",)
            others = (*_CLASSES, *PRIVATE_KINDS, *unknown)
            yield _sentence(question.text, heading, "questions", *others, weight=0.4)


def _of_pairs(folder: Path) -> Iterator[Sentence]:
    for path in sorted(folder.glob("*.jsonl")):
        for pair in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            yield from (_sentence(pair[side], "", "pairs", *_CLASSES) for side in "ab")


def _requests(clinc: Path) -> Iterator[Sentence]:
    for text, intent in json.loads(clinc.read_bytes())["train"]:
        if intent not in _LASTING_INTENTS:
            unknown = PRIVATE_KINDS if intent in _PRIVATE_INTENTS else ()
            yield _sentence(text, "request", "clinc", *_CLASSES, *unknown, weight=0.5)


def _of_templates(folder: Path, fillers: list[str]) -> Iterator[Sentence]:
    templates = Templates(folder)
    for kind, line in templates.lines:
        random = Random(line)  # so that editing a line changes no other line's texts
        count = min(templates.variety(line), _MOST_TEXTS_A_LINE)
        unknown = _UNKNOWN_IN_TEMPLATES.get(kind, _CLASSES)
        for text in (templates.text(line, random) for _ in range(count)):
            in_words = kind == "code" and not features.has_value(features.read(text))
            heading, text = "password" if in_words else kind, _varied(text, fillers, random)
            # A line that makes many texts must not drown the lines that make one.
            yield _sentence(text, heading, "templates", *unknown, weight=2 * count**-0.3)


def _joined(sentences: list[Sentence]) -> Iterator[Sentence]:
    """Run two texts together, so that a sensitive clause counts whatever stands beside it."""
    random = Random(0)
    short = [
        s for s in sentences if len(s.text) < 70 and not s.english and "request" not in s.labels
    ]
    for one, other in (random.sample(short, 2) for _ in range(_JOINED)):
        text = random.choice([" ", ", ", " and ", " - ", " because "]).join([one.text, other.text])
        unknown = one.unknown | other.unknown | {"request", "dependent"}
        yield Sentence(text, one.labels | other.labels, unknown, "joined", 0.4)


def _varied(text: str, fillers: list[str], random: Random) -> str:
    """Sometimes add a typo, a heading or an unrelated remark."""
    chance, at = random.random(), random.randrange(len(text))
    if chance < 0.08 and text[at].isalpha():
        return text[:at] + text[at + 1 :]
    if 0.08 < chance < 0.16:
        return f"{random.choice(_HEADINGS)}: {text}"
    if 0.16 < chance < 0.26:
        both = random.sample([text, random.choice(fillers)], 2)
        return random.choice([". ", ", ", "\n"]).join(both)
    return text


def _fragment(text: str) -> str:
    """A few words in a row, so that a text is not private just for being terse."""
    random, words = Random(text), re.findall(r"[^\W\d]+", text) or ["so"]
    start = random.randrange(len(words))
    number = [str(random.randint(100, 999))] * (random.random() < 0.15)
    return " ".join(words[start : start + random.randint(2, 4)] + number)


def _descriptions() -> Iterator[Sentence]:
    """Real technical writing: the descriptions of the installed Python packages."""
    packages = (one for one in importlib.metadata.distributions() if one.name != "yantrik-os")
    pages = (str(package.metadata.json.get("description", "")) for package in packages)
    texts = sorted({text for page in pages for text in list(paragraphs(page))[:150]})
    for text in Random(0).sample(texts, min(len(texts), _README_LINES)):
        yield _sentence(text, "technical", "descriptions", "request", weight=0.6)


def paragraphs(page: str) -> Iterator[str]:
    parts = (" ".join(part.split()) for part in re.split(r"\n\s*\n|\n\s*[-*|] ", page))
    return (part for part in parts if 12 <= len(part) <= 400)
