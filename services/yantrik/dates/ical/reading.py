"""The reminders that a calendar asks for."""

import warnings
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from icalendar import Component

from yantrik.dates.due import Due
from yantrik.dates.ical import blocks
from yantrik.dates.ical.entries import NEVER_COMES, Entry
from yantrik.dates.ical.zones import Zones
from yantrik.errors import YantrikError

MAX_ENTRIES = 3000  # in one call

_MAX_BARREN = 10  # finding that a rule never comes takes tens of milliseconds
_MALFORMED = "it is malformed"


@dataclass(frozen=True)
class Wanted:
    uid: str
    part: str  # tells apart the reminders of one UID: its alarms and its changed occurrences
    text: str
    due: Due


@dataclass
class Found:
    wanted: list[Wanted] = field(default_factory=list)
    past: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # by the reason


def read_calendar(calendar: str, now: datetime) -> Found:
    cut, found = blocks.cut(calendar), Found()
    if sum(map(len, cut.entries.values())) > MAX_ENTRIES:
        raise YantrikError(f"That is over {MAX_ENTRIES:,} entries. Use: yantrik remind --import")
    zones = Zones(cut.zones)
    for uid, group in cut.entries.items():
        try:
            entries = _latest([Entry(_parsed(block), zones, now) for block in group])
        except ValueError as error:
            found.left_out[str(error)] += len(group)
            continue
        changed = [entry for which, entry in entries.items() if which]
        for which, entry in entries.items():
            _add(found, uid, which, entry, [] if which else changed, entries.get("", entry))
        if found.left_out[NEVER_COMES] > _MAX_BARREN:
            raise YantrikError("Many of the calendar's rules have no time at all. Export it again.")
    return found


def _parsed(block: str) -> Any:
    """The library's errors quote the file, so none is passed on."""
    try:
        with warnings.catch_warnings(action="ignore"):
            component = Component.from_ical(block.encode(errors="replace"))  # a str may be a path
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, OSError):
        raise ValueError(_MALFORMED) from None
    if any(each.errors for each in [component, *component.subcomponents]):
        raise ValueError(_MALFORMED)
    return component


def _latest(entries: list[Entry]) -> dict[str, Entry]:
    """Return each occurrence's newest version, by its RECURRENCE-ID. The series' own key is ""."""
    latest: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda each: str(each.component.get("SEQUENCE", 0)).zfill(9)):
        which = entry.component.get("RECURRENCE-ID")
        if isinstance(which, list):
            raise ValueError(_MALFORMED)
        if which is not None and which.params.get("RANGE"):
            raise ValueError("it changes from one occurrence onwards")
        latest["" if which is None else which.to_ical().decode()] = entry
    return latest


def _add(
    found: Found, uid: str, which: str, entry: Entry, changed: list[Entry], main: Entry
) -> None:
    try:
        dues = {} if entry.is_over else entry.dues(changed)
    except ValueError as error:
        found.left_out[str(error) if type(error) is ValueError else _MALFORMED] += 1
        return
    except (TypeError, AttributeError, LookupError, OverflowError):  # such as two DTSTARTs
        found.left_out[_MALFORMED] += 1
        return
    title = entry.component.get("SUMMARY") or main.component.get("SUMMARY") or "(no title)"
    text = str(title[0] if isinstance(title, list) else title)
    found.past += not dues
    found.wanted += [Wanted(uid, f"{which}/{key}", text, due) for key, due in dues.items()]
