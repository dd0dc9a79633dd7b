"""English word lists that several readers share. Stored tombstone hashes depend on them."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def numbered(text: str, start: int = 1, step: int = 1) -> dict[str, int]:
    """Number the words in order. "one/once two" gives {"one": 1, "once": 1, "two": 2}."""
    entries = (entry.split("/") for entry in text.split())
    return {word: start + step * place for place, entry in enumerate(entries) for word in entry}


def base_forms(text: str) -> dict[str, str]:
    """Map each form of a verb to its base. "go:went,gone" gives {"went": "go", "gone": "go"}."""
    entries = (entry.partition(":") for entry in text.split())
    return {form: base for base, _, forms in entries for form in forms.split(",") if form}


MONTH_NAMES = numbered("""january february march april may june july august september october
    november december""")
MONTHS = MONTH_NAMES | {name[:3]: number for name, number in MONTH_NAMES.items()} | {"sept": 9}
WEEKDAYS = numbered("monday tuesday wednesday thursday friday saturday sunday", start=0)
SMALL_NUMBERS = numbered("""one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""")
