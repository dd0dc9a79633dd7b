"""Questions that name a step by its place: "the second step", "step 2", "the last step"."""

import re

LAST = -1

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_CARDINALS = "one two three four five six seven eight nine ten"
_NUMBERS = {
    word: number
    for words in (_ORDINALS, _CARDINALS)
    for number, word in enumerate(words.split(), start=1)
} | {"last": LAST, "final": LAST}
_SHIFTS = {"after": 1, "follows": 1, "before": -1}
_ASKED = re.compile(
    r"(?ai)\b(?:(?P<shift>after|follows|before) (?:the )?)?"
    rf"(?:(?P<nth>{_ORDINALS.replace(' ', '|')}|last|final|\d{{1,3}}(?:st|nd|rd|th)) step"
    rf"|step (?:number |#)?(?P<n>{_CARDINALS.replace(' ', '|')}|\d{{1,3}}))\b"
)
_NUMBERED = re.compile(r"(?i)([^\n]{0,400}?: |)(?:step )?(\d{1,3})[.):] ")  # "Backup: 2. Copy it"


def asked_for(query: str) -> tuple[int | None, str]:
    """The step that a query names, and the query with "after the first step" as "step 2"."""
    if not (found := _ASKED.search(query)):
        return None, query
    word = (found["nth"] or found["n"]).lower()
    shift = _SHIFTS.get((found["shift"] or "").lower(), 0)
    number = _NUMBERS.get(word) or int(word.rstrip("stndrh"))
    if number == LAST:
        return (None, query) if shift else (LAST, query.replace(found[0], "step"))
    number = max(number + shift, 0)
    return number, query.replace(found[0], f"step {number}")


def fitting(wanted: int, texts: list[str]) -> list[int]:
    """For each text: 1 if it is that step of its list, -1 if it is another step, else 0."""
    steps = [(found[1], int(found[2])) if (found := _NUMBERED.match(t)) else None for t in texts]
    last = dict(sorted(filter(None, steps)))  # the highest number under each heading
    return [
        0 if step is None else 1 if step[1] == (last[step[0]] if wanted == LAST else wanted) else -1
        for step in steps
    ]
