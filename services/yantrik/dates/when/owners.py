"""Which time words say when a reminder is due, and which belong to its task.

In "book the Friday train tomorrow at 9", "Friday" is the task's. Where that is in doubt, the piece
becomes `unread`, so that the person is asked.
"""

import re
from dataclasses import replace

from yantrik.dates.future_days import ANY_WEEKDAY
from yantrik.dates.vocabulary import MONTH
from yantrik.dates.when.limits import without_the_tasks_limits
from yantrik.dates.when.once import ONLY_IF_REPEATING
from yantrik.dates.when.pieces import Piece, repeats
from yantrik.dates.when.sentences import CLOCKS, DAYS, Sentence, unread

_PREPOSITION = re.compile(
    r"(?:at|on|in|by|every|each|from|until|for|after|within|around|between|this|next)\b|@"
)
_DETERMINER = re.compile(r"\b(?:the|an?|my|our|your|his|her|their|good|black|\w+'s(?<!it's)) $")
_OBJECT = re.compile(r"\b(?:for|of|about|from|to|since|than) $")
_NEAR_WORDS = re.compile(r"(?:to(?:day|morrow|night)|this|next|every|each)\b")
_STATES = re.compile(
    r"\b(?:is|are|was|be|starts?|begins?|ends?|opens|closes|shuts|leaves|arrives"
    r"|lands|expires|due) $"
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
# In "stop by tomorrow" and "check in today", the first word is the verb's.
_PARTICLE = re.compile(
    r"\b(?:(?:stop|drop|come|swing|pop) by ..|(?:check|log|sign|clock|it|them|call|go|come) in to)$"
)
_ORDINARY = re.compile(
    r"(?:on |by |in )?(?:the )?(?:\d+(?:st|nd|rd|th)|\d+/\d+|\w+ly|weekend"
    rf"|(?!\w*day){ANY_WEEKDAY}s?"
    r"|\d\d? (?:may|march|mar|dec)|(?:may|mar) \d\d?|may|now|\d+ (?:times|to \d+))"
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
        elif owned and previous is owned[-1] and _may_be_one_time(sentence, owned, piece):
            found += [unread(replace(piece, start=owned[0].start))]
        elif _is_no_time(
            sentence, piece, bool(found) and found[-1].end == (previous and previous.end)
        ):
            continue
        elif _is_doubtful(sentence, piece):
            doubtful.append(piece)
        else:
            found.append(_as_meant(sentence, piece))
    if not found and owned and _is_set_for(sentence, owned):
        found = [_as_meant(sentence, owned[0]), *owned[1:]]
    found = without_the_tasks_limits(sentence, _without_context(sentence, found))
    for piece in doubtful:
        if not any(other.has(*(CLOCKS if piece.has("clock") else DAYS)) for other in found):
            found.append(unread(piece))
    return sorted(found, key=lambda piece: piece.start)


def _is_the_tasks(sentence: Sentence, piece: Piece, found: list[Piece]) -> bool:
    before, previous = sentence.before(piece), sentence.neighbour(piece, -1)
    if sentence.text.count('"', 0, piece.start) % 2:
        return True
    if found and before.endswith((" for ", " of ")) and piece.start - found[-1].end <= len(" for "):
        return False  # "at 7 for tomorrow", "the evening of 3 March"
    if piece.has("number") or sentence.is_announced(piece) or (previous and previous.has("offset")):
        return False
    if (
        piece.has("weekdays")
        and re.match("from (?!mon.* (?:fri|sat))", piece.words)
        and not previous
    ):
        return True  # "move the meeting from Monday to Tuesday"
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
    is_date |= owned[-1].has("period") and piece.has("weekdays", "day")
    return is_date or not any(
        piece.has(*k) and each.has(*k) for each in owned for k in (DAYS, CLOCKS)
    )


def _may_be_one_time(sentence: Sentence, owned: list[Piece], piece: Piece) -> bool:
    """In "book a table for 7pm tomorrow", tomorrow may be the day of the table."""
    has_clock_only = all(each.has("clock") for each in owned)
    following = sentence.neighbour(piece, 1)
    is_whole = piece.has("amount", "minutes") or (following and following.has("clock"))
    is_object = sentence.before(owned[0]).endswith(" for ")
    return is_object and has_clock_only and piece.has(*DAYS) and not is_whole


def _is_no_time(sentence: Sentence, piece: Piece, follows_time: bool) -> bool:
    """Whether the words are ordinary ones: "room 12", "the 3rd floor", "morning pills"."""
    is_bounded, opens = sentence.is_bounded(piece), sentence.opens(piece)
    if piece.has("number"):
        if any(frame.start <= piece.start < frame.end for frame in sentence.frames):
            return True  # "one reminder, please"
        following = sentence.neighbour(piece, 1)
        leads = opens and following is not None and following.has(*DAYS, "each", "every")
        leads |= following is not None and bool(_STATES.search(sentence.before(piece)))
        return not (
            leads or (follows_time and is_bounded) or (opens and is_bounded and sentence.frames)
        )
    if piece.has("zone"):
        return not (follows_time or piece.words.endswith(("time", "zone")))
    if piece.words in ("night", "morning"):  # "film night"
        return not (opens or follows_time)
    if piece.has("now"):
        return not (is_bounded and len(sentence.pieces) == 1)
    is_marked = _PREPOSITION.match(piece.words) or re.search(r"\d[ap]m|:", piece.words)
    if piece.has("length", "window", "count") and not is_marked:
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
    if not sentence.opens(piece) and _PARTICLE.search(sentence.before(piece) + piece.words[:5]):
        return replace(piece, start=piece.start + 3, words=piece.words[3:])
    return piece


def _without_context(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    """In "I fly on Friday, remind me tomorrow to pack", Friday only gives the reason."""
    asks = sentence.frames[0].start if sentence.frames else 0
    context = [p for p in found if p.end <= asks and not sentence.is_announced_at(p.start)]
    given = [p for p in found if p.start >= asks and sentence.is_announced_at(p.start)]
    if not (context and given) or any(piece.has("offset") for piece in given):
        return found
    is_untimed = not any(p.has(*CLOCKS, "part") for p in given)
    if is_untimed and all(p.has("clock") for p in context) and any(repeats(p.slots) for p in given):
        return found  # "pick up Bo at 5, remind me every weekday"
    rest = [piece for piece in found if piece not in context]
    if any(re.search(rf"\b{MONTH}\b", piece.words) for piece in context):
        # In "it ends on 4 May, remind me on the 3rd", the month is left to be understood.
        rest = [unread(p) if re.fullmatch(r"(?:on )?the \d+\w\w", p.words) else p for p in rest]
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
