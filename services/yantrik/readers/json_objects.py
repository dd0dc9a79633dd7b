"""The JSON objects of a file with their line numbers: one a line, or listed in one document."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from yantrik.readers.items import Item, Problem
from yantrik.readers.source import MAX_LINE, Source

MAX_DEPTH = 32

_TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep."
# The keys under which other tools list their records.
_LISTS = ("results", "memories", "relations", "entities", "data")
_LIST_KEY = re.compile(rf'"(?:{"|".join(_LISTS)})"\s*+:\s*+\[')
# What a document picks up when it is copied from a chat or annotated. No JSON line starts so.
_DECORATION = re.compile(r"^[ \t]*+(?:```|//).*+", re.MULTILINE)
_GAP = re.compile(r"[\s,]*+")
_COLON = re.compile(r"\s*+:\s*+")
_OBJECT_LINE = re.compile(r"^\{.*\}[ \t]*+$", re.MULTILINE)


def _finite(digits: str) -> float:
    if not math.isfinite(number := float(digits)):
        raise ValueError("not a finite number")
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def read_objects(source: Source) -> Iterator[Item | Problem]:
    """Yield every record in the file, taken out of any list or wrapper around it."""
    if _is_one_document(_DECORATION.sub("", source.head(1 << 16)).lstrip()):
        yield from _Document(_DECORATION.sub("", source.whole())).records()
        return
    for line in source.lines():
        if isinstance(line, Problem):
            yield line
        elif text := line[1].strip(" \t\xa0\x1a"):
            yield from _read_line(line[0], text)


def _is_one_document(head: str) -> bool:
    first, _, rest = head.partition("\n")
    if first.startswith("["):
        return first.rstrip().endswith(("[", "{", ",")) or not _OBJECT_LINE.match(rest.lstrip())
    if not first.startswith("{"):
        return False
    if rest.lstrip("\n").startswith("{"):
        return first.rstrip().endswith("[")
    return bool(_LIST_KEY.search(first)) or (bool(rest) and not first.rstrip().endswith("}"))


def _read_line(number: int, text: str) -> Iterator[Item | Problem]:
    try:
        value = _DECODER.decode(text.removesuffix(","))
    except (ValueError, RecursionError) as error:
        yield _unreadable(number, error)
        return
    if _is_wrapper(value):
        yield from (_checked(number, element, text) for element in _unwrapped(value))
    else:
        yield _checked(number, value, text)


def _is_wrapper(value: object) -> bool:
    if not isinstance(value, dict) or "text" in value or "record" in value or "memory" in value:
        return False
    if "entityType" in value or "relationType" in value:  # whatever extra fields it has
        return False
    # mem0's command line puts one record, or another wrapper, under "data".
    is_envelope = "command" in value and isinstance(value.get("data"), dict)
    return is_envelope or any(isinstance(value.get(key), list) for key in _LISTS)


def _unwrapped(wrapper: dict[str, Any]) -> Iterator[object]:
    if isinstance(inner := wrapper.get("data"), dict):
        if not _is_wrapper(inner):
            yield inner
        else:
            wrapper = wrapper | inner
    for key in _LISTS:
        if isinstance(wrapper.get(key), list):
            yield from wrapper[key]


def _unreadable(line: int, error: ValueError | RecursionError) -> Problem:
    if isinstance(error, RecursionError):
        return Problem(line, _TOO_DEEP)
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at")
        return Problem(line, f"This is not valid JSON: {cause} at column {error.colno}.")
    return Problem(line, "This holds NaN, an infinity or a number that is too long.")


def _checked(line: int, value: object, written: str) -> Item | Problem:
    if written.count("{") + written.count("[") > MAX_DEPTH and _is_too_deep(value):
        return Problem(line, _TOO_DEEP)
    if not isinstance(value, dict):
        return Problem(line, 'This is not a JSON object such as {"text": "..."}.')
    return Item(line, value)


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return any(isinstance(child, dict | list) for child in level)


class _Document:
    """Walks the outer lists by hand, to know each record's line and to go on after a bad one."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._counted = 0
        self._line = 1

    def records(self) -> Iterator[Item | Problem]:
        while mark := self._peek():
            if mark == "[":
                yield from self._elements()
            elif mark == "{" and self._opens_wrapper():
                yield from self._members()
            else:
                yield self._record()

    def _peek(self) -> str:
        """Return the first character of the next value, or nothing at the end."""
        self._skip(_GAP)
        return self._text[self._position : self._position + 1]

    def _skip(self, pattern: re.Pattern[str]) -> None:
        if match := pattern.match(self._text, self._position):
            self._position += len(match[0])

    def _line_here(self) -> int:
        self._line += self._text.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def _opens_wrapper(self) -> bool:
        try:
            return _is_wrapper(_DECODER.raw_decode(self._text, self._position)[0])
        except (ValueError, RecursionError):
            # Damaged: its lists may still hold good records. What is wrong is reported there.
            return bool(_LIST_KEY.search(self._text, self._position, self._position + 4096))

    def _members(self, *, inner: bool = False) -> Iterator[Item | Problem]:
        self._position += 1
        while self._peek() not in ("}", ""):
            try:
                key, self._position = _DECODER.raw_decode(self._text, self._position)
                self._skip(_COLON)
                if key in _LISTS and self._peek() == "[":
                    yield from self._elements()
                elif key == "data" and self._peek() == "{" and not inner:
                    wraps = self._opens_wrapper()
                    yield from self._members(inner=True) if wraps else [self._record()]
                else:
                    self._position = _DECODER.raw_decode(self._text, self._position)[1]
            except (ValueError, RecursionError) as error:
                yield self._give_up(_unreadable(self._line_here(), error))
        self._position += 1

    def _elements(self) -> Iterator[Item | Problem]:
        self._position += 1
        while (mark := self._peek()) != "]":
            if not mark:
                if self._position == len(self._text):  # past the end, it is already reported
                    yield Problem(self._line_here(), "The file ends inside a list: it was cut off.")
                return
            yield self._record()
        self._position += 1

    def _record(self) -> Item | Problem:
        start, line = self._position, self._line_here()
        try:
            value, self._position = _DECODER.raw_decode(self._text, start)
        except (ValueError, RecursionError) as error:
            return self._skip_record(_unreadable(line, error))
        if self._position - start > MAX_LINE:
            return Problem(line, "This record is over 1 MiB. Split it into several memories.")
        return _checked(line, value, self._text[start : self._position])

    def _skip_record(self, problem: Problem) -> Problem:
        """Go on at the next record with the same indent, or at the end of this list."""
        indent = self._text[self._text.rfind("\n", 0, self._position) + 1 : self._position]
        if indent.strip():
            return self._give_up(problem)
        shallower = rf"|[ \t]{{0,{max(len(indent) - 1, 0)}}}(?=\])"
        following = re.compile(rf"\n(?:{indent}(?=\{{){shallower})").search(
            self._text, self._position
        )
        if not following:
            return self._give_up(problem)
        self._position = following.end()
        return problem

    def _give_up(self, problem: Problem) -> Problem:
        self._position = len(self._text) + 1
        return Problem(problem.line, f"{problem.message} Nothing after it could be read.")
