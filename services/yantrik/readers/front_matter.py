"""The YAML or TOML fields at the top of a Markdown file."""

import re
import time
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import yaml

from yantrik.readers.titles import take_date

_MAX_PARSED = 64 << 10  # characters; a longer one is read line by line
_LONGEST_TITLE = 200
_FENCED = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n((?:.*+\n)*?)(?:\1|\.\.\.)[ \t]*+(?:\n|$)")
_KEY_AND_VALUE = re.compile(r"\"?(\w[\w -]{0,60}?)\"? ?[:=](?: |$)(.*)")
_NULLS = ("", "~", "null")

# Keys are compared in lower case, and by their letters alone. The first of each group wins.
_TITLES = ("title", "name")
CREATED = ("date", "created", "createdat", "datecreated", "creationdate", "published", "pubdate")
_MODIFIED = ("updated", "updatedat", "modified", "datemodified", "lastmod", "lastmodified")
# These steer a program, and say nothing about the note's subject.
_SETTINGS = re.compile(r"permalink|slug|layout|cssclass(?:es)?|draft|publish|toc|alwaysapply|uu?id")


class _Field(NamedTuple):
    line: int
    key: str
    value: str


@dataclass(frozen=True)
class FrontMatter:
    title: str = ""
    at: str | None = None
    fields: list[tuple[int, str]] = field(default_factory=list)  # the others: line, "key: value"


def split(text: str) -> tuple[FrontMatter, str]:
    """Return the front matter, and the rest of the text with its line numbers unchanged."""
    if not (found := _FENCED.match(text)):
        return FrontMatter(), text
    fields = _fields(found[2], text.count("\n", 0, found.start(2)) + 1, is_toml=found[1] == "+++")
    if fields is None:
        return FrontMatter(), text
    # The comment keeps a rule that follows from passing for front matter too.
    return _sorted_out(fields), "<!---->" + "\n" * found[0].count("\n") + text[found.end() :]


def _sorted_out(fields: list[_Field]) -> FrontMatter:
    fields = [one for one in fields if one.value]
    named = {_letters(one.key): one for one in reversed(fields)}
    titles = (named[key] for key in _TITLES if key in named)
    title = next((one for one in titles if len(one.value) <= _LONGEST_TITLE), None)
    dates = (named[key] for key in (*CREATED, *_MODIFIED) if key in named)
    date = next((one for one in dates if _time_in(one.value)), None)
    others = [
        (one.line, f"{one.key.replace('_', ' ')}: {one.value}" if one.key else one.value)
        for one in fields
        if one not in (title, date) and _says_something(one)
    ]
    return FrontMatter(
        " ".join(title.value.split()) if title else "", date and _time_in(date.value), others
    )


def _says_something(one: _Field) -> bool:
    key = _letters(one.key)
    return not (
        key in _MODIFIED or _SETTINGS.fullmatch(key) or (key, one.value) == ("type", "note")
    )


def _letters(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def _time_in(value: str) -> str | None:
    """Return a past date in ISO 8601, with its time of day if it has one."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(value)
        if ":" in value and 0 < moment.timestamp() < time.time():
            return moment.isoformat()
    return take_date(value)[0]


def _fields(block: str, line: int, *, is_toml: bool) -> list[_Field] | None:
    """Return the fields, or None if the block is ordinary text between two rules."""
    if len(block) <= _MAX_PARSED:
        with suppress(yaml.YAMLError, ValueError, RecursionError):
            return _toml(block, line) if is_toml else _yaml(block, line)
    # People write "description: Note: this" by hand, which is not YAML.
    return list(_by_line(block, line)) if _KEY_AND_VALUE.match(block.partition("\n")[0]) else None


def _by_line(block: str, first: int) -> Iterator[_Field]:
    key = ""
    for line, text in enumerate(block.split("\n"), first):
        if found := _KEY_AND_VALUE.fullmatch(text):
            key, text = found[1], found[2]
        yield _Field(line, key, text.strip().removeprefix("- ").strip("\"'"))


def _yaml(block: str, first: int) -> list[_Field] | None:
    """Read values as they are written: 0171 stays a phone number, and NO a country."""
    root = yaml.compose(block, yaml.BaseLoader)
    if not isinstance(root, yaml.MappingNode):
        return None
    seen = set[int]()

    def spelled(node: yaml.Node) -> str:
        is_scalar = isinstance(node, yaml.ScalarNode)
        if id(node) in seen and not (is_scalar and len(node.value) <= _LONGEST_TITLE):
            return ""  # aliases could multiply a text without end
        seen.add(id(node))
        if is_scalar:
            return "" if node.value in _NULLS else str(node.value).strip()
        written = block[node.start_mark.index : node.end_mark.index]
        if written.startswith(("[[", "{{")):  # a link, or a template's blank
            return written if written[0] == "[" else ""
        if isinstance(node, yaml.SequenceNode):
            return _joined(map(spelled, node.value))
        return _paired((spelled(key), spelled(value)) for key, value in node.value)

    return [_Field(first + k.start_mark.line, spelled(k), spelled(v)) for k, v in root.value]


def _toml(block: str, first: int) -> list[_Field]:
    starts = (re.split(r"[\s=.\]]", text.lstrip(" \t["))[0] for text in block.split("\n"))
    lines = {key: line for line, key in reversed(list(enumerate(starts, first)))}
    fields = tomllib.loads(block).items()
    return [_Field(lines.get(key, first), key, _spelled(value)) for key, value in fields]


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return _paired((key, _spelled(inner)) for key, inner in value.items())
    if isinstance(value, list):
        return _joined(map(_spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


def _joined(values: Iterator[str]) -> str:
    return ", ".join(filter(None, values))


def _paired(pairs: Iterator[tuple[str, str]]) -> str:
    return "; ".join(f"{key}: {value}" for key, value in pairs if value)
