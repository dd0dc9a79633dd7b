"""Every memory's fields as columns, so that a filter over a million rows is one comparison.

A memory has the same row here and in the other indexes. A removed memory leaves a blank row.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yantrik.memory.model.arrays import NOWHERE, GrowingArray, Mask, Rows
from yantrik.memory.model.fields import LABEL, MUTABLE, fields_of, names_with
from yantrik.memory.model.records import Memory, Passage

_LABELS = names_with(Passage, LABEL)  # held as numbers
_TYPES = {field.name: field.type for field in fields_of(Passage) if field.name != "id"}
_OF_A_MEMORY = [field.name for field in fields_of(Memory) if field.name != "id"]
_REALS = [name for name, kind in _TYPES.items() if kind is float]
_TEXTS = [name for name, kind in _TYPES.items() if kind is str and name not in _LABELS]
_COUNTS = [name for name, kind in _TYPES.items() if kind is int]  # None is held as 0
_PLACES = [name for name in _COUNTS if name not in _OF_A_MEMORY]
_FLAGS = [name for name, kind in _TYPES.items() if kind is bool]
_FEW = 4  # comparisons that together still beat one lookup for each row
_SCREENED_AT_ONCE = 256

Test = Callable[[str], object]


class Labels:
    def __init__(self) -> None:
        self.names: list[str | None] = [None]
        self._codes: dict[str | None, int] = {None: 0}

    def code(self, name: str | None) -> int:
        return self._codes.get(name, NOWHERE)

    def add(self, names: Sequence[str | None]) -> list[int]:
        for name in set(names).difference(self._codes):
            self._codes[name] = len(self.names)
            self.names.append(name)
        return list(map(self._codes.__getitem__, names))


class Catalog:
    def __init__(self, room: int) -> None:
        types: dict[str, Any] = {
            **dict.fromkeys(_REALS, np.float64),
            **dict.fromkeys(("seq", "digest", *_COUNTS), np.int64),
            **dict.fromkeys(_TEXTS, object),
            **dict.fromkeys((*_LABELS, *_PLACES, "previous", "next"), np.int32),
            **dict.fromkeys(("present", "current", "is_passage", *_FLAGS), np.bool_),
            "id": np.uint64,
        }
        self._columns = {name: GrowingArray(dtype, room=room) for name, dtype in types.items()}
        self._labels = {name: Labels() for name in _LABELS}
        self._last_turn: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self["id"])

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._columns[column].values

    def extend(self, given: Mapping[str, Any]) -> None:
        """Add rows given as columns: lists with None, or the store's masked arrays."""
        start, count, columns = len(self), len(given["id"]), self._columns
        for name in _REALS:
            columns[name].extend(_as_reals(given[name]))
        for name in ("seq", "digest", *_COUNTS, *_FLAGS):
            columns[name].extend(_with_zeros(given[name]))
        for name in _TEXTS:
            columns[name].extend(_as_list(given[name]))
        for name in _LABELS:
            columns[name].extend(self._labels[name].add(_as_list(given[name])))
        for name in ("previous", "next"):
            columns[name].extend(np.full(count, NOWHERE))
        columns["present"].extend(np.ones(count, np.bool_))
        columns["current"].extend(self["superseded_by"][start:] == 0)
        columns["is_passage"].extend(self["document"][start:] != 0)
        columns["id"].extend(np.frombuffer(bytes.fromhex("".join(given["id"])), ">u8"))
        self._link_turns(start)

    def update(self, row: int, memory: Memory) -> None:
        for name in names_with(type(memory), MUTABLE):
            value: Any = (vars(memory)[name] or 0) if name in _PLACES else vars(memory)[name]
            self[name][row] = self._labels[name].add([value])[0] if name in _LABELS else value
        self["current"][row] = memory.superseded_by is None

    def remove(self, row: int) -> None:
        for name in ("present", "current", "digest", "id", "superseded_by"):
            self[name][row] = 0
        for name in _TEXTS:
            self[name][row] = None

    def memory(self, row: int) -> Memory:
        is_passage = self["is_passage"].item(row)
        names = _TYPES if is_passage else _OF_A_MEMORY
        fields = {name: self._columns[name].values.item(row) for name in names}
        fields |= {name: None for name in _REALS if math.isnan(fields[name])}
        fields |= {n: labels.names[fields[n]] for n, labels in self._labels.items() if n in fields}
        if is_passage:
            fields |= {name: fields[name] or None for name in _PLACES}
        return (Passage if is_passage else Memory)(id=self.id(row), **fields)

    def id(self, row: int) -> str:
        return f"{self['id'].item(row):016x}"

    def row(self, memory_id: str) -> int | None:
        found = np.flatnonzero(self["id"] == np.uint64(int(memory_id, 16)))
        return int(found[0]) if len(found) and self["present"][found[0]] else None

    def rows(self, memory_ids: Sequence[str]) -> dict[str, int]:
        """Return the row of each of these ids, in one pass however many there are."""
        if not memory_ids:
            return {}
        wanted = np.array([int(memory_id, 16) for memory_id in memory_ids], np.uint64)
        found = np.flatnonzero(np.isin(self["id"], wanted) & self["present"]).tolist()
        return {self.id(row): row for row in found}

    def starting_with(self, prefix: str) -> Rows:
        if len(prefix) > 16:
            return np.empty(0, np.intp)
        low, high = (np.uint64(int(prefix.ljust(16, pad), 16)) for pad in "0f")
        return np.flatnonzero((self["id"] >= low) & (self["id"] <= high))

    def having(self, column: str, label: str | None, rows: Rows | None = None) -> Mask:
        codes = self[column] if rows is None else self[column][rows]
        matches: Mask = codes == self._labels[column].code(label)
        return matches

    def passing(self, column: str, test: Callable[[str], bool]) -> Mask:
        """Return the rows whose label passes a test, and those that have none."""
        names, codes = self._labels[column].names, self[column]
        verdicts = np.array([name is None or test(name) for name in names])
        if len(failing := np.flatnonzero(~verdicts).tolist()) > _FEW:
            return verdicts.take(codes)
        mask = np.ones(len(codes), np.bool_)
        for code in failing:
            mask &= codes != code
        return mask

    def matching(self, column: str, test: Test, screen: Test = bool) -> Mask:
        """Return the present rows whose text or label passes a test. Too slow for a recall.

        `screen` is given many texts joined by newlines. If it fails, none of them is tested.
        """
        if column in self._labels:
            found = _passing(self._labels[column].names, test, screen).take(self[column])
        else:
            found = _passing(self[column].tolist(), test, screen)
        matches: Mask = found & self["present"]
        return matches

    def tally(self, column: str, among: Mask) -> dict[str, int]:
        names = self._labels[column].names
        counts = np.bincount(self[column][among])
        return dict(sorted((str(names[c]), int(counts[c])) for c in np.flatnonzero(counts)))

    def _link_turns(self, start: int) -> None:
        """Chain the turns of each conversation. Notes, decisions and the like stand alone."""
        previous, following = self["previous"], self["next"]
        spoken = self["kind"][start:] == self._labels["kind"].code("user")
        rows = start + np.flatnonzero(spoken & (self["session"][start:] != 0))
        sessions = zip(
            self["namespace"][rows].tolist(), self["session"][rows].tolist(), strict=True
        )
        for row, session in zip(rows.tolist(), sessions, strict=True):
            if (last := self._last_turn.get(session)) is not None:
                previous[row], following[last] = last, row
            self._last_turn[session] = row


def _passing(texts: Sequence[str | None], test: Test, screen: Test) -> Mask:
    found = np.zeros(len(texts), np.bool_)
    for start in range(0, len(texts), _SCREENED_AT_ONCE):
        some = texts[start : start + _SCREENED_AT_ONCE]
        if screen("\n".join(filter(None, some))):
            found[start : start + len(some)] = [bool(text and test(text)) for text in some]
    return found


def _as_list(column: Any) -> list[Any]:
    return column if isinstance(column, list) else list(column.tolist())


def _with_zeros(column: Any) -> Any:
    """Return the column with 0 for None."""
    return [one or 0 for one in column] if isinstance(column, list) else np.ma.filled(column, 0)


def _as_reals(column: Any) -> Any:
    """Return the column as floats, with NaN for None."""
    return (
        np.array(column, np.float64) if isinstance(column, list) else np.ma.filled(column, np.nan)
    )
