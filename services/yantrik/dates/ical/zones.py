"""A calendar's TZID as the name of a zone, so that a series needs nothing else from the file."""

import re
from contextlib import suppress
from datetime import timedelta
from typing import Any

from icalendar import Component
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from yantrik.dates.rrules import DAY_CODES
from yantrik.host.zones import find_zone


class Zones:
    def __init__(self, blocks: list[str]) -> None:
        self._defined: dict[str, str] = {}
        for block in blocks:
            with suppress(ValueError, LookupError, AttributeError, TypeError):
                # Under its own name, icalendar would keep the zone for every later file.
                zone = Component.from_ical(re.sub("(?i):VTIMEZONE", ":X-ZONE", block).encode())
                self._defined[str(zone["TZID"])] = _as_posix(zone)

    def name(self, tzid: str) -> str:
        """Read an IANA name, a Windows name, "/mozilla.org/1/Europe/Paris", or the file's own."""
        ends = ("/".join(tzid.split("/")[-size:]) for size in (3, 2))
        for name in filter(
            None, (tzid, WINDOWS_TO_OLSON.get(tzid), *ends, self._defined.get(tzid))
        ):
            with suppress(ValueError):
                find_zone(name)
                return name
        raise ValueError("its time zone is not known")


def _as_posix(zone: Component) -> str:
    """Return the rule that a VTIMEZONE follows now, or its offset if that no longer changes."""
    changes: list[Any] = sorted(zone.subcomponents, key=lambda change: change["DTSTART"].dt)
    yearly = {c.name: c for c in changes if "RRULE" in c and "UNTIL" not in c["RRULE"]}
    offsets = {change["TZOFFSETTO"].td for change in yearly.values()}
    if len(offsets) < 2:
        if any("RDATE" in change for change in changes[-2:]):
            raise ValueError("the changes follow no rule")
        return str(changes[-1]["TZOFFSETTO"].to_ical())[:5]
    winter, summer = yearly["STANDARD"], yearly["DAYLIGHT"]
    return f"STD{_west(winter)}DST{_west(summer)},{_day(summer)},{_day(winter)}"


def _west(change: Any) -> str:
    minutes = -change["TZOFFSETTO"].td // timedelta(minutes=1)
    return f"{'-' * (minutes < 0)}{abs(minutes) // 60}:{abs(minutes) % 60:02}"


def _day(change: Any) -> str:
    rule = change["RRULE"]
    code = str(rule["BYDAY"][0])
    week = int(code[:-2] or rule["BYSETPOS"][0])
    weekday = (DAY_CODES.index(code[-2:]) + 1) % 7
    month, clock = int(rule["BYMONTH"][0]), change["DTSTART"].dt
    return f"M{month}.{5 if week == -1 else week}.{weekday}/{clock:%H:%M}"
