"""The journal: how many errors each program logs, and when one-shot services finish.

It is read from its end, and only so far, so a flood costs no more than a busy minute.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Generator
from contextlib import closing
from itertools import islice, takewhile
from typing import Any

from yantrik.brain.core.records import MINUTE, Kind, Now, Pulse, subject
from yantrik.brain.redaction import short_line
from yantrik.brain.sources import AbsentError

Entry = dict[str, Any]

_MAX_ENTRIES = 1000
_MAX_PROGRAMS = 20
_NAME_CHARACTERS = 100
_LINES = 5
_ERRORS = [f"PRIORITY={level}" for level in range(4)]
_RESTARTING = ["MESSAGE_ID=5eb03494b6584870a536b337290809b3", "_PID=1"]
_JOB_DONE = ["MESSAGE_ID=39f53479d3a045ac8e11786248231fbf", "JOB_RESULT=done", "_PID=1"]


class Journal:
    """Reads what is new, and not before `since` on the wall clock.

    The first reading only finds the journal's end: what a boot logs is no news.
    """

    def __init__(self) -> None:
        self._ends: dict[str, str | None] = {}
        self._recent: list[tuple[float, Counter[str]]] = []  # each reading's time and errors

    def read(self, now: Now, since: float) -> list[Pulse]:
        # What systemd says of a unit is told as that unit's failure.
        errors = (e for e in self._new("errors", _ERRORS, since) if e.get("_PID") != 1)
        rates = [
            Pulse(subject("journal", _named(name), "errors", Kind.ERRORS), rate)
            for name, rate in self._rates(Counter(map(_program, errors)), now.at)
        ]
        finished = filter(_may_be_regular, reversed(self._new("jobs", _JOB_DONE, since)))
        return rates + [_run(entry, now) for entry in finished]

    def _rates(self, counts: Counter[str], at: float) -> list[tuple[str, float]]:
        """Return errors a minute, over at least a minute however close the ticks are."""
        older = [reading for reading in self._recent if reading[0] <= at - MINUTE]
        self._recent = [*older[-1:], *self._recent[len(older) :], (at, counts)]
        minutes = max((at - self._recent[0][0]) / MINUTE, 1)
        total = sum((some for _, some in self._recent[1:]), Counter[str]())
        return [(name, count / minutes) for name, count in total.most_common(_MAX_PROGRAMS)]

    def _new(self, which: str, matches: list[str], since: float) -> list[Entry]:
        most, end = _MAX_ENTRIES if which in self._ends else 0, self._ends.get(which)
        with closing(_newest_first(matches)) as entries:
            new = list(islice(takewhile(lambda e: e["__CURSOR"] != end, entries), most or 1))
        self._ends[which] = new[0]["__CURSOR"] if new else end
        return _after(since, new[:most])


def restarts(since: float) -> dict[str, list[float]]:
    """Return when systemd restarted each unit by itself, newest first."""
    times = defaultdict(list)
    with closing(_newest_first(_RESTARTING)) as entries:
        for entry in takewhile(lambda e: _time(e) >= since, islice(entries, _MAX_ENTRIES)):
            times[_text(entry.get("UNIT"))].append(_time(entry))
    return times


def last_errors(program: str, since: float) -> list[str]:
    field = "_SYSTEMD_UNIT" if program.endswith(".service") else "SYSLOG_IDENTIFIER"
    return _last_lines([f"{field}={program}", *_ERRORS], since)


def last_words(unit: str, since: float) -> list[str]:
    """Return a unit's last lines. For one with no process, return what systemd said of it."""
    own = _last_lines([f"_SYSTEMD_UNIT={unit}"], since)
    return own or _last_lines([f"UNIT={unit}", "_PID=1", *_ERRORS], since)


def _last_lines(matches: list[str], since: float) -> list[str]:
    """Return the last few matching lines, all from the latest run."""
    with closing(_newest_first(matches)) as entries:
        last = _after(since, list(islice(entries, _LINES)))
    run = last and last[0].get("_SYSTEMD_INVOCATION_ID")
    lines = (_text(e.get("MESSAGE")) for e in last if e.get("_SYSTEMD_INVOCATION_ID") == run)
    return [line for line in dict.fromkeys(map(short_line, lines)) if line][::-1]


def _time(entry: Entry) -> float:
    return float(entry["__REALTIME_TIMESTAMP"].timestamp())


def _after(since: float, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if _time(entry) >= since]


def _newest_first(matches: list[str]) -> Generator[Entry, None, None]:
    try:
        from systemd.journal import Reader
    except ImportError:
        raise AbsentError("systemd-python is not installed; it is the `journal` extra") from None
    # Opened afresh each time, which follows rotation and leaves no file mapped.
    with Reader() as reader:
        reader.seek_tail()
        if not reader.get_previous():
            raise AbsentError("there is no journal that this account may read")
        reader.add_match(*matches)
        reader.seek_tail()
        yield from iter(reader.get_previous, {})


def _program(entry: Entry) -> str:
    unit = _text(entry.get("_SYSTEMD_UNIT"))
    if unit.endswith(".service") and not unit.startswith("user@"):
        return unit
    return _text(entry.get("SYSLOG_IDENTIFIER") or entry.get("_COMM")) or "an unnamed program"


def _named(untrusted: str) -> str:
    return short_line(untrusted, _NAME_CHARACTERS)


def _may_be_regular(entry: Entry) -> bool:
    """Instances and transient units come with logins and commands, which keep no timetable."""
    unit = _text(entry.get("UNIT"))
    is_transient = "@" in unit or unit.startswith("run-")
    return _text(entry.get("MESSAGE")).startswith("Finished ") and not is_transient


def _run(entry: Entry, now: Now) -> Pulse:
    age = time.monotonic() - entry["__MONOTONIC_TIMESTAMP"].timestamp.total_seconds()
    about = subject("journal", _named(_text(entry["UNIT"])), "runs", Kind.EVENT)
    return Pulse(about, 1, now.at - max(age, 0))


def _text(field: Any) -> str:
    """A field is bytes if it is not UTF-8, and a list if it was given twice."""
    value = field[0] if isinstance(field, list) else field
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value or "")
