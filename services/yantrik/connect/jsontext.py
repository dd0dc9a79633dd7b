"""Changing values in JSON text, and keeping its comments and layout.

put(("a", "b"), 1) on `{"x": 0}` inserts only `, "a": {"b": 1}`, and remove cuts that out again.
"""

import json
import re
from typing import Any, NamedTuple

from yantrik.connect.draft import Draft
from yantrik.errors import YantrikError

Route = tuple[str | int, ...]

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"|(//[^\r\n]*|/\*(?s:.*?)\*/)')
_STRING_OR_LAST_COMMA = re.compile(r'"(?:[^"\\\n]|\\.)*+"|(,)(?=\s*+[]}])')
_SPACE = re.compile(r"[ \t\r\n]*")
_INDENT = re.compile(r"[ \t]*")
_DECODER = json.JSONDecoder()
_KINDS: dict[type, str] = {dict: "an object, {...}", list: "a list, [...]"}


class _Item(NamedTuple):
    key: str | int
    start: int  # of the key, if it has one
    value_start: int
    end: int
    value: Any


class JsonText:
    def __init__(self, draft: Draft, *, comments: bool = False, last_commas: bool = False) -> None:
        self._draft, self._comments, self._last_commas = draft, comments, last_commas
        self._read()

    def get(self, route: Route, kind: type) -> Any:
        """Return the object or list at the route, empty if it is missing. Refuse any other type."""
        item = self._find(route)
        if item and not isinstance(item.value, kind):
            what = repr(_dotted(route)) if route else "the file's content"
            raise self.fault(route, f"{what} is not {_KINDS[kind]}", "Make it one, or take it out")
        return item.value if item else kind()

    def fault(self, route: Route, cause: str, fix: str) -> YantrikError:
        return self._draft.fault(self._at(route).start, cause, fix)

    def put(self, route: Route, value: Any) -> None:
        """Set a value, making what leads to it. An index past a list's end adds to the list."""
        if item := self._find(route):
            if item.value != value:
                self._splice(item.value_start, item.end, json.dumps(value, ensure_ascii=False))
        elif self._find(route[:-1]):
            self._add(route, value)
        else:
            self.put(route[:-1], [value] if isinstance(route[-1], int) else {route[-1]: value})

    def remove(self, route: Route) -> None:
        """Take a value out, and with it whatever `put` had to make for it."""
        outer = route[:-1]
        self._cut(route)
        holder = self._at(outer)
        if self._inside(holder).strip():
            return
        if (blank := self._draft.memo.pop(_dotted(outer), None)) is not None or not outer:
            self._splice(holder.value_start + 1, holder.end - 1, blank or "")
        else:
            self.remove(outer)

    def _read(self) -> None:
        text = self._draft.text
        # Comments and trailing commas become spaces, so that offsets hold for all three texts.
        self._bare = self._code = _STRING_OR_COMMENT.sub(_blanked, text) if self._comments else text
        if self._last_commas:
            self._bare = _STRING_OR_LAST_COMMA.sub(_blanked, self._code)
        try:
            value = json.loads(self._bare)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg.removesuffix(' at').lower()})"
            comment = text.startswith(("//", "/*"), error.pos) and not self._comments
            fix = "This file may hold no comments: take it out" if comment else "Mend it there"
            raise self._draft.fault(error.pos, cause, fix) from None
        except (RecursionError, ValueError):
            raise self._draft.fault(0, "a value is too deep or too long", "Take it out") from None
        start = self._skip(0)
        self._root = _Item("", start, start, len(self._bare.rstrip()), value)
        self._listed: dict[int, list[_Item]] = {}

    def _splice(self, start: int, end: int, added: str) -> None:
        self._draft.splice(start, end, added)
        self._read()

    def _skip(self, offset: int) -> int:
        space = _SPACE.match(self._bare, offset)
        return space.end() if space else offset

    def _comma_after(self, item: _Item) -> int | None:
        comma = self._code.find(",", item.end, self._skip(item.end) + 1)
        return comma if comma >= 0 else None

    def _inside(self, holder: _Item) -> str:
        return self._draft.text[holder.value_start + 1 : holder.end - 1]

    def _items(self, holder: _Item) -> list[_Item]:
        if holder.value_start in self._listed or not isinstance(holder.value, dict | list):
            return self._listed.get(holder.value_start, [])
        items = self._listed[holder.value_start] = []
        offset = holder.value_start
        while (start := self._skip(offset + 1)) < holder.end - 1:
            key, value_start = len(items), start
            if isinstance(holder.value, dict):
                key, key_end = _DECODER.raw_decode(self._bare, start)
                value_start = self._skip(self._skip(key_end) + 1)
            value, end = _DECODER.raw_decode(self._bare, value_start)
            items.append(_Item(key, start, value_start, end, value))
            offset = self._skip(end)
        return items

    def _find(self, route: Route) -> _Item | None:
        item = self._root
        for key in route:
            found = [inner for inner in self._items(item) if inner.key == key]
            if len(found) > 1:
                raise self._draft.fault(found[1].start, f"{key!r} is given twice", "Merge the two")
            if not found:
                return None
            item = found[0]
        return item

    def _at(self, route: Route) -> _Item:
        if item := self._find(route):
            return item
        raise KeyError(route)

    def _add(self, route: Route, value: Any) -> None:
        holder, newline = self._at(route[:-1]), self._draft.newline
        items, inside = self._items(holder), self._inside(holder)
        # After any comment, which belongs to what came before.
        end = holder.value_start + 1 + len(inside.rstrip())
        margin = self._margin(holder.start)
        indent = margin + self._step()
        if items and self._starts_line(items[-1].start):
            indent = self._margin(items[-1].start)
        if self._on_one_line(holder, end):
            added = self._inline(route[-1], value, first=not items)
        else:
            lines = _written(route[-1], value, indent=self._step())
            added = f"\n{lines}".replace("\n", newline + indent)
        trailing = bool(items) and self._comma_after(items[-1]) is not None
        if inside.strip():
            self._draft.splice(end, end, added + "," * trailing)
        else:
            self._draft.memo[_dotted(route[:-1])] = inside
            closing = newline + margin if "\n" in added else ""
            self._draft.splice(end, holder.end - 1, added + closing)
        if items and not trailing:
            self._draft.splice(items[-1].end, items[-1].end, ",")
        self._read()

    def _cut(self, route: Route) -> None:
        text, item, items = self._draft.text, self._at(route), self._items(self._at(route[:-1]))
        start = len(text[: item.start].rstrip())
        spans = [(start, item.end)]
        if (comma := self._comma_after(item)) is not None:
            spans.append((comma, comma + 1))
        elif len(items) > 1:
            spans.append((comma := self._skip(items[-2].end), comma + 1))
        rest = text[item.end :].removeprefix(",").partition("\n")[0]
        if "\n" in text[start : item.start] and rest.strip():
            spans[0] = (item.start, item.end)  # or the rest could slide into a comment above
        for span in sorted(spans, reverse=True):
            self._draft.splice(*span)
        self._read()

    def _on_one_line(self, holder: _Item, end: int) -> bool:
        if not self._inside(holder).strip():
            return holder is not self._root and "\n" not in self._inside(self._root)
        if "\n" not in self._draft.text[end : holder.end]:
            return True
        last = self._items(holder)[-1:]
        return any(end == item.end and not self._starts_line(item.start) for item in last)

    def _inline(self, key: str | int, value: Any, *, first: bool) -> str:
        gap = " " if '": ' in self._bare else ""
        return ("" if first else gap) + _written(key, value, separators=(f",{gap}", f":{gap}"))

    def _margin(self, offset: int) -> str:
        indent = _INDENT.match(self._draft.text, self._draft.text.rfind("\n", 0, offset) + 1)
        return indent[0] if indent else ""

    def _starts_line(self, offset: int) -> bool:
        return not self._bare[self._bare.rfind("\n", 0, offset) + 1 : offset].strip()

    def _step(self) -> str:
        """Return one level of this file's indentation."""
        items = self._items(self._root)
        return (self._margin(items[0].start) if items else "") or "  "


def _blanked(found: re.Match[str]) -> str:
    return re.sub("[^\n]", " ", found[0]) if found[1] else found[0]


def _written(key: str | int, value: Any, **layout: Any) -> str:
    colon = layout.get("separators", (", ", ": "))[1]
    label = json.dumps(key) + colon if isinstance(key, str) else ""
    return label + json.dumps(value, ensure_ascii=False, **layout)


def _dotted(route: Route) -> str:
    return "".join(f".{key}" if isinstance(key, str) else f"[{key}]" for key in route).lstrip(".")
