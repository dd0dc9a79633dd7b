"""Reading a request for a reminder: "ping me in 10 to stretch" is a task and a time."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from yantrik.dates.due import MAX_WHEN_LENGTH, read_words
from yantrik.dates.moments import PASSED, is_after
from yantrik.dates.when import halves
from yantrik.dates.when.framing import ASKS, CUT, NO_TASK, find_frames, task_of
from yantrik.dates.when.loose_ends import with_loose_ends
from yantrik.dates.when.owners import due_pieces
from yantrik.dates.when.pieces import Piece, find_pieces
from yantrik.dates.when.replies import answered, needs_a_day, time_pieces
from yantrik.dates.when.sentences import Sentence
from yantrik.dates.when.spelling import Spelled, spell

MAX_REQUEST_LENGTH = 1500
_MAX_PIECES = 60  # times and numbers in one request
WHEN, WHAT = "When?", "What shall I remind you of?"

# What comes between a reminder and its new time. After `bare` there is no "to".
_MOVE_LINK = re.compile(
    r"(?i)(?:^| )(?:to|until|till|for|(?=(?:in|at|on|every) )) ?\b"
    r"|(?P<bare>\b(?:reminder|alarm|alert|nudge|one|be)[:,]? (?:-> )?"
    r"(?!(?:to|until|till|for|by)\b)"
    r"| (?=(?:tomorrow|today|tonight|(?:next |this )?\w+day) at ))"
)


@dataclass(frozen=True)
class Request:
    text: str  # the task, or ""
    at: str  # words that `read_when` reads as the time that was meant, or "" while that is open
    question: str | None  # what to ask before the reminder can be set


def read_request(words: str, now: datetime, *replies: str) -> Request:
    """Read a request, with the person's replies to the questions that it has led to so far."""
    if max(map(len, (words, *replies))) > MAX_REQUEST_LENGTH:
        return Request("", "", "That is too long. Can you say it in fewer words?")
    text, pieces = _split(words)
    for reply in replies:
        given = time_pieces(reply)
        if not given and (not text or _settle(words, text, pieces, now)[1]):
            task, given = _split(reply)
            text = text or task
        pieces = answered(pieces, given)
    at, question = _settle(words, text, pieces, now)
    return Request(text, at, question or (None if text else WHAT))


def is_time_phrase(words: str, now: datetime) -> bool:
    """Whether the words are only a time, such as "ok, make it 5pm". It may still be unclear."""
    return bool(time_pieces(words)) or _is_read(words, now)


def has_time_words(words: str) -> bool:
    """Whether any of the words name a day or a time, even as in "tomorrow's"."""
    return bool(find_pieces(spell(re.sub(r"['’]s\b", "", " ".join(words.split())))))


def split_move(words: str, now: datetime) -> tuple[str, str] | None:
    """Split "the dentist one to Friday at 4" into what is moved, and words for `read_when`."""
    words = " ".join(words.split())
    if len(words) > MAX_WHEN_LENGTH:
        return None
    for link in _MOVE_LINK.finditer(words):
        pieces = time_pieces(words[link.end() :])
        if link["bare"] and any(p.has("length", "offset", "amount", "window") for p in pieces):
            continue  # "the alarm an hour later" does not count from now
        at = _joined(pieces)
        subject = words[: link.end() if link["bare"] else link.start()].rstrip(" :,->")
        if at and subject and _is_read(at, now):
            old = re.search(r"(?i) from (.*)$", subject)
            return subject[: old.start()] if old and time_pieces(old[1]) else subject, at
        if at and subject:
            return None  # a shorter ending would be half of the time
    return None


def _split(words: str) -> tuple[str, list[Piece]]:
    """Return the task, and the pieces of its time."""
    spelled = spell(" ".join(words.replace(CUT, " ").replace(ASKS, " ").split()))
    if len(pieces := find_pieces(spelled)) > _MAX_PIECES:
        return "", [Piece(0, 0, words, {"unread": words})]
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
    if NO_TASK.fullmatch(text):  # an alarm or a timer needs no other task
        named = re.search(r"\b(?:alarm|timer|countdown)\b", spelled.text)
        text = named[0] if named else ""
    return text, quoted


def _cut(spelled: Spelled, spans: list[tuple[int, int, str]]) -> str:
    marked, done = "", 0
    for (start, end), mark in sorted((spelled.source(*span[:2]), span[2]) for span in spans):
        kept = spelled.original[done:start]
        marked, done = marked + re.sub(r"(?i)\b(?:for|at) $", "", kept) + mark, max(done, end)
    return marked + spelled.original[done:]


def _settle(words: str, text: str, pieces: list[Piece], now: datetime) -> tuple[str, str | None]:
    """Return the time in words, or else a question."""
    if unread := next(filter(_is_open, pieces), None):
        ask = "When exactly, and on which day?" if needs_a_day(unread) else "When exactly?"
        return "", f'I cannot tell when "{unread.words[:80]}" is. {ask}'
    if not pieces:
        return "", WHEN
    at = _joined(pieces)
    if clock := halves.bare_hour(pieces):
        if _is_read(at, now) and halves.is_in_doubt(clock, words, text, pieces, now):
            return "", f'When is "{clock}": am or pm?'
        hinted = (f"{at}; {half}" for half in halves.shown_halves(text))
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
