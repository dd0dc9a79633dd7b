"""Whether "for 20 minutes" or "until Friday" limits a repetition, or belongs to the task."""

import re
from dataclasses import replace

from yantrik.dates.when.once import ONLY_IF_REPEATING
from yantrik.dates.when.pieces import Piece, Slots, are_joined, repeats
from yantrik.dates.when.sentences import CLOCKS, DAYS, Sentence, unread


def without_the_tasks_limits(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    slots = {name: words for piece in found for name, words in piece.slots.items()}
    kept: list[Piece] = []
    for piece in found:
        follows = bool(kept) and are_joined(sentence.text, kept[-1], piece)
        is_placed = follows or sentence.is_announced_at(piece.start)
        if not piece.has(*ONLY_IF_REPEATING, "window", "once"):
            kept.append(piece)
        elif repeats(slots):
            kept += [piece] * _limits(piece, slots, is_placed)
        elif piece.has("length") and not follows:
            kept += _as_amount(sentence, piece, is_placed, is_alone=len(found) == 1)
        elif piece.has("length"):  # "at 8 for 2 weeks" lacks "every day"
            kept += [] if _is_short(piece) else [piece]
        elif is_placed:
            kept.append(piece)
        elif piece.has("window", "start"):
            kind = CLOCKS if piece.has("window") else DAYS
            is_given = any(each.has(*kind) for each in found if each is not piece)
            kept += [] if is_given else [unread(piece)]
    return kept


def _is_short(length: Piece) -> bool:
    return re.search(r"sec|min|hour|hr|\d ?[smh]\b", length.words) is not None


def _limits(piece: Piece, slots: Slots, is_placed: bool) -> bool:
    """ "Run for 20 minutes every day" and "knock 3 times daily" do not end."""
    if piece.has("length") and _is_short(piece):
        return is_placed and bool(re.search(r"hour|min|hr|\d ?[hm]\b", slots.get("every", "")))
    return is_placed or not piece.has("count")


def _as_amount(sentence: Sentence, piece: Piece, is_placed: bool, is_alone: bool) -> list[Piece]:
    """ "20m tea" and "set a reminder for 20 minutes" say how long from now."""
    is_bare = not piece.words.startswith("for")
    is_set_for = is_bare or any(frame.is_noun for frame in sentence.frames)
    if (is_bare and is_alone) or (is_placed and is_set_for):
        amount = piece.slots["length"]
        return [replace(piece, words=f"in {amount}", slots={"amount": amount})]
    return [unread(piece)] * is_placed
