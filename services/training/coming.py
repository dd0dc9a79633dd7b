"""Fitting the model that tells what a dated note announces.

In the data, each line is under the name of its kind, or under [other]. `@` is the date that is
judged, and `#` is another. A line with no `@` has a stand-in from dates/commitments.py, or an
amount of time. The lines under [called_off] and [aside] are endings, which are added to the others.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import numpy as np

from training import screen
from training.sentences import Sentence
from training.templates import lines
from training.vectors import Vectors
from yantrik.dates.commitments import (
    A_CLOCK,
    A_DATE,
    A_MONTH,
    A_NEAR_DAY,
    A_PAST_DATE,
    A_WEEKDAY,
    find_dates,
)
from yantrik.memory.watch import coming

_ENDINGS = ("called_off", "aside")
_FACTS, _ADDED_WEIGHT = 1000, 0.2
_WITH_A_DATE = ("{date}: {fact}", "{fact} ({date})", "{fact}, {date}", "{fact}, as of {date}")
_SAID_AT = datetime(2024, 1, 3, tzinfo=UTC)


def train(folder: Path, sentences: list[Sentence], embed: Vectors) -> None:
    """Real people's requests that name a time, from CLINC150, are added as announcing nothing."""
    rows = [row for path in sorted(folder.glob("*.txt")) for row in lines(path)]
    written = list(dict.fromkeys(_varied(rows, Random(0))))
    requests = [("other", t) for one in sentences if one.source == "clinc" for t in _read(one.text)]
    kinds, texts = zip(*written, *requests, *_dated_facts(sentences, Random(0)), strict=True)
    targets = np.array([[kind != "other", *(kind == k for k in coming.KINDS)] for kind in kinds])
    weights = np.ones(targets.shape, np.float32)
    weights[len(written) :] = _ADDED_WEIGHT
    weights[~targets[:, 0], 1:] *= 0.1  # the kind matters only of what is to come
    screen.train_another(coming.WEIGHTS, list(texts), targets, weights, embed)


def _varied(rows: list[tuple[str, str]], chance: Random) -> Iterator[tuple[str, str]]:
    called_off, asides = ([text for kind, text in rows if kind == name] for name in _ENDINGS)
    for kind, line in (row for row in rows if row[0] not in _ENDINGS):
        forms = [form.replace("#", coming.ANOTHER_DATE) for form in _forms(kind, line, chance)]
        yield from ((kind, form + chance.choice(("", "."))) for form in forms)
        yield kind, _joined(chance.choice(forms), chance.choice(asides), chance)
        if kind != "other" and chance.random() < 0.5:
            ending = chance.choice(called_off)
            yield "other", _joined(chance.choice(forms), ending, chance)


def _forms(kind: str, line: str, chance: Random) -> Iterator[str]:
    yield line.replace("@", A_DATE)
    yield line.replace("on @", "@").replace("@", A_DATE)
    if kind in ("other", "yearly"):
        yield line.replace("@", A_PAST_DATE)
    if kind in ("document", "renewal", "other") and chance.random() < 0.6:
        yield line.replace("on @", "in @").replace("@", A_MONTH)
    if kind in ("due", "appointment", "other"):
        day = chance.choice((A_WEEKDAY, A_DATE, A_WEEKDAY if kind == "other" else A_NEAR_DAY))
        may_be_a_habit = day == A_WEEKDAY and len(line.split()) < 4 and "on @" not in line
        if kind == "other" or not may_be_a_habit:  # "yoga Friday"
            day = chance.choice((day, f"{day} {A_CLOCK}"))
            yield line.replace("@", day).replace(f"on {A_NEAR_DAY}", A_NEAR_DAY)


def _dated_facts(sentences: list[Sentence], chance: Random) -> Iterator[tuple[str, str]]:
    """Give a past date to the screen's notes that have none, which makes no birthday of them."""
    facts = [
        s.text for s in sentences if s.source == "classes" and not find_dates(s.text, _SAID_AT)
    ]
    for fact in chance.sample(facts, _FACTS):
        yield "other", chance.choice(_WITH_A_DATE).format(date=A_PAST_DATE, fact=fact.rstrip("."))


def _joined(text: str, ending: str, chance: Random) -> str:
    return text + chance.choice((", {}", " - {}", " ({})", ". {}.")).format(ending)


def _read(text: str) -> Iterator[str]:
    dates = find_dates(text, _SAID_AT)
    return (dated.stand_in.join(coming.context(text, dated, dates)) for dated in dates)
