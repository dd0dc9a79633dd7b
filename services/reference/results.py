"""The actions' result types as tables. A shape that is nested or shared gets a table of its own."""

import ast
import inspect
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cache
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from typing_extensions import get_original_bases, get_type_hints, is_typeddict

from reference.markdown import code, link, paragraph, prose, table

_NOUNS = {
    str: "text",
    int: "whole number",
    float: "number",
    bool: "true or false",
    NoneType: "null",
}


class Shapes:
    """Writes each TypedDict once: under its action if nothing else uses it, or else at the end."""

    def __init__(self, results: Iterable[Any]) -> None:
        self._uses = Counter[Any]()
        self._written = set[Any]()
        for result in results:
            self._count(result)

    def returns(self, result: Any) -> str:
        """Describe a result as a link, a sentence, or a table if that would not say it all."""
        rows = _rows(result) if self._uses[result] == 1 else []
        if not rows:
            return f"Returns {_in_words(result)}."
        self._written.add(result)
        if all(holds and not meaning for _, holds, meaning in rows):
            return "Returns " + "; ".join(f"{names}: {holds}" for names, holds, _ in rows) + "."
        return table(["Returns", "Holds", "Meaning"], rows)

    def remaining(self) -> Iterator[str]:
        """Yield the shapes that `returns` only linked to."""
        for shape in sorted(self._uses.keys() - self._written, key=_heading):
            yield f"### {_heading(shape)}"
            if shape.__doc__:
                yield paragraph(prose(shape.__doc__))
            rows = _rows(shape)
            yield table(["Field", "Holds", "Meaning"], rows) if rows else "An empty object."

    def _count(self, kind: Any) -> None:
        inner = [*get_args(kind)]
        if is_typeddict(shape := get_origin(kind) or kind):
            self._uses[shape] += 1
            if self._uses[shape] == 1:
                inner += [*_bases(shape), *_own_fields(shape).values()]
        for part in inner:
            self._count(part)


def _heading(shape: Any) -> str:
    return f"{shape.__name__} ({shape.__module__.rpartition('.')[2]})"


def _bases(shape: Any) -> list[Any]:
    return list(filter(is_typeddict, get_original_bases(shape)))


def _own_fields(shape: Any) -> dict[str, Any]:
    inherited = [field for base in _bases(shape) for field in get_type_hints(base).items()]
    return dict(field for field in get_type_hints(shape).items() if field not in inherited)


def _rows(shape: Any) -> list[list[str]]:
    """Fields that read the same share a row."""
    meanings = _field_docstrings(shape.__module__)
    names: dict[tuple[str, str], list[str]] = {}
    for name, kind in _own_fields(shape).items():
        meaning = prose(meanings.get((shape.__name__, name), ""))
        mark = "?" if name in shape.__optional_keys__ else ""
        names.setdefault((_in_words(kind), meaning), []).append(code(name + mark))
    inherited = [[f"The fields of {_in_words(base)}", "", ""] for base in _bases(shape)]
    return inherited + [[", ".join(fields), *cells] for cells, fields in names.items()]


def _in_words(kind: Any) -> str:
    """For example, `list[str] | None` is "list (text) or null"."""
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if is_typeddict(origin):
        return link(origin.__name__, _heading(origin))
    if origin in (Union, UnionType):
        return " or ".join(map(_in_words, inner))
    if origin is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        return ", ".join(code(v if isinstance(v, str) else json.dumps(v)) for v in inner or kind)
    if origin in (list, tuple):
        return f"list ({', '.join(_in_words(part) for part in inner if part is not ...)})"
    if origin is dict:
        return "object" if inner[1] is Any else f"object (name to {_in_words(inner[1])})"
    return _NOUNS.get(kind, "any")


@cache
def _field_docstrings(module: str) -> dict[tuple[str, str], str]:
    """Map (class, field) to the string under the field. Python keeps it only in the source."""
    found = {}
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.ClassDef):
            for pair in pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(field)), ast.Expr(ast.Constant(str(text))):
                        found[node.name, field] = text
    return found
