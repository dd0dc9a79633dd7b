"""No text makes a pattern backtrack without end. The texts repeat the patterns' own words."""

import random
import re
import signal
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest

import yantrik
from tests.faults.effort import SEED, times
from yantrik import dates
from yantrik.hooks.gist import gist
from yantrik.memory.model.records import MAX_TEXT_BYTES
from yantrik.memory.text import differences
from yantrik.memory.text.fingerprints import fingerprint
from yantrik.memory.text.labels.classes import classify
from yantrik.memory.text.statements import statements
from yantrik.memory.text.worth import weigh
from yantrik.redaction import redact, strip_controls
from yantrik.shell.turn_markers import strip_turn_markers

# Of CPU, so a busy machine does not use it up. One pass over the text takes under a tenth of it.
BUDGET_SECONDS = 4
NOW = datetime(2024, 3, 10, tzinfo=UTC)
SIGNS = [*" \n\t\"'`=:;,.-_/\\@#$%&*+<>()[]{}|!?a0A", "\x1b[", "://", ": ", ". ", "--", "1.", "é"]
READERS = {
    "redaction/*.py": lambda text, _: redact(strip_controls(text)),
    "dates/*.py": lambda text, _: [
        read(text, NOW) for read in (dates.event_span, dates.find_dates, dates.query_span)
    ],
    "hooks/gist.py": lambda text, _: gist(text, failed=True),
    "memory/text/fingerprints.py": lambda text, _: fingerprint(text),
    "memory/text/*.py": lambda text, reader: (weigh(reader, text), statements(text)),
    "memory/conflicts/*.py": lambda text, _: [
        compare(text, f"{text}1") for compare in (differences.describe, differences.in_one_value)
    ],
    "memory/text/labels/*.py": lambda text, reader: classify(reader, text),
    "shell/turn_markers.py": lambda text, _: strip_turn_markers(text),
}


class BlewUp(BaseException):
    pass


@contextmanager
def budget(seconds):
    def stop(*_):
        raise BlewUp

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def words_in(files):
    sources = (file.read_text() for file in sorted(Path(yantrik.__file__).parent.glob(files)))
    patterns = (found[2] for text in sources for found in re.finditer(r"\brf?(\"+|')(.+?)\1", text))
    return sorted({word for one in patterns for word in re.findall(r"(?<!\\)[\w-]{2,}", one)})


@pytest.mark.parametrize("files", READERS)
def test_the_longest_text_is_read_whatever_it_repeats(files, reader):
    chance, words, blown = random.Random(SEED), words_in(files), []
    assert words, f"{files} names no source with a pattern"

    def some(least, most):
        pools = chance.choices((words, SIGNS, SIGNS), k=chance.randint(least, most))
        return "".join(map(chance.choice, pools))

    for _ in range(times(8, 1000)):
        start, unit, end = some(0, 3), some(1, 3), some(0, 2)
        try:
            with budget(BUDGET_SECONDS):
                READERS[files](start + unit * (MAX_TEXT_BYTES // len(unit)) + end, reader)
        except BlewUp:
            blown.append((start, unit, end))
    assert blown == []


def test_the_budget_stops_a_pattern_that_does_blow_up():
    with pytest.raises(BlewUp), budget(0.05):
        re.match(r"(a+)+$", "a" * 60 + "!")
