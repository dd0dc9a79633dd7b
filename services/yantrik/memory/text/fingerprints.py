"""An error's fingerprint: its text without the details that change between occurrences.

"a.py:12: cannot open /srv/x after 30 s" gives "cannot open # after #".
"""

import re
from collections import Counter
from functools import lru_cache

_QUOTES = str.maketrans('‘’“”`"', "''''''")
_READ_CHARACTERS = 300
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
_PATH_LETTERS = r"\w.~+@%-"
# Substitutions, applied in order. Each removes one sort of detail.
_PLACES = (
    # A failed test's values, and its parameters.
    (r"^FAILED [^\s:]+(::[\w:]+).*", r"FAILED \1"),
    # Times.
    (rf"\d{{4}}[-/]\d\d[-/]\d\d(?:[T ]{_CLOCK}(?:Z|[+-]\d\d:?\d\d| UTC)?)?", "#"),
    (rf"\b(?:[A-Z][a-z][a-z] ){{1,2}}\d\d? {_CLOCK}|(?<![\w:.])(?=\d+:\d\d:){_CLOCK}", "#"),
    (r"^(?:\[?#\]? +)+", ""),
    # The pid in a shell's report of a killed program, which must not pass for an HTTP status.
    (r"^(\S+: line \d+:) +\d+ (?=[A-Z])", r"\1 # "),
    # Where it happened: in a shell or a linker, or at a place in a file.
    (r"^(?:\S*/)?-?(?:ba|da|z)?sh:(?: ?(?:line )?\d+:)? |^\S*\bld(?:\.\w+)?: ", ""),
    (r"^(?:[/.~][^:]*|[^\s:]+)(?:(?::\d+){1,2}|\(\d+,\d+\)|:\(\S+\)|: line \d+|: \d+): ", ""),
    (r"^(?:(\S+): not found|command not found: (\S+))$", r"\1\2: command not found"),
    (r"\b(\w+://[\w.-]+)[^\s']*", r"\1"),
)
# A header or a scoped package has a slash too, but is what the error is about.
_PATHS = (
    (r"'(?:~|\.{1,2})?/[^']*'", "'#'"),
    (rf"(?<![^\s'(\[=<])(?!@|[\w/.+-]+\.h(?:pp)?\b)[{_PATH_LETTERS}]*+/[/{_PATH_LETTERS}]*+", "#"),
)
_FOLDERS = (
    (r"'(?:~|\.{1,2})?/(?:[^']*/)?", "'"),
    (rf"(?<![^\s'(\[=<])(?!@)(?:[{_PATH_LETTERS}]*+/)++", ""),
)
_NUMBERS = (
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
_RULES = {
    names: [(re.compile(pattern), new) for pattern, new in (*_PLACES, *paths, *_NUMBERS)]
    for names, paths in ((False, _PATHS), (True, _FOLDERS))
}
_MORE = re.compile(r" \(and (\d+) more\)$")
_COMPARED = re.compile(r"FAILED .* - (?:AssertionError: )?assert (.+) == (.+)")


def fingerprint(error: str) -> str:
    """Return the fingerprint of the first line. Names count; paths, ids and times do not."""
    return of_line(error.partition("\n")[0])


def names_the_same_files(one: str, other: str) -> bool:
    """Whether two errors with the same fingerprint also have the same file names."""
    return len({of_line(error.partition("\n")[0], names=True) for error in (one, other)}) == 1


def persists(before: str, after: str) -> bool:
    """Whether a second run of a command got no further: it still has each of its errors."""
    (old, old_rest), (new, new_rest) = _listed(before), _listed(after)
    if fingerprint(before) != fingerprint(after) or _is_another_assertion(before, after):
        return False
    return old <= new and old_rest <= new_rest


def _listed(error: str) -> tuple[Counter[str], int]:
    """Return the fingerprints of an error's lines, and the N of its ending "(and N more)"."""
    more = _MORE.search(error)
    lines = _MORE.sub("", error).split("\n")
    return Counter(of_line(line, names=True) for line in lines), int(more[1]) if more else 0


def _is_another_assertion(before: str, after: str) -> bool:
    """Whether both sides of the comparison changed. A wrong fix changes only one of them."""
    old, new = _COMPARED.match(before), _COMPARED.match(after)
    return bool(old and new and old[1] != new[1] and old[2] != new[2])


@lru_cache(16384)
def of_line(line: str, *, names: bool = False) -> str:
    """Return one line's fingerprint. With `names`, a path keeps its last part."""
    line = " ".join(line[:_READ_CHARACTERS].translate(_QUOTES).split())
    for pattern, replacement in _RULES[names]:
        line = pattern.sub(replacement, line)
    return line.casefold().rstrip(". ")
