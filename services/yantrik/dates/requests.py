"""Reading a request for a reminder: "ping me in 10 to stretch" is the task "stretch", in 10 minutes."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from yantrik.dates.due import MAX_WHEN_LENGTH, read_words, whole_pieces
from yantrik.dates.moments import PASSED, is_after
from yantrik.dates.when.framing import ASKS, CUT, NO_TASK, find_frames, task_of
from yantrik.dates.when.loose_ends import with_loose_ends
from yantrik.dates.when.once import ONLY_IF_REPEATING
from yantrik.dates.when.owners import due_pieces
from yantrik.dates.when.pieces import Piece, find_pieces, repeats
from yantrik.dates.when.sentences import CLOCKS, DAYS, Sentence
from yantrik.dates.when.spelling import Spelled, spell

MAX_REQUEST_LENGTH = 1500
WHEN, WHAT = "When?", "What shall I remind you of?"

_FILLER = (
    r"(?:ok(?:ay)?|yes|yeah|no|sure|oh|um+|hmm+|well|sorry|actually|maybe|please"
    r"|thanks|thank you|then"
    r"|instead|(?:let'?s )?(?:make (?:it|that)|say|do|try)|(?:how|what) about|i "
    r"(?:mean|meant|guess|think)"
    r"|(?:change|move|set) (?:it|that) (?:to|for)|remind me|it'?s|(?:is|would be) "
    r"(?:fine|good|great)|works)"
)
_FILLERS = re.compile(rf"^(?:{_FILLER}\b[ ,.!]*)+|(?:[ ,.!?]+{_FILLER})*[ ,.!?]*$", re.IGNORECASE)
# The task may show which half of the day a bare hour is in.
_HALVES = {
    "in the morning": re.compile(r"(?i)^(?:wake|get up)\b|\b(?:eat|have|make) breakfast"),
    "in the evening": re.compile(r"(?i)\b(?:cook|eat|have|make|start) (?:the )?(?:dinner|supper)$"),
    "at night": re.compile(r"(?i)\b(?:go|get ready) (?:to|for) (?:bed|sleep)"),
}


@dataclass(frozen=True)
class Request:
    text: str  # the task, or ""
    at: str  # words that `read_when` reads as the time that was meant, or "" while that is open
    question: str | None  # what to ask before the reminder can be set


def read_request(words: str, now: datetime, *replies: str) -> Request:
    """Read a request, with the person's replies to the questions that it has led to so far."""
    if max(map(len, (words, *replies))) > MAX_REQUEST_LENGTH:
        return Request(
            "", "", f"That is over {MAX_REQUEST_LENGTH:,} characters. Can you shorten it?"
        )
    text, pieces = _split(words)
    for reply in replies:
        given = _time_pieces(reply)
        if not given and (not text or _settle(text, pieces, now)[1]):
            task, given = _split(reply)
            text = text or task
        pieces = _answered(pieces, given)
    at, question = _settle(text, pieces, now)
    return Request(text, at, question or (None if text else WHAT))


def is_time_phrase(words: str, now: datetime) -> bool:
    """Whether the words are only a time, such as "ok, make it 5pm". It may still need a question."""
    return bool(_time_pieces(words)) or _is_read(words, now)


def split_move(words: str, now: datetime) -> tuple[str, str] | None:
    """Split "the dentist one to Friday at 4" into what is moved, and words for `read_when`."""
    words = " ".join(words[:MAX_REQUEST_LENGTH].split())
    for link in re.finditer(r"(?i)(?:^| )(?:to|until|till|for|(?=(?:in|at|on|every) )) ?\b", words):
        at = _joined(_time_pieces(words[link.end() :]))
        if at and link.start() and _is_read(at, now):
            subject = words[: link.start()]
            old = re.search(r"(?i) from (.*)$", subject)
            return subject[: old.start()] if old and _time_pieces(old[1]) else subject, at
        if at and link.start():
            return None  # a shorter ending would be half of the time
    return None


def _split(words: str) -> tuple[str, list[Piece]]:
    """Return the task, and the pieces of its time."""
    spelled = spell(" ".join(words.replace(CUT, " ").replace(ASKS, " ").split()))
    pieces = find_pieces(spelled)
    is_time = [False] * len(spelled.text)
    for piece in pieces:
        is_time[piece.start : piece.end] = [True] * (piece.end - piece.start)
    sentence = Sentence(spelled.text, pieces, find_frames(spelled.text, is_time))
    found = with_loose_ends(sentence, due_pieces(sentence))
    spans = [(p.start, p.end, CUT) for p in found] + [
        (f.start, f.end, ASKS) for f in sentence.frames
    ]
    text = task_of(_cut(spelled, spans))
    quoted = [replace(p, words=spelled.quote(p.start, p.end)) if _is_open(p) else p for p in found]
    return "" if NO_TASK.fullmatch(text) else text, quoted


def _cut(spelled: Spelled, spans: list[tuple[int, int, str]]) -> str:
    marked, done = "", 0
    for (start, end), mark in sorted((spelled.source(*span[:2]), span[2]) for span in spans):
        kept = spelled.original[done:start]
        marked, done = marked + re.sub(r"(?i)\b(?:for|at) $", "", kept) + mark, max(done, end)
    return marked + spelled.original[done:]


def _time_pieces(words: str) -> list[Piece]:
    """Return the pieces of a reply that is only a time. A number alone is an hour."""
    if len(words) > MAX_WHEN_LENGTH:
        return []
    bare = _FILLERS.sub("", " ".join(words.split()))
    bare = re.sub(r"(?i)^(?:once|only once|just the once)$", "just once", bare)
    bare = re.sub(r"(?i)^(?:the (?=morning|afternoon|evening)|(?=[ap]\.?m\.?$))", "in the ", bare)
    pieces = whole_pieces(re.sub(r"(?i)^for (?=\D|\d+[ap:])(?!an? |the next)", "", bare))
    if any(piece.has("number") for piece in pieces):
        pieces = whole_pieces(f"at {bare}") if pieces[0].has("number") else pieces
    return pieces


def _answered(pieces: list[Piece], given: list[Piece]) -> list[Piece]:
    """Put a reply's pieces in place of those that said the same kind of thing, or nothing clear."""
    if not given:
        return pieces
    new = {name: words for piece in given for name, words in piece.slots.items()}
    is_repeating = any(repeats(piece.slots) for piece in pieces)
    gone = {*new, "unread"} - {"weekdays" * is_repeating * (not repeats(new))}
    if new.keys() & {*CLOCKS, "part", "length"}:
        gone.add("vague")
    if new.keys() & {*CLOCKS, "number"}:
        gone |= {*CLOCKS, "offset", "zone"} - {"amount"}
        gone |= {"part"} if re.search(r"[ap]m|:", new.get("clock", "")) else set()
    if new.keys() & {*DAYS} and not is_repeating:
        gone |= {*DAYS, *ONLY_IF_REPEATING, "offset"}
    if repeats(new):
        gone |= {"every", "each"} | ({*DAYS} if new.keys() & {*DAYS} else set())
    if (
        re.search(r"sec|min|h", new.get("amount", "").replace("month", "").replace("night", ""))
        or new.keys() & {"minutes", "stamp", "now"}
        or (new.keys() == {"length"} and not is_repeating)
    ):
        return given
    has_clock = bool(new.keys() & {*CLOCKS, "number"})
    kept = [p for p in pieces if not _is_replaced(p, gone, has_clock)]
    return [*kept, *(replace(piece, start=-1) for piece in given)]


def _is_replaced(piece: Piece, gone: set[str], has_clock: bool) -> bool:
    if has_clock and re.search(r"sec|min|hour|hr|\d ?[smh]\b", piece.slots.get("amount", "")):
        return True
    # "Tonight" and "every morning" still give their days when a reply gives the time of day.
    names = piece.slots.keys() - ({"part"} if len(piece.slots) > 1 else set())
    return bool(names & gone)


def _settle(text: str, pieces: list[Piece], now: datetime) -> tuple[str, str | None]:
    """Return the time in words, or else a question."""
    if unread := [piece.words for piece in pieces if _is_open(piece)]:
        return "", f'I cannot tell when "{unread[0][:80]}" is. When exactly?'
    if not pieces:
        return "", WHEN
    at = _joined(pieces)
    if re.search(r"\bat [1-9]\d?(?::\d\d)?(?![\w:])", at) and not any(
        p.has("part") for p in pieces
    ):
        hinted = (f"{at}; {half}" for half, task in _HALVES.items() if task.search(text))
        at = next((each for each in hinted if _is_read(each, now)), at)
    try:
        if len(at) > MAX_WHEN_LENGTH:
            return "", "That names too many times. When exactly?"
        due = read_words(at, now)
    except ValueError as error:
        return "", f'I cannot set "{at.replace(";", ",")}": {error}. When exactly?'
    if not (due.relative or is_after(due.at, now)):
        return "", f'I cannot set "{at}": {PASSED}. When exactly?'
    return at, None


def _joined(pieces: list[Piece]) -> str:
    """Pieces that stood apart are kept apart, or "at 8" and "12 March" might be read as a list."""
    words, end = "", -9
    for piece in pieces:
        is_clear = piece.start == end + 1 or re.match(r"(?:at|on|in|every|until|for) ", piece.words)
        words += (" " if is_clear else "; ") * bool(words) + piece.words
        end = piece.end
    return words


def _is_open(piece: Piece) -> bool:
    return piece.has("vague", "unread")


def _is_read(words: str, now: datetime) -> bool:
    try:
        return len(words) <= MAX_WHEN_LENGTH and bool(read_words(words, now))
    except ValueError:
        return False
