"""Cutting a calendar into its entries, so that a broken one spoils no other."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from yantrik.errors import YantrikError

MAX_CHARACTERS = 900_000  # of one call to the brain
UID_ENDING = "@yantrik"  # an exported reminder's UID is its id and this

_PART_CHARACTERS = 100_000
_ENTRIES, _ZONE = ("VEVENT", "VTODO"), "VTIMEZONE"
# Descriptions, attendees and attachments are never read, sent or kept.
_NEEDED = re.compile(
    r"(?:BEGIN|END|UID|SUMMARY|STATUS|COMPLETED|SEQUENCE|DTSTART|DTEND|DUE|DURATION|RRULE|EXRULE"
    r"|RDATE|EXDATE|RECURRENCE-ID|ACTION|TRIGGER|TZID|TZOFFSETTO)[;:]",
    re.IGNORECASE,
)


@dataclass
class Blocks:
    zones: list[str] = field(default_factory=list)
    # An entry and its changed occurrences share a UID.
    entries: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def cut(calendar: str) -> Blocks:
    text = re.sub(r"\n[ \t]", "", re.sub(r"\r*\n|\r", "\n", calendar.lstrip("\ufeff")))
    if not re.search(r"(?im)^BEGIN:VCALENDAR", text):
        raise YantrikError("That is not an iCalendar file. Export the calendar as .ics.")
    blocks, kind = Blocks(), ""
    lines: list[str] = []
    for line in filter(_NEEDED.match, map(str.strip, text.split("\n"))):
        name, _, value = line.upper().partition(":")
        if not kind and name == "BEGIN" and value in (*_ENTRIES, _ZONE):
            kind, lines = value, []
        if name != "RRULE":
            lines.append(line)
        elif value and (kind == _ZONE or line not in lines):  # one may be empty, or twice
            lines.append(line.replace(" ", ""))  # and Exchange writes "BYDAY=MO, TU"
        if kind and (name, value) == ("END", kind):
            block = "\r\n".join([*lines, ""])
            (blocks.zones if kind == _ZONE else blocks.entries[_own_uid(lines) or block]).append(
                block
            )
            kind = ""
    if kind or not re.search(r"(?im)^END:VCALENDAR", text):
        raise YantrikError("The calendar is cut short. Export it again.")
    return blocks


def parts(calendar: str) -> Iterator[str]:
    """Yield the calendar as smaller ones, each with all of the zones."""
    blocks, body = cut(calendar), ""
    head, tail = "".join(["BEGIN:VCALENDAR\r\n", *dict.fromkeys(blocks.zones)]), "END:VCALENDAR\r\n"
    for group in blocks.entries.values():
        body += "".join(group)
        if len(body) > _PART_CHARACTERS:
            yield head + body + tail
            body = ""
    yield head + body + tail


def _own_uid(lines: list[str]) -> str:
    """Return an entry's UID. Apple gives its alarms UIDs too."""
    depth = 0
    for line in lines:
        name, _, value = line.partition(":")
        depth += {"BEGIN": 1, "END": -1}.get(name.upper(), 0)
        if depth == 1 and name.upper().partition(";")[0] == "UID":
            return value
    return ""
