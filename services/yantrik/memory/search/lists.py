"""Questions that name a step by its place: "the second step", "step 2", "what comes after X"."""

import re
from collections.abc import Set
from typing import NamedTuple

from yantrik.memory.text.terms import plain_words, terms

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
    rf"(?:(?P<nth>{_ORDINALS.replace(' ', '|')}|last|final|\d{{1,3}}(?:st|nd|rd|th))"
    r" (?:step|instruction|thing(?= (?:to|i|we|you)(?: should| must)? do\b))"
    r"|(?:(?<=\bdo )|(?<=\bcomes ))(?P<end>first|last)(?= *(?:[?,]|$|(?:in|for|when|to)\b))"
    rf"|step (?:number |#)?(?P<n>{_CARDINALS.replace(' ', '|')}|\d{{1,3}}))\b"
)
_BESIDE = re.compile(
    r"(?ai)\b(?:what|which)\b.{0,30}?\b(?:comes|step|next|(?:i|we|you|to) do)"
    r"(?: is| next| right| just)* (after|before)\b"
)
# "Backup: 2. Copy it", or under a heading of its own: "Backup > Step 2: Copy: ..."
_NUMBERED = re.compile(r"(?i)(|[^\n]{0,400}?(?:: | > (?=step )))(?:step )?(\d{1,3})[.):] ")


Headings = frozenset[str]


class _Step(NamedTuple):
    headings: Headings
    number: int


def asked_for(query: str) -> tuple[int | None, str]:
    """Return the step number asked for, and the query with "after the first step" as "step 2"."""
    found = _ASKED.search(query)
    if not found or (found["end"] and "did" in plain_words(query)):  # "what did I do last?"
        return None, query
    word = (found["nth"] or found["end"] or found["n"]).lower()
    shift = _SHIFTS.get((found["shift"] or "").lower(), 0)
    number = _NUMBERS.get(word) or int(word.rstrip("stndrh"))
    if number == LAST:
        return (None, query) if shift else (LAST, _swap(found, "step"))
    number = max(number + shift, 0)
    return number, _swap(found, f"step {number}")


def _swap(found: re.Match[str], words: str) -> str:
    return found.string[: found.start()] + words + found.string[found.end() :]


def side_asked_for(query: str) -> int:
    """Return 1 for "what comes after ...", -1 for "what do I do before ...", else 0."""
    found = _BESIDE.search(query)
    return _SHIFTS[found[1].lower()] if found else 0


def fitting(wanted: int, texts: list[str], sought: Set[str]) -> list[int]:
    """Score each text: 1 if it is step `wanted` of the list sought, -1 if another step, else 0."""
    steps = _steps(texts)
    last = {
        step.headings: step.number for step in sorted(filter(None, steps), key=lambda s: s.number)
    }
    meant = _lists_meant(last.keys(), sought - {"step", str(wanted)})
    right = {_Step(list_, last[list_] if wanted == LAST else wanted) for list_ in meant}
    return [0 if step is None else 1 if step in right else -1 for step in steps]


def beside(named: int, side: int, texts: list[str]) -> list[int]:
    """Score as `fitting` does, for the step on one side of `texts[named]`.

    If the named step itself says "after" or "before", it is the answer, and every score is 0.
    """
    steps = _steps(texts)
    start = steps[named]
    says_when = any(_SHIFTS.get(word) == side for word in plain_words(texts[named]))
    if start is None or says_when:
        return [0] * len(texts)
    right = _Step(start.headings, start.number + side)
    return [0 if step is None else 1 if step == right else -1 for step in steps]


def _lists_meant(lists: Set[Headings], sought: Set[str]) -> list[Headings]:
    """Return the lists whose headings fit the query best.

    For "controlled failover", "Controlled failover" rules out "Emergency failover". A list whose
    headings have no word of the query stays, unless another's have them all.
    """
    named = {list_: sought & dict(terms(" ".join(list_))).keys() for list_ in lists}
    return [
        list_
        for list_, own in named.items()
        if not any(own < other and (own or other == sought) for other in named.values())
    ]


def _steps(texts: list[str]) -> list[_Step | None]:
    """Return each text's list and number, allowing for headings that an import left out."""
    found = [_NUMBERED.match(text) for text in texts]
    lists = sorted({_headings(step) for step in found if step}, key=lambda h: (-len(h), sorted(h)))

    def read(step: re.Match[str]) -> _Step:
        own, rest = _headings(step), step.string[step.end() :].lower()
        whole = next(h for h in lists if own <= h and all(name in rest for name in h - own))
        return _Step(whole, int(step[2]))

    return [read(step) if step else None for step in found]


def _headings(step: re.Match[str]) -> Headings:
    return frozenset(filter(None, step[1].lower().rstrip(":> ").split(" > ")))
