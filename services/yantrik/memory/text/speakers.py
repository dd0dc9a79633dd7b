"""Who speaks in a line of a transcript, such as "Ada: I moved to Leeds"."""

import re

ANY_SPEAKER = "said:"

_LABEL = re.compile(r"([^\W\d_]{2,24})(?: [^\W\d_]{2,24})?: ")
_NAME = re.compile(r"\b([^\W\d_]{2,24})(?:['’]s)?\b")


def speaker_term(name: str) -> str:
    """Return the index term for a speaker. No ordinary word gives the same term."""
    return ANY_SPEAKER + name.casefold()


def speaker_terms(text: str) -> list[str]:
    label = _LABEL.match(text)
    return [ANY_SPEAKER, speaker_term(label[1])] if label else []


def possible_names(query: str) -> set[str]:
    return {name.casefold() for name in _NAME.findall(query)}


def without(names: set[str], query: str) -> str:
    """Remove these names from the query, unless nothing would be left."""
    rest = _NAME.sub(lambda found: "" if found[1].casefold() in names else found[0], query)
    return rest if any(map(str.isalnum, rest)) else query
