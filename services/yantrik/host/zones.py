"""The time zone that a person's "today" and "last week" are read in."""

import io
import os
import re
import struct
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache

_OFFSET = re.compile(r"([+-])([01]\d|2[0-3]):?([0-5]\d)")
_ABBREVIATION, _HOURS = r"(?:[A-Za-z]{3,}|<[\w+-]+>)", r"[+-]?\d{1,3}(?::\d\d){0,2}"
_CHANGE = rf",(?:M\d\d?\.\d\.\d|J?\d{{1,3}})(?:/{_HOURS})?"
# Only a POSIX TZ with summer time is a zone's name. "UTC+3" would be three hours *behind* UTC.
_POSIX = re.compile(
    rf"{_ABBREVIATION}{_HOURS}{_ABBREVIATION}(?:{_HOURS})?(?P<changes>{_CHANGE}{_CHANGE})?",
    re.ASCII,
)
_USUAL_CHANGES = ",M3.2.0,M11.1.0"  # what the C library takes if TZ gives none


def local_zone_name() -> str:
    """Return this process's zone: its IANA name, else its POSIX rule, else its offset from UTC."""
    named = os.environ.get("TZ", "/etc/localtime").lstrip(":")
    if named.startswith("/"):
        named = os.path.realpath(named)
    name = named.rpartition("zoneinfo/")[2]
    if not name.startswith("/") and os.path.isfile(f"/usr/share/zoneinfo/{name}"):  # noqa: PTH113
        return name
    if rule := _POSIX.fullmatch(_rule_in_file(named) if named.startswith("/") else named):
        return rule[0] if rule["changes"] else rule[0] + _USUAL_CHANGES
    return datetime.now().astimezone().strftime("%z")


def find_zone(name: str) -> tzinfo:
    """Return the zone for an IANA name, a POSIX rule or an offset. Raises ValueError."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    if offset := _OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups()
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    try:
        rule = _POSIX.fullmatch(name)
        return _posix_zone(name) if rule and rule["changes"] else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(
            f"{name!r} is not a time zone; use a name such as Pacific/Auckland, or +13:00"
        ) from None


def name_of_zone(moment: datetime) -> str:
    """Return the name by which `find_zone` finds a time's zone."""
    return getattr(moment.tzinfo, "key", None) or moment.strftime("%z")[:5]


@lru_cache(maxsize=32)
def _posix_zone(rule: str) -> tzinfo:
    """Python may read two rare forms of a day wrongly: J59 in a leap year, and days from 0."""
    mended = re.sub(r",J59(?:/(\d+))?", lambda day: f",J58/{int(day[1] or 2) + 24}", rule)
    if datetime(2001, 1, 10, 12, tzinfo=_from_rule("AAA0BBB,10,99", "")).dst():
        mended = re.sub(r",(\d+)", lambda day: f",{min(int(day[1]) + 1, 365)}", mended)
    return _from_rule(mended, rule)


def _from_rule(rule: str, name: str) -> tzinfo:
    """Wrap the rule in a zone file (RFC 8536) that lists no changes, so that it always holds."""
    from zoneinfo import ZoneInfo

    block = b"TZif3" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 1, 1) + bytes(7)
    return ZoneInfo.from_file(io.BytesIO(block * 2 + f"\n{rule}\n".encode()), key=name)


def _rule_in_file(path: str) -> str:
    """A zone file ends with its present rule, which names a copy that has lost its name."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return file.read(1 << 16).removesuffix(b"\n").rpartition(b"\n")[2].decode("latin-1")
    except OSError:
        return ""
