"""Adding and changing tables in TOML text, and keeping its comments and layout.

tomlkit regroups a whole file's tables and respaces inline values. So it edits only an inline
entry of ours that must be updated or that someone has reworded, and sees only that part.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from os.path import commonprefix
from typing import Any, NamedTuple

import tomlkit

from yantrik.connect.draft import Draft
from yantrik.errors import YantrikError

Table = dict[str, Any]

_MARK = "# added by yantrik connect"
_MAY_BE_HEADER = re.compile(r"^[ \t]*\[", re.MULTILINE)
_MAY_OPEN_VALUE = re.compile(r"=[ \t]*[\[{]")
_REMARKS = re.compile(r"(?:\r?\n[ \t]*+(?:#[^\r\n]*+)?)*+\Z")


class _Section(NamedTuple):
    """A header and its keys, or the keys above the first header."""

    start: int
    end: int  # before the comments that lead up to the next header
    header: Table
    content: Table


class TomlText:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._parsed()

    def get(self, key: str, kind: type) -> Any:
        """Return the table or list of that name, empty if it is missing. Refuse any other type."""
        if not isinstance(value := self._parsed().get(key, kind()), kind):
            shape = f"a list of [[{key}]] tables" if kind is list else "a table"
            raise self.fault(key, None, f"{key!r} is not {shape}", "Make it one, or take it out")
        return value

    def fault(self, key: str, name: str | None, cause: str, fix: str) -> YantrikError:
        section = self._holding(key, name)[0]
        line = re.compile(rf"^[^#\n]*\b{re.escape(name or key)}\b", re.MULTILINE)
        found = line.search(self._draft.text, section.start, section.end)
        return self._draft.fault(found.start() if found else section.start, cause, fix)

    def add(self, key: str, name: str | None, table: Table) -> None:
        """Add the table as [key.name], or with no name as one more [[key]]."""
        body, newline = self._written(key, name, table), self._draft.newline
        if _parse(self._draft.text + newline + body) is not None:
            self._draft.add_paragraph(body, newline)
            return
        # The value is inline. An inline table may not end in a comma.
        entry = _entry(name, table) + ("" if name and not self._parsed()[key] else ", ")
        openings = _MAY_OPEN_VALUE.finditer(self._draft.text)
        if not any(self._resize(key, 1, found.end(), found.end(), entry) for found in openings):
            raise self.fault(key, None, f"{key!r} cannot be added to", "Write it with [headers]")

    def replace_named(self, key: str, name: str, table: Table | None) -> None:
        """Replace [key.name]. A table of None removes it, with its sub-tables."""
        placed = table is None
        for section in reversed(sections := self._holding(key, name)):
            if name not in section.header.get(key, {}):
                self._remove_inline(key, name)
            elif table is not None and section is sections[0]:
                self._draft.splice(section.start, section.end, self._written(key, name, table))
                placed = True
            else:
                self._cut(section)
        if table is not None and not placed:
            self.add(key, name, table)

    def replace_listed(self, key: str, index: int, table: Table | None) -> None:
        """Replace one [[key]] table. A table of None removes it."""
        sections = [found for found in self._sections() if found.header == {key: [{}]}]
        if not sections and table is None:
            self._remove_inline(key, index)
        elif not sections:
            self._edit_inline(key, None, lambda held: held[index].update(table))
        elif table is None:
            self._cut(sections[index])
        else:
            start, end, *_ = sections[index]
            self._draft.splice(start, end, self._written(key, None, table))

    def _parsed(self) -> Table:
        try:
            return tomllib.loads(self._draft.text)
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            line = found[1] if found else self._draft.line_of(len(self._draft.text.rstrip()))
            raise YantrikError(
                f"{self._draft.path}, line {line}: not valid TOML ({cause}). Mend it there."
            ) from None

    def _sections(self) -> Iterator[_Section]:
        text, start = self._draft.text, 0
        for end in (*(found.start() for found in _MAY_BE_HEADER.finditer(text)), len(text)):
            # A bracket inside a string or a list leaves the text before it unfinished.
            if (content := _parse(part := text[start:end])) is None:
                continue
            header = _parse(part.partition("\n")[0] + "\n") if _MAY_BE_HEADER.match(part) else {}
            trimmed = _REMARKS.sub("", part, count=1)
            length = len(trimmed if _parse(trimmed) is not None else part.rstrip())
            yield _Section(start, start + length, header or {}, content)
            start = end

    def _holding(self, key: str, name: str | None) -> list[_Section]:
        holders = (section for section in self._sections() if key in section.content)
        return [section for section in holders if name is None or name in section.content[key]]

    def _cut(self, section: _Section) -> None:
        crlf = self._draft.text.endswith("\r\n", 0, section.start)
        self._draft.cut_paragraph(section.start, section.end, "\r\n" if crlf else "\n")

    def _resize(self, key: str, by: int, start: int, end: int, added: str = "") -> bool:
        """Splice only if the key then gains `by` entries: the place may be inside a string."""
        after = _parse(self._draft.text[:start] + added + self._draft.text[end:])
        if after is None or len(after.get(key, ())) != len(self._parsed()[key]) + by:
            return False
        self._draft.splice(start, end, added)
        return True

    def _remove_inline(self, key: str, which: str | int) -> None:
        name = which if isinstance(which, str) else None
        entry = re.escape(_entry(name, self._parsed()[key][which]))
        places = re.finditer(f"{entry}(, )?", self._draft.text)
        if not any(self._resize(key, -1, *found.span()) for found in places):
            self._edit_inline(key, name, lambda held: held.pop(which))

    def _edit_inline(self, key: str, name: str | None, change: Callable[[Any], object]) -> None:
        start, end, *_ = self._holding(key, name)[0]
        document = tomlkit.parse(old := self._draft.text[start:end])
        change(document[key])
        new = document.as_string()
        # Only what differs, so that a dry run shows none of the rest.
        head = len(commonprefix([old, new]))  # noqa: RUF071 - these are texts, not paths
        tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))  # noqa: RUF071
        self._draft.splice(start + head, end - tail, new[head : len(new) - tail])
        self._parsed()

    def _written(self, key: str, name: str | None, table: Table) -> str:
        header = f"[{key}.{name}]" if name else f"[[{key}]]"
        lines = (
            f"{tomlkit.key(k).as_string()} = {_inline(v).as_string()}" for k, v in table.items()
        )
        return self._draft.newline.join([f"{header} {_MARK}", *lines])


def _parse(text: str) -> Table | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _entry(name: str | None, table: Table) -> str:
    value = str(_inline(table).as_string())
    return f"{name} = {value}" if name else value


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(inner) for key, inner in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)
