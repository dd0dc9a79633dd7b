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
    rf"(?i)\b(?:({_ORDINALS.replace(' ', '|')}|last|final|\d{{1,3}}(?=st|nd|rd|th))(?:st|nd|rd|th)?"
    rf" (?:\w+ )?step|step (?:number |#)?({_CARDINALS.replace(' ', '|')}|\d{{1,3}}))\b"
)
_NUMBERED = re.compile(r"(?i)([^\n]{0,400}?: |)(?:step )?(\d{1,3})[.):] ")  # "Backup: 2. Copy it"


def asked_for(query: str) -> tuple[int | None, list[str]]:
    """The number of the step that a query names, and the words that name it."""
    if not (found := _ASKED.search(query)):
        return None, []
    word = (found[1] or found[2]).lower()
    number, before = _NUMBERS.get(word) or int(word), query[: found.start()].lower().split()[-2:]
    shift = sum(_SHIFTS.get(one, 0) for one in before)
    if shift and number == LAST:
        return None, []
    return max(number + shift, 0) if shift else number, [*found[0].lower().split(), *_SHIFTS]


def fitting(wanted: int, texts: list[str]) -> list[int]:
    """For each text: 1 if it is that step of its list, -1 if it is another step, else 0."""
    steps = [(found[1], int(found[2])) if (found := _NUMBERED.match(t)) else None for t in texts]
    last = dict(sorted(filter(None, steps)))  # the highest number under each heading
    return [
        0 if step is None else 1 if step[1] == (last[step[0]] if wanted == LAST else wanted) else -1
        for step in steps
    ]
