"""The notes that earlier imports of a file stored, compared with the file as it now stands."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from yantrik.memory.access.view import View
from yantrik.memory.model import standing
from yantrik.memory.model.records import IMPORTED, Memory

_AFTER_A_LABEL = re.compile(r":\s")
_MAX_LABELS = 12
_SECONDS_BETWEEN_RUNS = 120
_ZONE_STEP = 900  # seconds: midnight in any time zone is a multiple of this


class Earlier:
    """Give `compare` each of the file's notes first. The other methods rest on all of them."""

    def __init__(self, view: View, file_id: str | None, name: str | None) -> None:
        """`name` starts the `ref` of the file's notes, if they have one. A pipe has no id."""
        self._own, self._exported, self._namesakes = list[Memory](), list[Memory](), list[Memory]()
        self._texts, self._own_words = set[str](), set[str]()
        self._given = set[str]()  # the ids that `moved` has returned
        if file_id:
            self._find(view, file_id, name)

    def _find(self, view: View, file_id: str, name: str | None) -> None:
        own = view.matching("stands_in", lambda places: file_id in places)
        self._own = view.memories(view.rows(own))
        # Notes from an export or an earlier release do not say where they stand.
        unplaced = view.having("stands_in", None) | view.matching(
            "stands_in", lambda places: standing.UNKNOWN in places
        )
        unplaced &= view.having("writer", IMPORTED)
        self._exported = view.memories(view.rows(unplaced & view.having("source", file_id)))
        unplaced &= view.having("source", None) & view.having("project", view.scope.project)
        rows = view.rows(unplaced)
        named = [(ref and ref.rpartition(":")[0]) == name for ref in view.values("ref", rows)]
        self._namesakes = view.memories(rows[named]) if named else []

    def __bool__(self) -> bool:
        return bool(self._own or self._exported or self._namesakes)

    def compare(self, text: str, own: Iterable[str]) -> None:
        self._texts.add(text)
        self._own_words.update(map(_key, own))

    @cached_property
    def adopted(self) -> list[Memory]:
        """The notes that are of this file, although they do not say so.

        An earlier release noted only a file's name, and there are many files called CLAUDE.md.
        So the notes of one run count only if the file still holds half of them, or if they
        hold most of the file.
        """
        found = list(self._exported)
        for run in _runs(self._namesakes):
            shared = sum(not self._own_words.isdisjoint(map(_key, endings(m.text))) for m in run)
            if shared and (2 * shared >= len(run) or 2 * shared > len(self._texts)):
                found += run
        return found

    @cached_property
    def notes(self) -> dict[str, Memory]:
        return {memory.id: memory for memory in (*self._own, *self.adopted)}

    @cached_property
    def changed(self) -> dict[str, Memory]:
        """The notes whose text the file no longer gives, by id."""
        return {id_: m for id_, m in self.notes.items() if m.text not in self._texts}

    def unchanged(self, text: str) -> Memory | None:
        return self._by_text.get(text)

    def moved(self, own: Iterable[str]) -> Memory | None:
        """Return a changed note that has these words under other headings. Each is given once."""
        for twins in filter(None, map(self._by_own_words.get, map(_key, own))):
            while twins:
                if (twin := twins.popleft()).id not in self._given:
                    self._given.add(twin.id)
                    return twin
        return None

    @cached_property
    def _by_text(self) -> dict[str, Memory]:
        return {memory.text: memory for memory in self.notes.values()}

    @cached_property
    def _by_own_words(self) -> dict[str, deque[Memory]]:
        found = defaultdict[str, deque[Memory]](deque)
        for memory in self.changed.values():
            for ending in endings(memory.text):
                found[_key(ending)].append(memory)
        return found


def endings(text: str) -> list[str]:
    """Return what may be a note's own words: "a: b: c" gives itself, "b: c" and "c"."""
    labels = islice(_AFTER_A_LABEL.finditer(text), _MAX_LABELS)
    return [text, *(text[label.end() :] for label in labels)]


def file_name(note: Memory) -> str:
    return (note.ref or "").rpartition(":")[0]


def _key(words: str) -> str:
    return " ".join(words.split())


def _runs(notes: Sequence[Memory]) -> Iterator[list[Memory]]:
    """Split notes, in the order in which they were stored, by the import that stored them."""
    run: list[Memory] = []
    for note in notes:
        if run and not _follows(run[-1], note):
            yield run
            run = []
        run.append(note)
    yield run


def _follows(last: Memory, note: Memory) -> bool:
    # A note has the date that its heading gives, or else the time at which its file was saved.
    saved = {m.at for m in (last, note) if m.at % _ZONE_STEP and m.at != m.recorded_at}
    soon = abs(note.recorded_at - last.recorded_at) <= _SECONDS_BETWEEN_RUNS
    return soon and len(saved) < 2 and _line(last) <= _line(note)


def _line(note: Memory) -> int:
    digits = (note.ref or "").rpartition(":")[2]
    return int(digits) if digits.isdecimal() else 0
