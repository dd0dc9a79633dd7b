"""Which time words say when a reminder is due, and which belong to its task.

In "book the Friday train tomorrow at 9", "Friday" is the task's. Where that is in doubt, the piece
becomes `unread`, so that the person is asked.
"""

import re
from dataclasses import dataclass, replace

from yantrik.dates.durations import read_duration
from yantrik.dates.future_days import ANY_WEEKDAY
from yantrik.dates.when.forms import BOUNDARY
from yantrik.dates.when.framing import Frame
from yantrik.dates.when.once import ONLY_IF_REPEATING
from yantrik.dates.when.pieces import Piece, are_joined, repeats

DAYS = ("day", "weekdays", "period", "placed", "monthdays", "month", "amount", "minutes", "stamp")
CLOCKS = ("clock", "same", "amount", "minutes", "stamp", "window", "now")

_PREPOSITION = re.compile(
    r"(?:at|on|in|by|every|each|from|until|for|after|within|around|this|next)\b|@"
)
_DETERMINER = re.compile(r"\b(?:the|an?|my|our|your|his|her|their|good|black|\w+'s(?<!it's)) $")
_OBJECT = re.compile(r"\b(?:for|of|about|from|to|since|than) $")
_NEAR_WORDS = re.compile(r"(?:to(?:day|morrow|night)|this|next|every|each)\b")
_STATES = re.compile(
    r"\b(?:is|are|was|be|starts?|begins?|ends?|opens|closes|shuts|leaves|arrives|lands|expires|due) $"
)
_EVENT = re.compile(
    r"\b(?:meeting|appointment|dinner|lunch|party|flight|train|class|lesson|exam|interview|game"
    r"|match|concert|show|booking|reservation|deadline|event|session|trip|wedding|standup)s? $"
)
_ARRANGES = re.compile(
    r"\b(?:book|reserv|order|schedul|plan|prepar|pack|buy|get|mak|set|mov|arrang)"
)
_TAKES_AT = re.compile(
    r"\b(?:look|looking|glance|aim|point|sell|buy|priced?|set|keep|bake|stay|live) $"
)
_ORDINARY = re.compile(
    rf"(?:on |by |in )?(?:the )?(?:\d+(?:st|nd|rd|th)|\d+/\d+|\w+ly|weekend|(?!\w*day){ANY_WEEKDAY}s?"
    r"|\d\d? (?:may|march|mar|dec)|(?:may|mar) \d\d?|may|now|\d+ (?:times|to \d+))"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    pieces: list[Piece]
    frames: list[Frame]

    def before(self, piece: Piece) -> str:
        return self.text[max(0, piece.start - 30) : piece.start]

    def neighbour(self, piece: Piece, step: int) -> Piece | None:
        """Return the piece before or after this one, if no other words are between them."""
        place = self.pieces.index(piece) + step
        if not 0 <= place < len(self.pieces):
            return None
        other = self.pieces[place]
        pair = (piece, other) if step > 0 else (other, piece)
        return other if are_joined(self.text, *pair) else None

    def opens(self, piece: Piece) -> bool:
        """Whether the piece starts the request, or comes straight after "remind me"."""
        ends = [0, *(frame.end for frame in self.frames if frame.end <= piece.start)]
        lead = r"[\W]*(?:(?:please|ok|okay|hey|for|at|on) )*"
        return re.fullmatch(lead, self.text[ends[-1] : piece.start]) is not None

    def is_announced(self, piece: Piece) -> bool:
        """Whether the piece is in a run of pieces that opens the request."""
        while previous := self.neighbour(piece, -1):
            piece = previous
        return self.opens(piece)

    def is_announced_at(self, start: int) -> bool:
        return any(p.start <= start < p.end and self.is_announced(p) for p in self.pieces)

    def is_bounded(self, piece: Piece) -> bool:
        """Whether what follows shows that the piece does not describe a noun."""
        following = self.neighbour(piece, 1)
        return bool(
            re.compile(BOUNDARY).match(self.text, piece.end)
            or (following and not following.has("number"))
            or any(0 <= frame.start - piece.end <= 1 for frame in self.frames)
        )


def due_pieces(sentence: Sentence) -> list[Piece]:
    """Return the pieces that say when the reminder is due."""
    found: list[Piece] = []
    doubtful: list[Piece] = []
    owned: list[Piece] = []  # the task's latest run of pieces
    for piece in sentence.pieces:
        previous = sentence.neighbour(piece, -1)
        goes_on = owned and previous is owned[-1] and _continues(sentence, owned, piece)
        if goes_on or _is_the_tasks(sentence, piece, found):
            owned = [*owned, piece] if goes_on else [piece]
        elif _is_no_time(
            sentence, piece, bool(found) and found[-1].end == (previous and previous.end)
        ):
            continue
        elif _is_doubtful(sentence, piece):
            doubtful.append(piece)
        else:
            found.append(_as_meant(sentence, piece))
    if not found and owned and _is_set_for(sentence, owned):
        found = [_as_meant(sentence, replace(owned[0], start=owned[0].start)), *owned[1:]]
    found = _without_the_tasks_limits(sentence, _without_context(sentence, found))
    for piece in doubtful:
        if not any(other.has(*(CLOCKS if piece.has("clock") else DAYS)) for other in found):
            found.append(unread(piece))
    return sorted(found, key=lambda piece: piece.start)


def unread(piece: Piece) -> Piece:
    return replace(piece, slots={"unread": piece.words})


def _is_the_tasks(sentence: Sentence, piece: Piece, found: list[Piece]) -> bool:
    before, previous = sentence.before(piece), sentence.neighbour(piece, -1)
    if sentence.text.count('"', 0, piece.start) % 2:
        return True
    if piece.has("number") or sentence.is_announced(piece) or (previous and previous.has("offset")):
        return False
    if not _PREPOSITION.match(piece.words) or piece.words.startswith(("this", "next")):
        is_range = (
            previous is None and found and sentence.text[found[-1].end : piece.start] == " to "
        )
        if _OBJECT.search(before) and not (
            is_range and piece.has("clock") and found[-1].has("clock")
        ):
            return True
        if _DETERMINER.search(before) and not _NEAR_WORDS.match(piece.words):
            return not re.match(r" (?:after|before)\b", sentence.text[piece.end :])
    # With a time already given, "that the shop shuts at 5pm" and "dinner on Friday" state facts.
    announced = [each for each in found if sentence.is_announced_at(each.start)]
    if not announced or (previous and previous.start == found[-1].start):
        return False
    if piece.has("every", "each", *ONLY_IF_REPEATING) and not _STATES.search(before):
        return False
    link = sentence.text[announced[-1].end : piece.start]
    is_event = _EVENT.search(before) or re.match(r" (?:that|about|of)\b", link)
    clashes = any(
        piece.has(*kind) and each.has(*kind) for each in announced for kind in (DAYS, CLOCKS)
    )
    is_full = any(each.has(*DAYS) for each in announced) and any(
        each.has(*CLOCKS) for each in announced
    )
    return bool(_STATES.search(before) or (is_event and (clashes or is_full)))


def _continues(sentence: Sentence, owned: list[Piece], piece: Piece) -> bool:
    """Whether a piece goes on with the task's time, as "at 7" does in "a table for Friday at 7"."""
    if piece.has("every", "each", "amount", "minutes", "offset") or _NEAR_WORDS.match(piece.words):
        return False
    if (
        not owned[-1].has("day", "weekdays", "clock", "period", "part")
        or "," in sentence.text[owned[-1].end : piece.start]
    ):
        return False
    if not _OBJECT.search(sentence.before(owned[0])) and _DETERMINER.search(
        sentence.before(owned[0])
    ):
        return not _PREPOSITION.match(piece.words)
    is_date = piece.has("day") and owned[-1].has("weekdays") and not _PREPOSITION.match(piece.words)
    return is_date or not any(
        piece.has(*k) and each.has(*k) for each in owned for k in (DAYS, CLOCKS)
    )


def _is_no_time(sentence: Sentence, piece: Piece, follows_time: bool) -> bool:
    """Whether the words are ordinary ones: "room 12", "the 3rd floor", "morning pills"."""
    is_bounded, opens = sentence.is_bounded(piece), sentence.opens(piece)
    if piece.has("number"):
        following = sentence.neighbour(piece, 1)
        leads = opens and following is not None and following.has(*DAYS, "each", "every")
        return not (
            leads or (follows_time and is_bounded) or (opens and is_bounded and sentence.frames)
        )
    if piece.has("zone"):
        return not (follows_time or piece.words.endswith(("time", "zone")))
    if piece.has("now"):
        return not (is_bounded and len(sentence.pieces) == 1)
    if piece.has("length", "window", "count") and not _PREPOSITION.match(piece.words):
        is_alone = len(sentence.pieces) == 1 and piece.end >= len(sentence.text.rstrip(".!"))
        return not (opens or (follows_time and is_bounded) or (is_alone and piece.has("length")))
    if is_bounded or opens or (follows_time and not piece.has("every")):
        return False
    if piece.slots.keys() == {"clock"} and re.fullmatch(r"(?:at|by|around) [\d.:]+", piece.words):
        counts = re.match(
            r" (?:[a-z]+s\b|percent|per cent|\w+ (?:st|street|road|rd|ave|avenue)\b)",
            sentence.text[piece.end :],
        )
        return ":" not in piece.words and bool(counts or _TAKES_AT.search(sentence.before(piece)))
    return bool(_ORDINARY.fullmatch(piece.words) or piece.slots.keys() in ({"part"}, {"placed"}))


def _is_doubtful(sentence: Sentence, piece: Piece) -> bool:
    """Whether the piece may describe the noun after it: "buy Sunday papers", "at 3 Elm Court"."""
    if sentence.is_bounded(piece) or sentence.is_announced(piece):
        return False
    if piece.slots.keys() == {"clock"}:
        return re.fullmatch(
            r"(?:at|by|around) [\d.]+|\d\S*", piece.words
        ) is not None and not sentence.neighbour(piece, -1)
    is_bare = not _PREPOSITION.match(piece.words) and not _NEAR_WORDS.match(piece.words)
    return is_bare and piece.has("weekdays", "day") and not sentence.neighbour(piece, -1)


def _as_meant(sentence: Sentence, piece: Piece) -> Piece:
    if piece.has("number"):
        is_alone = not (sentence.neighbour(piece, -1) or sentence.neighbour(piece, 1))
        clock = replace(piece, words=f"at {piece.words}", slots={"clock": piece.words})
        return unread(piece) if is_alone else clock
    # In "stop by tomorrow" and "turn it on Friday", the first word is the verb's.
    if re.search(
        r"\b(?:(?:stop|drop|come|swing|pop) by|(?:check|log|sign|clock|hand it) in(?= to)) $",
        sentence.before(piece) + piece.words[:3],
    ) or (
        piece.words.startswith("in to")
        and not sentence.opens(piece)
        and re.search(r"\b(?:check|log|sign|clock|it|them|call|go|come) $", sentence.before(piece))
    ):
        return replace(piece, start=piece.start + 3, words=piece.words[3:])
    return piece


def _without_context(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    """In "I fly on Friday, remind me tomorrow to pack", Friday only gives the reason."""
    asks = sentence.frames[0].start if sentence.frames else 0
    context = [p for p in found if p.end <= asks and not sentence.is_announced_at(p.start)]
    given = [p for p in found if p.start >= asks and sentence.is_announced_at(p.start)]
    if not (context and given) or any(piece.has("offset") for piece in given):
        return found
    rest = [piece for piece in found if piece not in context]
    if any(piece.has(*DAYS, "every", "each") for piece in given) or not any(
        p.has(*DAYS) for p in context
    ):
        return rest
    return [*map(unread, (piece for piece in context if piece.has(*DAYS))), *rest]


def _is_set_for(sentence: Sentence, owned: list[Piece]) -> bool:
    """In "set a reminder to call Bo for 5pm", "for" goes with "set"."""
    if not (
        sentence.frames
        and sentence.frames[0].is_noun
        and sentence.before(owned[0]).endswith(" for ")
    ):
        return False
    task = sentence.text[sentence.frames[-1].end : owned[0].start]
    return not _ARRANGES.search(task) and not sentence.text[owned[-1].end :].strip(".!? ")


def _without_the_tasks_limits(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    """Leave "for 20 minutes" or "until Friday" to the task, unless it limits a repetition."""
    slots = {name: words for piece in found for name, words in piece.slots.items()}
    is_often = re.search(r"hour|min|hr|\d ?[hm]\b", slots.get("every", ""))
    kept: list[Piece] = []
    for piece in found:
        follows = bool(kept) and are_joined(sentence.text, kept[-1], piece)
        is_placed = follows or sentence.is_announced_at(piece.start)
        if not piece.has(*ONLY_IF_REPEATING, "window", "once"):
            kept.append(piece)
        elif piece.has("length") and not repeats(slots) and not follows:
            is_bare = len(found) == 1 and not piece.words.startswith("for")
            is_noun = any(frame.is_noun for frame in sentence.frames) or not piece.words.startswith(
                "for"
            )
            if is_bare or (is_placed and is_noun):
                amount = piece.slots["length"]
                kept.append(replace(piece, words=f"in {amount}", slots={"amount": amount}))
            elif is_placed:
                kept.append(unread(piece))
        elif piece.has("length") and read_duration(piece.slots["length"]).rest:
            kept += [piece] * bool(is_often and is_placed)
        elif piece.has("length") and not repeats(slots):
            kept.append(unread(piece))
        elif is_placed or (repeats(slots) and not piece.has("count")):
            kept.append(piece)
        elif piece.has("window", "start") and not any(
            each.has(*CLOCKS) and each is not piece for each in found
        ):
            kept.append(unread(piece))
    return kept
