"""An error without what changes from one occurrence to the next."""

import re
from functools import lru_cache

_QUOTES = str.maketrans('‘’“”`"', "''''''")
_READ_CHARACTERS = 300
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
_PATH_LETTERS = r"\w.~+@%-"
# In order. Each takes out one sort of detail.
_DETAILS = (
    # A failed test's values, and its parameters.
    (r"^FAILED [^\s:]+(::[\w:]+).*", r"FAILED \1"),
    # Times.
    (rf"\d{{4}}[-/]\d\d[-/]\d\d(?:[T ]{_CLOCK}(?:Z|[+-]\d\d:?\d\d| UTC)?)?", "#"),
    (rf"\b(?:[A-Z][a-z][a-z] ){{1,2}}\d\d? {_CLOCK}|(?<![\w:.])(?=\d+:\d\d:){_CLOCK}", "#"),
    (r"^(?:\[?#\]? +)+", ""),
    # Where it happened: in a shell or a linker, or at a place in a file.
    (r"^(?:\S*/)?-?(?:ba|da|z)?sh:(?: ?(?:line )?\d+:)? |^\S*\bld(?:\.\w+)?: ", ""),
    (r"^(?:[/.~][^:]*|[^\s:]+)(?:(?::\d+){1,2}|\(\d+,\d+\)|:\(\S+\)|: line \d+|: \d+): ", ""),
    (r"^(?:(\S+): not found|command not found: (\S+))$", r"\1\2: command not found"),
    # Paths. A header or a scoped package has a slash too, but is what the error is about.
    (r"\b(\w+://[\w.-]+)[^\s']*", r"\1"),
    (r"'(?:~|\.{1,2})?/[^']*'", "'#'"),
    (rf"(?<![^\s'(\[=<])(?!@|[\w/.+-]+\.h(?:pp)?\b)[{_PATH_LETTERS}]*+/[/{_PATH_LETTERS}]*+", "#"),
    # Ids and addresses.
    (r"(?i)\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]+)\b", "#"),
    (r"(?i)(?<![a-z0-9])(?=[a-f]*\d|[a-f]{7})[0-9a-f]{7,}+(?![a-z0-9])", "#"),
    (r"(?<![A-Za-z0-9])(?=(?:[A-Za-z]*+\d++){2})[A-Za-z0-9]{12,}+|\btmp\w{6,}", "#"),
    (r"\b\d{1,3}(?:\.\d{1,3}){3}\b|(?<=[a-z][_-])\d{4,}\b", "#"),
    # Amounts. Another number is kept only if it is a version, or names the error.
    (r"\b\d+(?:\.\d+)? ?(?:[mnµ]?s|secs?|seconds?|min|[kKMG]i?B|bytes)\b", "#"),
    (r"(?i)\b(errno|error|code|status|http|httperror|signal)[ :=]{1,2}(\d{1,4})\b", r"\1_\2"),
    (r"(?<![\w.+-])(?![45]\d\d [A-Z])\d++(?!\w|\.\d)", "#"),
)
_RULES = [(re.compile(pattern), replacement) for pattern, replacement in _DETAILS]


def fingerprint(error: str) -> str:
    """Of its first line. Paths, line numbers, ids and times do not count; names do."""
    return of_line(error.partition("\n")[0])


@lru_cache(16384)
def of_line(line: str) -> str:
    line = " ".join(line[:_READ_CHARACTERS].translate(_QUOTES).split())
    for pattern, replacement in _RULES:
        line = pattern.sub(replacement, line)
    return line.casefold().rstrip(". ")
