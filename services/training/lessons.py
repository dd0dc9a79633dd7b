"""What the judge learns from: texts and pairs of texts, each with the right verdicts.

Most pairs that the service shows it are alike but harmless. So each note and question is also
paired with the most similar notes from the same person's other topics.
"""

import json
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from training import topics
from training.sentences import FOREIGN, Sentence
from training.topics import Person, Question, Topic
from yantrik.memory.text.labels.names import PRIVATE_KINDS
from yantrik.models.judge import ABOUT_ONE_TEXT, EARLIER, Task
from yantrik.models.tables import Floats

Embed = Callable[[list[str]], Floats]

# The share of each set's single texts that one pass takes. Sets not named here are taken whole.
_SHARES = {"notes": 0.25, "questions": 0.02, "clinc": 0.1, "templates": 0.13, "terms": 0.2}
_SHARES |= {"joined": 0}
_SHARES |= {"descriptions": 0.1, "fragments": 0.1, "pairs": 0.1, "sensitive": 0.6, "requests": 0.6}
_HARMLESS_IN_TOPIC, _HARMLESS_ELSEWHERE = 3, 3  # pairs for each topic
_UNRELATED = 2  # notes from other topics that each question is shown with
# The chances that a question is shown with an answer, a near miss, and an outdated answer.
_ANSWERS, _NEAR_MISSES, _OUTDATED = 0.85, 0.6, 0.03


class Lesson(NamedTuple):
    task: Task
    texts: tuple[str, ...]
    verdicts: dict[str, bool]


def one_pass(data: Path, sentences: list[Sentence], embed: Embed, random: Random) -> list[Lesson]:
    """Draw a fresh sample, so that two passes share only the scarcest examples."""
    found = [*_descriptions(sentences, random), *_given_pairs(data / "pairs")]
    for person in topics.read(data / "topics"):
        for topic in person:
            others = _other_notes(person, topic)
            found += _clashes(topic, others, embed, random)
            for question in topic.questions:
                found += _answers(topic, question, others, embed, random)
    return found


def _descriptions(sentences: list[Sentence], random: Random) -> Iterator[Lesson]:
    for one in sentences:
        if random.random() < _SHARES.get(one.source, 1) and one.source != FOREIGN:
            labels, unknown = _in_the_judges_terms(one.labels), _in_the_judges_terms(one.unknown)
            known = (name for name in ABOUT_ONE_TEXT if name in labels or name not in unknown)
            yield Lesson(Task.DESCRIBE, (one.text,), {name: name in labels for name in known})


def _in_the_judges_terms(labels: frozenset[str]) -> set[str]:
    names = dict.fromkeys(PRIVATE_KINDS, "private") | {"account": "finance"}
    return {names.get(label, label) for label in labels}


def _given_pairs(folder: Path) -> Iterator[Lesson]:
    for path in sorted(folder.glob("*.jsonl")):
        for pair in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            yield Lesson(Task.CLASH, (pair["a"], pair["b"]), {"clash": pair["clash"]})


def _other_notes(person: Person, topic: Topic) -> list[str]:
    return [text for other in person if other is not topic for text in other.notes.values()]


def _clashes(topic: Topic, others: list[str], embed: Embed, random: Random) -> Iterator[Lesson]:
    notes, pairs = topic.notes, list(combinations(topic.notes, 2))
    harmless = [pair for pair in pairs if topic.is_harmless(*pair)]
    likeness = np.array([np.dot(*embed([notes[a], notes[b]])) for a, b in harmless])
    chosen = [harmless[at] for at in _likeliest(likeness, _HARMLESS_IN_TOPIC, random)]
    for pair in (*(pair for pair in pairs if topic.clash(*pair)), *chosen):
        texts = notes[pair[0]], notes[pair[1]]
        yield Lesson(Task.CLASH, _varied(texts, random), {"clash": topic.clash(*pair)})
    # A note that announces a change is the likeliest to be taken for a clash with anything.
    changes = [newer for _, newer in sorted(topic.clashes)]
    for number in random.choices([*notes, *changes * 3], k=_HARMLESS_ELSEWHERE if others else 0):
        (at,) = _likeliest(embed(others) @ embed([notes[number]])[0], 1, random)
        yield Lesson(Task.CLASH, _varied((others[at], notes[number]), random), {"clash": False})


def _answers(
    topic: Topic, question: Question, others: list[str], embed: Embed, random: Random
) -> Iterator[Lesson]:
    def lesson(text: str, answers: bool) -> Lesson:
        asked = question.text.rstrip("?") + random.choice(["?", "?", ""])
        return Lesson(Task.ANSWER, (text, asked), {"answers": answers})

    def shown(number: int) -> str:
        is_marked = question.asks_earlier and topic.is_replaced(number)
        return EARLIER * is_marked + topic.notes[number]

    vector, right = embed([question.text])[0], sorted(question.answers)
    if right and random.random() < _ANSWERS:
        yield lesson(shown(random.choice(right)), True)
    if right and not question.asks_earlier and random.random() < _OUTDATED:
        yield lesson(EARLIER + topic.notes[right[0]], False)
    if changes := [newer for _, newer in sorted(topic.clashes) if newer in right]:
        yield lesson(shown(random.choice(changes)), True)  # these are the hardest, and matter most
    wrong = [number for number in topic.notes if number not in right]
    if wrong and (not right or random.random() < _NEAR_MISSES):
        (at,) = _likeliest(embed([topic.notes[number] for number in wrong]) @ vector, 1, random)
        yield lesson(shown(wrong[at]), False)
    for at in _likeliest(embed(others) @ vector, _UNRELATED, random) if others else ():
        yield lesson(EARLIER * question.asks_earlier + others[at], False)


def _likeliest(likeness: Floats, count: int, random: Random) -> list[int]:
    """Return the places of the highest values, with enough noise that passes differ."""
    noisy = [value + random.gauss(0, 0.08) for value in likeness.tolist()]
    return sorted(range(len(noisy)), key=lambda at: -noisy[at])[:count]


def _varied(texts: tuple[str, str], random: Random) -> tuple[str, ...]:
    """Sometimes add or drop a full stop, so that two notes need not be in one style."""
    return tuple(
        (text[:-1] if text.endswith(".") else f"{text}.") if random.random() < 0.1 else text
        for text in texts
    )
