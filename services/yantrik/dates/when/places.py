"""Time zones as people name them: London time, Europe/Paris, PT, UTC+2."""

import re
from contextlib import suppress
from datetime import timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from yantrik.dates.stamps import ZONE_HOURS

_REGIONS = {
    "America/New_York": "et est edt eastern east_coast ny nyc",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific west_coast la california",
    "Europe/London": "uk british bst",
    "Europe/Berlin": "cet cest central_european",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "india indian",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt new_zealand",
}
_NAMES = {name: key for key, names in _REGIONS.items() for name in names.split()}
_OWN = ("my", "local", "our")

ABBREVIATION = "|".join(
    sorted(
        {name for name in (*_NAMES, *ZONE_HOURS) if re.fullmatch(r"\w{1,3}t|utc", name)} - {"ut"}
    )
)


def read_zone(words: str, own: tzinfo | None) -> tzinfo | None:
    """Return the zone that the words name, or raise ValueError."""
    name = re.sub(r"^in |(?: (?:standard|daylight))? time(?: ?zone)?$", "", words).replace(" ", "_")
    if not name or name in _OWN:
        return own
    if offset := re.fullmatch(r"(?:utc|gmt)_?([+-])(\d\d?)(?::?([0-5]\d))?", name):
        hours, minutes = int(offset[1] + offset[2]), int(offset[1] + (offset[3] or "0"))
        if abs(hours) <= 14:
            return timezone(timedelta(hours=hours, minutes=minutes))
    if name in ZONE_HOURS and name not in _NAMES:
        return timezone(timedelta(hours=ZONE_HOURS[name]))
    if key := _NAMES.get(name) or _cities().get(name):
        return ZoneInfo(key)
    raise ValueError("that time zone is not known; name one such as Europe/London")


def is_zone(words: str) -> bool:
    with suppress(ValueError):
        read_zone(words, None)
        return True
    return False


@cache
def _cities() -> dict[str, str]:
    """The zones by their whole names, and by their cities. Brazil/East and the like name none."""
    keys = sorted(available_timezones(), reverse=True)
    cities = {key.rpartition("/")[2].lower(): key for key in keys}
    others = ("east", "west", "north", "south", "general", "factory", "center", "wake", "easter")
    return {k: v for k, v in cities.items() if k not in others} | {key.lower(): key for key in keys}
