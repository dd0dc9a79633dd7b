"""English words for dates and amounts."""

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBER_NAMES = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)

MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])
} | {"sept": 9}
WEEKDAYS = {name: number for number, name in enumerate(_WEEKDAY_NAMES)}
NUMBERS = {name: number for number, name in enumerate(_NUMBER_NAMES, 1)} | {
    "a": 1,
    "an": 1,
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fifty": 50,
    "sixty": 60,
    "ninety": 90,
}
# The least and the most that a vague amount may mean.
VAGUE = {"couple": (2, 3), "few": (2, 5), "several": (3, 7)}
# Hours after midnight.
DAY_PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (18, 30)}
# First months, by the northern meteorological seasons.
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}

MONTH = f"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})"
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
DAY_PART = f"(?:{'|'.join(DAY_PARTS)})"
YEAR = r"(?:19|2[01])\d\d"
AMOUNT = (
    r"(?:\d{1,4}|(?:a )?couple(?: of)?|(?:a )?few|several"
    rf"|(?:(?:twenty|thirty|forty|fifty|sixty|ninety)[ -])?(?:{'|'.join(NUMBERS)}))"
)
UNIT = r"(?:second|sec|minute|min|hour|hr|day|week|fortnight|month|quarter|year)"
SECONDS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "hr": 3600}


def amount(words: str) -> tuple[int, int]:
    """The least and the most that words matching AMOUNT mean."""
    parts = words.replace("-", " ").split()
    for part in parts:
        if part in VAGUE:
            return VAGUE[part]
    number = sum(NUMBERS.get(part) or int(part) for part in parts)
    return number, number
