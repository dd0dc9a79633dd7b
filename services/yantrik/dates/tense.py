"""Telling the tense of an English clause, roughly."""

import re

from yantrik.language.sentences import STOP

_IRREGULAR = """
    was were had did went got made took came saw said told gave found left met ran sent wrote built
    bought sold paid spent broke began became brought caught chose drove ate fell felt flew forgot
    heard held kept knew led lost rode rang sang sat slept spoke stood swam taught thought threw won
    woke wore drank drew grew hung lent rebuilt rewrote reran undid froze stole blew fought born
    been done gone seen taken given written broken wasn't weren't didn't hadn't
"""
# These are the same in the past, so they count only after a subject or at the start of a note.
_UNCHANGING = r"(?:^|\b(?:i|we|he|she|they) )(?:put|set|cut|quit|hit|read|shut|reset|split|hurt)"
_NOT_VERBS = "need|speed|feed|seed|embed|proceed|exceed|succeed|indeed|hundred|shed|bleed|breed"

PAST = re.compile(
    rf"\b(?:{'|'.join(_IRREGULAR.split())}|(?!(?:{_NOT_VERBS})\b)[a-z]{{2,30}}ed)\b|{_UNCHANGING}\b"
)
AHEAD = re.compile(
    r"\b(?:will|won't|shall|going to|gonna|due|deadline|upcoming|(?:re)?scheduled|planned"
    r"|plan(?:s|ning)? to|supposed to|expected|(?:decided|agreed|promised|wanted|asked|hoped) to"
    r"|needs? to|have to|must|should|remind|every|each)\b|'ll\b"
)
PRESENT = re.compile(
    r"\b(?:is|are|am|expires|starts|ends|begins|opens|closes|renews|leaves|arrives|ships|happens"
    r"|takes|falls|runs)\b|'(?:m|re)\b|\b(?:it|what|that|when|who)'s\b"
)
_CLAUSE_END = re.compile(rf"(?:{STOP})\s?|[.!?]$|;(?:\s|$)|\n|,? but |, (?:so|and) ")


def clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    """Return the parts of the same clause before `start` and after `end`."""
    return _CLAUSE_END.split(text[:start])[-1], _CLAUSE_END.split(text[end:], maxsplit=1)[0]


def nearest_verb_is_past(before: str, after: str) -> bool | None:
    """Whether the verb nearest to a time is in the past tense, or None if there is no verb."""
    if AHEAD.search(before):
        return False
    pasts, presents = list(PAST.finditer(before)), list(PRESENT.finditer(before))
    if presents:
        # A participle right after "is" stays in the present: "the office is closed on Friday".
        return bool(pasts) and before.count(" ", presents[-1].end(), pasts[-1].start()) > 2
    if pasts:
        return True
    past, other = PAST.search(after), AHEAD.search(after) or PRESENT.search(after)
    if other:
        return past is not None and past.start() < other.start()
    return True if past else None
