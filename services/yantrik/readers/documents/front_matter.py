"""The YAML or TOML fields at the top of a Markdown file.

They are split by line and not parsed whole: so each keeps its place, and one slip loses no other.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import yaml

from yantrik.errors import YantrikError
from yantrik.readers.documents.inline import Inline
from yantrik.readers.documents.outline import LONGEST_HEADING, Outline, one_line
from yantrik.readers.front_matter import CREATED

_KEY = r"[\"']?(?P<key>[\w$@][\w .$@/-]{0,80}?)[\"']?[ \t]*+(?::(?!\S)|=)"
_FRONT = re.compile(
    rf"\s*+(?P<fence>---|\+\+\+)[ \t]*+\n(?=(?:(?:#.*+)?\n)*+(?:{_KEY}|\[[\w.]++\]\n))"
    r"(?P<fields>(?:.*+\n)+?)(?:(?P=fence)|\.\.\.)[ \t]*+(?=\n|\Z)"
)
_FIELD = re.compile(_KEY)
_QUOTED = re.compile(r"""(?<![^\s\[,])(?:"([^"\\\n]*+)"|'([^'\n]*+)')(?![^\s\],])""")
_LIST = re.compile(r"\[(?!\[[^\[])(.*)\]", re.DOTALL)
_FOLDING = re.compile(r"[|>][+-]?(?=\n)")


class FrontMatter(NamedTuple):
    rest: str  # the text, with blank lines in place of the fields
    title: str = ""
    at: float | None = None


def take_front_matter(text: str, outline: Outline) -> FrontMatter:
    """Add each field to the outline as "key: value", except the title and the date."""
    if not (front := _FRONT.match(text)):
        return FrontMatter(text)
    fields = list(_fields(front["fields"], text.count("\n", 0, front.start("fields")) + 1))
    named = {re.sub("[ _-]", "", key.lower()): (line, value) for line, key, value in fields}
    title_line, title = named.get("title", (0, ""))
    dates = ((named[key][0], _date(named[key][1])) for key in CREATED if key in named)
    date_line, at = next((date for date in dates if date[1] is not None), (0, None))
    inline = Inline("")
    if len(title) > LONGEST_HEADING:
        title_line, title = 0, ""
    for line, key, value in fields:
        if line not in (title_line, date_line) and (words := inline.clean(_bare(value))).strip():
            outline.add(f"{key}: {words}".replace(": \n", ":\n", 1), line, "item")
    rest = "\n" * front[0].count("\n") + text[front.end() :]
    return FrontMatter(rest, inline.clean(_scalar(title)), at)


def _fields(source: str, first: int) -> Iterator[tuple[int, str, str]]:
    """Yield each field's line, its key, and its value with the lines that continue it."""
    start, key, lines = 0, "", list[str]()
    for number, line in enumerate(source.split("\n"), first):
        if field := _FIELD.match(line):
            if key:
                yield start, key, "\n".join(lines).rstrip()
            start, key, lines = number, field["key"], [line[field.end() :].strip()]
        elif line.startswith("#") or re.fullmatch(r"\[++[\w.]++\]++", line):  # or a TOML table
            lines.append("")
        else:
            lines.append(line.strip())
    if key:
        yield start, key, "\n".join(lines).rstrip()


def _bare(value: str) -> str:
    """Return a value without its quotes and a list's brackets."""
    if folding := _FOLDING.match(value):
        return value[folding.end() :]
    if listed := _LIST.fullmatch(value):
        value = listed[1]
    return _QUOTED.sub(lambda quoted: quoted[1] or quoted[2] or "", value)


def _scalar(value: str) -> str:
    if not value.startswith(('"', "'")):
        return one_line(_bare(value))
    try:
        parsed = yaml.load(value, yaml.BaseLoader)  # which reads TOML's strings too
    except (yaml.YAMLError, ValueError, OverflowError):
        return value
    return parsed if isinstance(parsed, str) else value


def _date(value: str) -> float | None:
    from yantrik.dates import parse_time  # slow to import, and most notes have no date

    if len(value) > LONGEST_HEADING or not re.search(r"\d{4}", value):  # "today" is no date
        return None
    stamp = _scalar(value).partition(" #")[0].strip("[]")
    try:
        return datetime.fromisoformat(stamp).timestamp()
    except (ValueError, OverflowError):
        now = datetime.now().astimezone()
    try:
        return parse_time(stamp, now.tzinfo or UTC, now).start.timestamp()
    except YantrikError:
        return None  # such as 01/02/2024, which stays a field
