"""Finding the words that a request is about: "the lease" in "wipe all you know on the lease, pls".

A linear model scores each gap between words as a start and as an end. The best pair wins, unless
"it names nothing" scores higher.
"""

import re
import zlib
from functools import cache

import numpy as np

from yantrik.memory.text.labels.features import plain
from yantrik.models.library import TRAINED
from yantrik.models.tables import Floats

WEIGHTS = TRAINED / "spans.npz"
BUCKETS = 1 << 17
ALWAYS = ("keep", "open", "move")  # these intents always name something
SOMETIMES = ("ask", "reminders", "cancel", "skip", "forget")

WORD = re.compile(r"\S+")
_REACH = 16  # how many words a request may have on each side of its subject
_CLOSING = ",;:?!"


def find(text: str, intent: str) -> str:
    words = list(WORD.finditer(text))
    if not words or intent not in (*ALWAYS, *SOMETIMES):
        return ""
    starts, ends, nothing = choices([word[0] for word in words], intent)
    start_scores, end_scores = (
        {gap: _weights()[buckets].sum() for gap, buckets in side.items()} for side in (starts, ends)
    )
    score, start, end = max(
        (start_scores[i] + end_scores[j], i, j) for i in starts for j in ends if i < j
    )
    if intent in SOMETIMES and _weights()[nothing].sum() > score:
        return ""
    return text[words[start].start() : words[end - 1].end()].rstrip(_CLOSING)


def choices(
    written: list[str], intent: str
) -> tuple[dict[int, list[int]], dict[int, list[int]], list[int]]:
    """Return the features of each possible start, of each end, and of naming nothing."""
    words, count = [plain(word).lower() for word in written], len(written)
    starts = {
        gap: _hashed("start", intent, _around(words, gap, words[:gap], words[gap:]))
        for gap in range(min(count, _REACH))
    }
    ends = {
        gap: _hashed("end", intent, _around(words, gap, words[gap:], words[:gap]))
        for gap in range(max(1, count - _REACH), count + 1)
    }
    return starts, ends, _hashed("nothing", intent, ["", *map(_bare, words[: 2 * _REACH])])


def _around(words: list[str], gap: int, outside: list[str], inside: list[str]) -> list[str]:
    near = (words[at] if 0 <= at < len(words) else "|" for at in range(gap - 3, gap + 2))
    third, second, before, after, next_ = near
    mark = "" if before[-1].isalnum() else before[-1]
    third, second, before, after, next_ = map(_bare, (third, second, before, after, next_))
    return [
        *(f"before {before}", f"after {after}", f"second {second}", f"next {next_}"),
        *(f"two before {second} {before}", f"two after {after} {next_}"),
        *(f"across {before} {after}", f"three before {third} {second} {before}"),
        *(f"mark {mark}", f"mark {mark} {after}", f"{before} mark {mark}"),
        *(f"outside {min(len(outside), 9)}", f"inside {min(len(inside), 4)}"),
        *(f"left out {_bare(word)}" for word in outside),
    ]


def _bare(word: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"\W", "", word)) or word


def _hashed(side: str, intent: str, names: list[str]) -> list[int]:
    """Each feature counts twice: for every intent, and for this one."""
    spelled = (f"{side} {whose} {name}" for whose in ("", intent) for name in names)
    return [zlib.crc32(one.encode(errors="replace")) % BUCKETS for one in spelled]


@cache
def _weights() -> Floats:
    with np.load(WEIGHTS) as saved:
        weights: Floats = saved["weights"].astype(np.float32)
    return weights
