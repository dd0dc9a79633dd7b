"""The time zone that a person's "today" and "last week" are read in."""

import os
import re
from datetime import datetime, timedelta, timezone, tzinfo

_OFFSET = re.compile(r"([+-])([01]\d|2[0-3]):?([0-5]\d)")


def local_zone_name() -> str:
    """Return this process's zone: its IANA name if it has one, else its offset from UTC."""
    named = os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    name = named.rpartition("zoneinfo/")[2]
    if not name.startswith("/") and os.path.isfile(f"/usr/share/zoneinfo/{name}"):  # noqa: PTH113
        return name
    return datetime.now().astimezone().strftime("%z")


def find_zone(name: str) -> tzinfo:
    """Return the zone for an IANA name or an offset. Raises ValueError."""
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    if offset := _OFFSET.fullmatch(name):
        sign, hours, minutes = offset.groups()
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(
            f"{name!r} is not a time zone; use a name such as Pacific/Auckland, or +13:00"
        ) from None
