"""The few lines of a program's output that say what went wrong."""

import re
from itertools import pairwise

from yantrik.hooks.events import ends_of
from yantrik.redaction import redact, strip_controls
from yantrik.redaction.patterns import Lazy, mentions

MAX_LINES = 3
MAX_LINE_CHARACTERS = 300

_READ_OF_A_LINE = 2000
_TRACEBACK = "Traceback (most recent call last):"
_CUES = (
    *("err", "fatal", "exception", "panic", "not found", "undefined", "e: ", "conflict"),
    *("rejected", ".go:", "fault", "no such", "denied", "refused", "*** ", "no module"),
)
_EXCEPTION = r"[\w.$]{0,200}(?:Error|Exception)\b"
_RAISED_IN_TEST = Lazy(rf"E {{2,}}+(?!AssertionError)({_EXCEPTION}.*)")
_FAILED_TEST = Lazy(r"(?:FAILED \S+::|FAIL: test|--- FAIL: |test \S+ \.\.\. FAILED)")
_PANIC = Lazy(r"thread '.*'(?: \(\d+\))? (panicked at .+:\d+:\d+:)$")
_ERROR = Lazy(
    rf"^(?:Uncaught |Caused by: |Exception in thread \S+ )?{_EXCEPTION}(?: \[\w+\])?(?::|$)"
    r"|(?:^|: |\) )(?i:fatal error|error|fatal|panic)(?:\[\w+\]| [A-Z]+\d+)?: "
    r"|^(?:npm (?:ERR!|error) |E: |CONFLICT \(|! \[(?:remote )?rejected\]|\S+\.go:\d+:\d+: )"
    r"|undefined reference to |command not found|: not found$|' panicked at |: \*\*\* "
    r"|Segmentation fault|: (?:No such file or directory|Permission denied|Connection refused)"
    r"|: No module named "
)
# These only pass on another program's failure, and read the same whatever that was.
_RELAY = Lazy(
    r"ld returned \d|\*\*\* \[|subprocess-exited-with-error|metadata-generation-failed"
    r"|could not compile|aborting due to|failed to push some refs|command '.*' failed"
    r"|^npm \S+ (?:code|errno|syscall|path|A complete log)\b|CalledProcessError"
)
_BUILT_IN_TYPE = r"'(?:NoneType|int|float|str|bytes|bool|list|tuple|dict|set|\W{1,3})'"
_NAMELESS = Lazy(
    r"^(?:(?:Index|ZeroDivision|Recursion)Error\b|StopIteration\b|ValueError: .* values to unpack"
    rf"|TypeError: [^'(]*+(?:\(s\)[^'(]*+)?(?:{_BUILT_IN_TYPE}[^'(]*+)++$)|Segmentation fault"
)
_PLACE = "raised in "
# In a traceback, in pytest's report, and in a gist.
_FRAME = Lazy(rf'File "(.+\.py)", line \d|(\S+\.py):\d+: |{_PLACE}(.+\.py)$')
_COMPLAINT = Lazy(
    r"(?i)\b(?:error|fail(?:ed|ure|s)?|can(?:not|'t)|could(?: not|n't)|unable|invalid|missing"
    r"|unknown|not|denied|refused|timed out)\b"
)


def gist(output: str, *, failed: bool) -> str:
    """Return the redacted lines that best explain an error, such as a traceback's "KeyError: 'x'".

    If the command `failed` with no clear error line, vaguer complaints or the last line are used.
    """
    lines = _lines(output)
    found = _of_tests(lines) or _of_traceback(lines) or _of_panic(lines) or _errors(lines)
    if not found and failed:
        found = _complaints(lines)
    if len(found) == 1 and names_nothing(found[0]):
        found += _place(lines)
    distinct = list(dict.fromkeys(line.strip() for line in found))
    shown = "\n".join(redact(line).text[:MAX_LINE_CHARACTERS] for line in distinct[:MAX_LINES])
    more = len(distinct) - MAX_LINES
    return f"{shown} (and {more} more)" if more > 0 else shown


def names_nothing(error: str) -> bool:
    """Return whether unrelated bugs share this message, so that only its file tells them apart."""
    return bool(_NAMELESS().search(error.partition("\n")[0]))


def place_in(error: str) -> str:
    """Return the file that a gist names as the place of its error, or nothing."""
    return error.partition(f"\n{_PLACE}")[2]


def _place(lines: list[str]) -> list[str]:
    """Return the file of the innermost frame that is not a library's."""
    frames = (_FRAME().match(line.strip()) for line in lines if ".py" in line)
    files = [frame[1] or frame[2] or frame[3] for frame in frames if frame]
    own = [file for file in files if "/lib/python" not in file]
    return [_PLACE + file.rpartition("/")[2] for file in own[-1:]]


def _lines(output: str) -> list[str]:
    lines = strip_controls(ends_of(output)).split("\n")
    return [line[:_READ_OF_A_LINE].rstrip() for line in lines if line.strip()]


def _of_tests(lines: list[str]) -> list[str]:
    """Return pytest's exceptions, or else the failed tests: an assertion's values vary by run."""
    raised = (_RAISED_IN_TEST().match(line) for line in lines if line.startswith("E  "))
    tests = (line for line in lines if "FAIL" in line and _FAILED_TEST().match(line.lstrip()))
    return [found[1] for found in raised if found] or list(tests)


def _of_traceback(lines: list[str]) -> list[str]:
    """Return Python's exception: the first line indented no further than "Traceback"."""
    starts = [number for number, line in enumerate(lines) if line.endswith(_TRACEBACK)]
    if not starts:
        return []
    depth, source = _depth(lines[starts[-1]]), ""
    for line in lines[starts[-1] + 1 :]:
        if _depth(line) > depth:
            source = line.strip() if line.strip(" ^~") else source
        elif _RELAY().search(line):
            break
        else:  # a bare AssertionError says nothing without its statement
            bare = ":" not in line and source and not source.startswith('File "')
            return [f"{line}: {source}" if bare else line]
    return []


def _of_panic(lines: list[str]) -> list[str]:
    """Return Rust's first panic, whose message is on the line after its place."""
    for line, message in pairwise(lines):
        if "panicked" in line and (found := _PANIC().match(line.lstrip())):
            return [f"{found[1]} {message.strip()}"]
    return []


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _errors(lines: list[str]) -> list[str]:
    cued = (line.strip() for line in lines if mentions(line.lower(), _CUES))
    found = [line for line in cued if _ERROR().search(line) and not _is_quoted_source(line)]
    return [line for line in found if not _RELAY().search(line)] or found


def _is_quoted_source(line: str) -> bool:
    return "| " in line[:12] and bool(re.match(r"\d* *\| ", line))


def _complaints(lines: list[str]) -> list[str]:
    # Redacted together first: the last line may be part of a key that spans several.
    last = redact("\n".join(lines[-30:])[-4 * _READ_OF_A_LINE :]).text.split("\n")
    last = last[1:] if sum(map(len, lines[-30:])) + 30 > 4 * _READ_OF_A_LINE else last
    return [line for line in last if _COMPLAINT().search(line)] or last[-1:]
