"""The journal: how many errors each program logs, and when one-shot services finish.

It is read from its end, and only so far, so a flood costs no more than a busy minute.
"""

import time
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from itertools import islice, takewhile
from typing import Any

from yantrik.brain.cleaning import short_line
from yantrik.brain.core.records import MINUTE, Kind, Now, Pulse, subject
from yantrik.brain.sources import AbsentError

Entry = dict[str, Any]

_MAX_ENTRIES = 1000
_MAX_PROGRAMS = 20
_NAME_CHARACTERS = 100
_LINES = 5
_ERRORS = [f"PRIORITY={level}" for level in range(4)]
_JOB_DONE = ["MESSAGE_ID=39f53479d3a045ac8e11786248231fbf", "JOB_RESULT=done", "_PID=1"]


class Journal:
    """Its first reading only finds the end: what a boot logs is no news."""

    def __init__(self) -> None:
        self._ends: dict[str, str | None] = {}
        self._read_at = 0.0

    def skip(self) -> None:
        """Leave what was logged since the last reading unread."""
        self._ends = {}

    def read(self, now: Now) -> list[Pulse]:
        minutes, self._read_at = max((now.at - self._read_at) / MINUTE, 1), now.at
        # What systemd says of a unit is told as that unit's failure.
        errors = (entry for entry in self._new("errors", _ERRORS) if entry.get("_PID") != 1)
        counts = Counter(map(_program, errors)).most_common(_MAX_PROGRAMS)
        rates = [
            Pulse(subject("journal", _named(name), "errors", Kind.ERRORS), count / minutes)
            for name, count in counts
        ]
        finished = filter(_is_a_chore, reversed(self._new("jobs", _JOB_DONE)))
        return rates + [_run(entry, now) for entry in finished]

    def _new(self, which: str, matches: list[str]) -> list[Entry]:
        most, end = _MAX_ENTRIES if which in self._ends else 0, self._ends.get(which)
        with closing(_newest_first(matches)) as entries:
            new = list(islice(takewhile(lambda e: e["__CURSOR"] != end, entries), most or 1))
        self._ends[which] = new[0]["__CURSOR"] if new else end
        return new[:most]


def last_lines(name: str, *, only_errors: bool) -> list[str]:
    """Of a unit's last run, or of a program."""
    field = "_SYSTEMD_UNIT" if name.endswith(".service") else "SYSLOG_IDENTIFIER"
    with closing(_newest_first([f"{field}={name}", *_ERRORS * only_errors])) as entries:
        last = list(islice(entries, _LINES))
    run = last and last[0].get("_SYSTEMD_INVOCATION_ID")
    lines = (_text(e.get("MESSAGE")) for e in last if e.get("_SYSTEMD_INVOCATION_ID") == run)
    return [line for line in dict.fromkeys(map(short_line, lines)) if line][::-1]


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


def _is_a_chore(entry: Entry) -> bool:
    """Instances and transient units come with logins and commands, which keep no timetable."""
    unit = _text(entry.get("UNIT"))
    is_passing = "@" in unit or unit.startswith("run-")
    return _text(entry.get("MESSAGE")).startswith("Finished ") and not is_passing


def _run(entry: Entry, now: Now) -> Pulse:
    age = time.monotonic() - entry["__MONOTONIC_TIMESTAMP"].timestamp.total_seconds()
    about = subject("journal", _named(_text(entry["UNIT"])), "runs", Kind.EVENT)
    return Pulse(about, 1, now.at - max(age, 0))


def _text(field: Any) -> str:
    """A field is bytes if it is not UTF-8, and a list if it was given twice."""
    value = field[0] if isinstance(field, list) else field
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value or "")
