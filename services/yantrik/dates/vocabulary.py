"""English words for dates and amounts."""

from yantrik.language.words import MONTHS, SMALL_NUMBERS, WEEKDAYS, numbered

_TENS = numbered("twenty thirty forty fifty sixty", start=20, step=10) | {"ninety": 90}
NUMBERS = SMALL_NUMBERS | {"a": 1, "an": 1} | _TENS
# The least and the most that a vague amount may mean.
VAGUE = {"couple": (2, 3), "few": (2, 5), "several": (3, 7)}
# The start and end of each part of the day, in hours after midnight.
DAY_PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 30)}
# The first month of each season in the northern hemisphere.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

MONTH = f"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})"
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
DAY_PART = f"(?:{'|'.join(DAY_PARTS)})"
YEAR = r"(?:19|2[01])\d\d"
AMOUNT = (
    r"(?:\d{1,4}|(?:a )?couple(?: of)?|(?:a )?few|several"
    rf"|(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join(NUMBERS)}))"
)
UNIT = r"(?:second|sec|minute|min|hour|hr|day|week|fortnight|month|quarter|year)"
SECONDS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "hr": 3600}
DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
SHORT_UNITS = {
    **{"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "wk": "week"},
    **{"wks": "week", "mo": "month", "y": "year", "yr": "year", "yrs": "year"},
}


def amount(words: str) -> tuple[int, int]:
    """Return the least and the most that a match of AMOUNT means: "a few" gives (2, 5)."""
    parts = words.replace("-", " ").split()
    for part in parts:
        if part in VAGUE:
            return VAGUE[part]
    number = sum(NUMBERS.get(part) or int(part) for part in parts)
    return number, number
