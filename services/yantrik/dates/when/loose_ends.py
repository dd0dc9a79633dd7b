"""Words around a time that change its meaning, and that the grammar does not read."""

import re
from dataclasses import replace

from yantrik.dates.when.forms import BOUNDARY, ROUTINE
from yantrik.dates.when.pieces import Piece, are_joined, repeats
from yantrik.dates.when.sentences import CLOCKS, DAYS, Sentence, is_under_a_day, unread

_BEFORE = re.compile(
    r"\b(?:before|after|until|past|not|never|except|unless|either|or|between|since|last|next|other"
    r"|every|each|half|quarter|early|late|mid|towards?|nearly|almost|most|some|following|previous"
    r"|(?:no )?(?:later|earlier) than|\d+(?:st|nd|rd|th))(?: on| at| in| the)?[ -]$"
)
_AFTER = re.compile(
    r" ?(?:[-/+] ?\d[\w:]*|\bor\b(?! so\b)(?: (?:on|at))? (?:\d|\w+day\b|later|earlier|tom|ton)\w*)"
    r"|,? (?:and (?:then )?(?:\d\w*|another|an? (?:alarm|reminder)|the next|the day after"
    r"|after that|thereafter)"
    r"|to \d[\w:]*(?=$| to\b)|(?:to|past)$"
    r"|(?:(?:no|wait|sorry|actually|i mean|make (?:it|that)),? )+(?:at )?\d[\w:]*"
    r"|(?:and )?(?:thereafter|onwards?)|(?:19|20)\d\d\b|[ap]\.?m\b|(?:at|on"
    r"|in) \d[\w:./]*(?=$| to\b))"
)
_STRAY = re.compile(
    r"(?:^|(?<=\|)),? ((?:at|on|in|around|by|or|next|every|the(?= \|)|\d\w*)(?: [^ |]+){0,3}?)"
    r"(?<!\bat)(?<!\bon)(?=,? \||$)"
)
_SOME_DAYS = re.compile(
    r"\b(?:on|in|during|over|within) (?:[\w']+ ){0,3}(?:day|week|weekend|month"
    r"|night|morning|evening)s?"
    rf"(?={BOUNDARY})|\b\d+ (?:day|week|night|month)s (?:running|in a row|straight)"
)
_CLAUSE_END = r"(?= to | that | about |[,;.!?]|$)"
_LIMIT = re.compile(
    r"\b(?:until|except|excluding|unless|apart from|but not|starting|only (?:on|in|if"
    rf"|when)|as long as)\b.*?{_CLAUSE_END}"
)
_CONDITION = re.compile(
    r"\b(?:(?:right|just|straight) )?(?:before|after|when(?:ever)?|as soon as"
    r"|once(?= i| we| the| my)"
    r"|while|during|if(?= it| i | we | the)|(?:the )?(?:next|every|each) time|on (?:my"
    rf"|the) way)\b.*?{_CLAUSE_END}"
)
# After these, "when" and "after" are part of the task: "ask when it opens", "look after the dog".
_TAKES_A_CLAUSE = re.compile(
    r"\b(?:ask(?: \w+)?|check|see|know|out|tell \w+|decide|confirm|look(?:ing)?|up|about) $"
)
# With no other time of day, these may be it: "pills, 8, 2 and 8, daily", "catch the 7:12".
_LOOSE_CLOCK = re.compile(
    r"(?<![\w:./-])(?:(?:(?:1[0-2]|\d), )*(?:1[0-2]|\d) and (?:1[0-2]|\d)(?=$|,| every| daily)"
    r"|(?<=the )\d\d?:\d\d(?=$|,| to(?:day|morrow)| on ))"
)
_DAILY_LIFE = re.compile(rf"(?:{ROUTINE}|work|school|bed|class)$")


def with_loose_ends(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    """Return the pieces, with those that must be asked about as `unread` or `vague`."""
    pieces = [_checked(sentence, piece, found) for piece in found]
    pieces += _clauses(sentence, pieces)
    pieces += _strays(sentence, pieces)
    is_exact = any(p.has("clock", "same", "stamp") or is_under_a_day(p) for p in pieces)
    loose = None if is_exact else _LOOSE_CLOCK.search(sentence.text)
    if loose and all(p.end <= loose.start() or loose.end() <= p.start for p in pieces):
        pieces.append(_asked(sentence.text, *loose.span()))
    # With a time of day, "after work" only describes the task.
    kept = [piece for piece in pieces if not (is_exact and piece.has("vague"))]
    return sorted(kept, key=lambda piece: piece.start)


def _checked(sentence: Sentence, piece: Piece, found: list[Piece]) -> Piece:
    text = sentence.text
    start = max((each.end for each in found if each.end <= piece.start), default=0)
    end = min((each.start for each in found if each.start >= piece.end), default=len(text))
    if piece.has("offset") and re.search(r"(?:before|after|from|of|to|than)$", piece.words):
        # "An hour before my flight" counts from something that has no known time.
        rest = re.compile(rf".*?{_CLAUSE_END}").match(text[:end].rstrip(), piece.end)
        if rest and rest[0].strip():
            return _asked(text, piece.start, rest.end())
    if (word := _BEFORE.search(text, start, piece.start)) and not _is_the_verbs(text, word, piece):
        return _asked(text, word.start(), piece.end, piece)
    if word := _AFTER.match(text[:end].rstrip(), piece.end):
        return _asked(text, piece.start, word.end(), piece)
    if text[piece.end : end] in (" to ", " or ", "/") and end < len(text):
        return unread(piece)
    if piece.has(*DAYS) and _is_an_events_day(sentence, piece, found):
        return unread(piece)
    return piece


def _is_the_verbs(text: str, word: re.Match[str], piece: Piece) -> bool:
    """ "Work late tomorrow" and "leave early on Friday" say how, and "finish 1st" is no date."""
    if not re.match(r"early|late |last|next|other|half|quarter|some|past|\d", word[0]):
        return False
    is_announced = re.search(r"(?:^|\bme |\bfor |\breminder )$", text[: word.start()])
    return not is_announced and bool(re.match(r"(?:at|on|in|by|every|to\w+)\b", piece.words))


def _is_an_events_day(sentence: Sentence, piece: Piece, found: list[Piece]) -> bool:
    """ "At 5pm about the meeting on Friday" may be today or on Friday."""
    first = found[0]
    if piece is first or not (first.has("clock") and sentence.is_announced_at(first.start)):
        return False
    return not sentence.is_announced_at(piece.start) and bool(
        re.match(r" (?:that|about|of)\b", sentence.text[first.end :])
    )


def _clauses(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    """Find "after work", "when I get home", "on school days" and "except holidays"."""
    text, clauses = sentence.text, []
    is_repeating = any(repeats(piece.slots) for piece in found)
    taken = sorted([(p.start, p.end) for p in found] + [(f.start, f.end) for f in sentence.frames])
    for (_, start), (end, _) in zip([(0, 0), *taken], [*taken, (len(text), 0)], strict=True):
        stretch = text[:end].rstrip()
        limit = _LIMIT.search(stretch, start) if is_repeating else None
        if limit := limit or _SOME_DAYS.search(stretch, start):
            clauses.append(_asked(text, *limit.span()))
        elif (match := _CONDITION.search(stretch, start)) and not _TAKES_A_CLAUSE.search(
            text, 0, match.start()
        ):
            clause = Piece(*match.span(), match[0], {"vague": match[0]})
            # In "before my flight at 5pm", 5pm is the time of the flight.
            times_it = any(
                each.has("clock") and each.start >= clause.end and are_joined(text, clause, each)
                for each in found
            )
            is_relative = re.search(r"\b(?:before|after)\b", match[0]) and not _DAILY_LIFE.search(
                match[0]
            )
            is_only_clock = sum(each.has(*CLOCKS) for each in found) == 1
            counts_from_it = times_it and is_relative and is_only_clock and sentence.opens(clause)
            clauses.append(
                unread(clause)
                if counts_from_it or (times_it and is_relative and "before" in match[0])
                else clause
            )
    return clauses


def _strays(sentence: Sentence, found: list[Piece]) -> list[Piece]:
    """Between "remind me" and "to", all words are about when: "tomorrow at kick-off to ..."."""
    text = sentence.text
    start = sentence.frames[-1].end if sentence.frames else 0
    masked = list(text)
    for piece in found:
        masked[piece.start : piece.end] = "|" * (piece.end - piece.start)
    opening = re.compile(r"(?! (?:to|that|about|of)\b).*?(?= to )").match("".join(masked), start)
    if not (sentence.frames and opening and "|" in opening[0]):
        return []
    return [
        _asked(text, start + stray.start(1), start + stray.end(1))
        for stray in _STRAY.finditer(opening[0])
    ]


def _asked(text: str, start: int, end: int, piece: Piece | None = None) -> Piece:
    words = text[start:end]
    return replace(
        piece or Piece(0, 0, "", {}), start=start, end=end, words=words, slots={"unread": words}
    )
