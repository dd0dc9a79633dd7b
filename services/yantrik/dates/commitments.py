"""Finding the future time that a memory commits to, as in "The report is due on Friday".

The rules are strict, because a missed commitment costs less than a false notice.
"""

import re
from datetime import datetime, timedelta

from yantrik.dates import spans
from yantrik.dates.future_days import NEAR_DAY, PERIOD, has_year, named_weekday
from yantrik.dates.mentions import lowered
from yantrik.dates.moments import is_after, next_moment
from yantrik.dates.phrases import Phrase, find_phrases, may_be_other_words
from yantrik.dates.repeats import REPEAT
from yantrik.dates.spans import Span
from yantrik.dates.tense import AHEAD, PAST, clause_around, nearest_verb_is_past
from yantrik.dates.vocabulary import MONTH, VAGUE, WEEKDAY
from yantrik.errors import YantrikError
from yantrik.language.words import MONTHS, WEEKDAYS

_MAX_CHARACTERS = 2000
_MAX_PHRASES = 16
# Substring tests and a pattern that starts at a digit are what keep most texts cheap.
_CUE_WORDS = (*WEEKDAYS, "tomorrow", "tonight", "noon", "midnight", "'clock")
_CUE_UNITS = (" day", " week", " fortnight", " hour", " minute")
_CUE_NUMBER = re.compile(
    rf"[0-9](?:[:/.-]\d|st|nd|rd|th| ?[ap]\.?m\b| {MONTH}\b|(?<=at \d)"
    rf"|(?<=[a-z] \d)(?:{'|'.join(f'(?<={name} .)' for name in MONTHS)}))"
)
# Without a year, a date further off than this is more likely the one that has passed.
_FURTHEST = timedelta(days=335)
_FURTHEST_WITHOUT_VERB = timedelta(days=183)

_MACHINE_LINE = re.compile(
    r"\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|\w=\S|[{}`|\t]|\[\d+\]|\": "
    r"|^\W*(?:[\w/-]+ ){0,3}[\dT-]*\d:\d\d:\d\d"
)
_UNSURE = re.compile(
    r"\b(?:not|no|never|cannot|if|unless|whether|maybe|perhaps|might|could|would|cancell?ed"
    r"|called off|hope|hopefully|wish|usually|always|often|sometimes|normally|typically"
    r"|every|each|example|e\.g)\b|n't\b(?! (?:forget|wait|miss))"
)
_SMALL_TALK = re.compile(
    r"\b(?:see (?:you|ya)|talk (?:to you|more|soon)|good luck|enjoy|have fun)\b"
)
# After these a day is a name, a value or a start: "Black Friday", "API version 2027-02-10".
_NOT_WHEN = re.compile(
    r"\b(?:an?|the|of|last|past|since|from|than|like|black|good|cyber|patch|better|brighter"
    r"|(?:version|build|tag|branch|id|ticket|revision|named|called)(?: is|:)?"
    rf"|{WEEKDAY} (?:to|through)) $"
)
_FIRM = re.compile(
    r"\b(?:will|shall|going to|gonna|due|promised?|deadline|remind|(?:needs?|ha(?:ve|s)) to)\b"
    r"|'ll\b"
)
_LOOKS_BACK = re.compile(r"\b(?:was|were|had|ago|last|yesterday|missed|born)\b")
# A past verb that arranges something still to come.
_ARRANGED = re.compile(
    r"\b(?:promised|agreed|committed|asked|told)\b.* (?:by|before)$"
    r"|\b(?:promised|booked|set|arranged|confirmed)\b.* for$"
    r"|\b(?:moved|postponed|pushed|delayed|extended)\b.* (?:to|until)$"
)
_INNER_VERB = re.compile(r"\b(?:what|that|which|i|we|you|he|she|they) (?:\w+ )?(\w+) on$")
_PLACED = re.compile(r"\b(?:on|by|before|until|for|this)$")


def commitment_span(text: str, said_at: datetime) -> Span | None:
    """Return the first day or instant after `said_at` for which the text announces something."""
    text = text[:_MAX_CHARACTERS]
    plain = lowered(text)
    if not _may_have_time(plain):
        return None
    for phrase in find_phrases(plain)[:_MAX_PHRASES]:
        span = _span(phrase, said_at) if _is_specific(phrase, text, plain) else None
        if span and _is_announced(phrase, plain, span.start - said_at):
            return span
    return None


def _may_have_time(plain: str) -> bool:
    return (
        any(word in plain for word in _CUE_WORDS)
        or ("in " in plain and any(unit in plain for unit in _CUE_UNITS))
        or _CUE_NUMBER.search(plain) is not None
    )


def _is_specific(phrase: Phrase, text: str, plain: str) -> bool:
    """Whether the phrase is one day or instant, and not a period, a name or a log's timestamp."""
    is_vague = any(word in phrase.amount for word in (*VAGUE, "month", "quarter", "year"))
    if is_vague or phrase.is_length or re.fullmatch(PERIOD, phrase.day):
        return False
    ends_clause = not plain[phrase.end : phrase.end + 2].strip()[:1].isalpha()
    words = text[phrase.start : phrase.end]
    is_month = words[-1].isdigit() != words[0].isdigit() and re.search(r"\b(?:Ma[yr]|Dec)", words)
    if may_be_other_words(lowered(words)) and not is_month:
        is_placed = words.lower().startswith(("on ", "by ", "at "))
        if not (is_placed and ends_clause):
            return False
    line = text[text.rfind("\n", 0, phrase.start) + 1 :].partition("\n")[0]
    return not _MACHINE_LINE.search(line)


def _span(phrase: Phrase, said_at: datetime) -> Span | None:
    try:
        moment = next_moment(phrase, said_at)
        if phrase.stamp or phrase.clock or phrase.is_complete():
            span = Span(moment, moment)
        else:
            span = spans.days(moment.date(), 1, said_at.tzinfo)
    except (ValueError, OverflowError, YantrikError):
        return None
    if not is_after(span.start, said_at) or moment.year > spans.LAST_YEAR:
        return None
    return None if _may_be_today(phrase, moment, said_at) else span


def _may_be_today(phrase: Phrase, moment: datetime, said_at: datetime) -> bool:
    """Whether "at 8am" or "on Friday" was moved on only because today's has begun."""
    if phrase.stamp or phrase.amount or "next" in phrase.day or moment.date() == said_at.date():
        return False
    if not phrase.day:
        return "midnight" not in phrase.clock
    is_weekday = not any(map(str.isdigit, phrase.day))
    return is_weekday and named_weekday(phrase.day) == said_at.weekday()


def _is_announced(phrase: Phrase, plain: str, distance: timedelta) -> bool:
    before, after = clause_around(plain, phrase.start, phrase.end)
    clause = f"{before}{plain[phrase.start : phrase.end]}{after}"
    is_question = plain[phrase.end + len(after) :].lstrip(".!…").startswith("?")
    if is_question or any(sign.search(clause) for sign in (_UNSURE, _SMALL_TALK, REPEAT)):
        return False
    lead = re.match(r"(?:on|by|at|in|this) |", plain[phrase.start :])
    preposition = lead[0] if lead else ""
    if _NOT_WHEN.search(before[-20:] + preposition) or not re.search("[a-z]{3}", before + after):
        return False
    if phrase.stamp or has_year(phrase.day) or re.match(rf"{NEAR_DAY}|.*\bnext ", phrase.day):
        return phrase.day != "today" or not nearest_verb_is_past(before, after)
    if _LOOKS_BACK.search(clause):
        return False
    if not phrase.day:
        # "Backups run at 3am" and "tokens expire in 30 days" hold on any day.
        return bool(_FIRM.search(before) or (phrase.amount and before.endswith(" is ")))
    return _looks_ahead(phrase, (before + preposition).rstrip(), after, distance)


def _looks_ahead(phrase: Phrase, before: str, after: str, distance: timedelta) -> bool:
    """Whether a weekday, or a date with no year, means the next one and not the last."""
    if distance > _FURTHEST:
        return False
    if _ARRANGED.search(before[-200:]):
        return True
    is_past = nearest_verb_is_past(before, after)
    if is_past or (is_past is None and distance > _FURTHEST_WITHOUT_VERB):
        return False
    if _dates_an_inner_verb(before):
        return False
    if AHEAD.search(before) or phrase.clock or any(map(str.isdigit, phrase.day)):
        return True
    return bool(_PLACED.search(before))  # and not "Friday is pizza day"


def _dates_an_inner_verb(before: str) -> bool:
    """Whether the time belongs to a past subclause: "we will keep what Bo wrote on Monday"."""
    inner = _INNER_VERB.search(before[-80:])
    return bool(inner and PAST.fullmatch(inner[1]))
