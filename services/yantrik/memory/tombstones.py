"""What was forgotten, as keyed hashes, so that no import, agent or restore brings it back."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from yantrik.errors import YantrikError
from yantrik.host.appendlog import Entry
from yantrik.host.guardedlog import GuardedLog
from yantrik.memory.language import wording
from yantrik.memory.language.terms import terms
from yantrik.memory.records import Activity, Fix, Memory, Triple, new_id, now
from yantrik.memory.scrubbing import sayings
from yantrik.surface.callers import PERSON

FORMAT = 1

Subject = Literal["memory", "triples", "topic", "fix"]

# A text of fewer words is stopped only whole, and not inside another.
_LEAST_PHRASE = 3
# So short that it fits many openings, and confirms no guess.
_OPENING_DIGITS = 3


@dataclass(frozen=True, kw_only=True, slots=True)
class Tombstone:
    """One act of forgetting."""

    id: str
    at: float
    who: str
    subject: Subject
    ids: list[str]  # of the records, which no restore brings back
    wholes: list[str]  # the mark of each text, and of each of its sentences
    phrases: list[str]  # of memories' texts and sentences: the opening's mark, length, and mark
    topic: list[str] = field(default_factory=list)  # the marks of the topic's terms
    spared: list[str] = field(default_factory=list)  # the ids of records that fit, yet were kept
    # A mind must not silence others, so of its tombstone only `wholes` stops their writes.
    only_from: str | None = None
    key: str = ""  # in hex, if it was adopted from a log with another key

    def binds(self, writer: str) -> bool:
        return self.only_from in (None, writer)


class Marks:
    """Answers whether a text repeats what some tombstones stand for."""

    def __init__(self, key: bytes, stones: Iterable[Tombstone] = ()) -> None:
        self._key = key
        self.ids: set[str] = set()
        self._wholes: dict[str, list[Tombstone]] = {}
        self._phrases: dict[str, list[tuple[int, str, Tombstone]]] = {}
        self._topics: list[Tombstone] = []
        self._adopted: dict[str, Marks] = {}
        for stone in stones:
            self.add(stone)

    def __bool__(self) -> bool:
        return bool(self._wholes or self._topics or self._adopted)

    def add(self, stone: Tombstone) -> None:
        self.ids.update(stone.ids)
        if stone.key not in ("", self._key.hex()):
            self._adopted.setdefault(stone.key, Marks(bytes.fromhex(stone.key))).add(stone)
            return
        for mark in stone.wholes:
            self._wholes.setdefault(mark, []).append(stone)
        for opening, length, mark in map(str.split, stone.phrases):
            self._phrases.setdefault(opening, []).append((int(length), mark, stone))
        self._topics += [stone] * bool(stone.topic)

    def covering(self, text: str, writer: str) -> list[Tombstone]:
        if not self:
            return []
        said = wording.words(text)
        found = list(self._wholes.get(self.mark(said), ()))
        for start in range(len(said) - _LEAST_PHRASE + 1):
            for length, mark, stone in self._phrases.get(self._opening(said, start), ()):
                if start + length <= len(said) and self.mark(said[start : start + length]) == mark:
                    found += [stone] * stone.binds(writer)
        if topics := [stone for stone in self._topics if stone.binds(writer)]:
            held = set(self.topic(text))
            found += [stone for stone in topics if held.issuperset(stone.topic)]
        return found + [s for marks in self._adopted.values() for s in marks.covering(text, writer)]

    def covering_record(self, item: Memory | Triple | Fix | Activity) -> list[Tombstone]:
        texts = sayings(item) if self else ()
        found = (stone for text in texts for stone in self.covering(text, item.writer))
        return [
            stone for stone in found if stone.binds(item.writer) and item.id not in stone.spared
        ]

    def wholes(self, text: str) -> set[str]:
        return {self.mark(wording.words(part)) for part in (text, *wording.sentences(text))}

    def phrases(self, text: str) -> list[str]:
        """A sentence counts by itself only if it is telling: "It is over there" is not."""
        telling = (part for part in wording.sentences(text) if len(terms(part)) >= _LEAST_PHRASE)
        long = (said for said in map(wording.words, (text, *telling)) if len(said) >= _LEAST_PHRASE)
        return [f"{self._opening(said, 0)} {len(said)} {self.mark(said)}" for said in long]

    def topic(self, text: str) -> list[str]:
        return sorted({self.mark(["\0term", term]) for term, _ in terms(text)})

    def mark(self, words: Sequence[str]) -> str:
        spelled = " ".join(words).encode(errors="replace")
        return hashlib.blake2b(spelled, key=self._key, digest_size=16).hexdigest()

    def _opening(self, words: list[str], start: int) -> str:
        return self.mark(words[start : start + _LEAST_PHRASE])[:_OPENING_DIGITS]


class Tombstones:
    """Changed only under the library's writing lock."""

    def __init__(self, folder: Path) -> None:
        self.log = GuardedLog(folder / "tombstones.log", FORMAT)
        self._stones: dict[str, Tombstone] = {}
        self._buried: list[Tombstone] = []  # as they were made, lifted ones too
        entries = self.log.entries()
        self._key = self.log.key()
        self._take(entries)

    def all(self) -> list[Tombstone]:
        return list(self._stones.values())

    def covering(self, text: str, writer: str) -> list[Tombstone]:
        return self.marks.covering(text, writer)

    @property
    def latest(self) -> str:
        """The id of the last one that was made, or empty."""
        return self._buried[-1].id if self._buried else ""

    def after(self, stone_id: str) -> Marks:
        """For another store, which must drop what it held before these were made."""
        ids = [stone.id for stone in self._buried]
        return Marks(self._key, self._buried[ids.index(stone_id) + 1 if stone_id in ids else 0 :])

    def covers(self, item: Memory | Triple | Fix) -> bool:
        """For a record from a backup. One written since the forgetting was meant to be kept."""
        stones = self.marks.covering_record(item)
        return item.id in self.marks.ids or any(item.recorded_at <= stone.at for stone in stones)

    def carve(
        self, who: str, subject: Subject, items: Sequence[Memory | Triple], topic: str = ""
    ) -> Tombstone:
        marks, memories = self.marks, [item for item in items if isinstance(item, Memory)]
        return Tombstone(
            id=new_id(),
            at=now(),
            who=who,
            subject=subject,
            ids=[item.id for item in items],
            wholes=sorted({mark for item in items for mark in marks.wholes(item.text)}),
            phrases=sorted({phrase for item in memories for phrase in marks.phrases(item.text)}),
            topic=marks.topic(topic),
            only_from=None if who == PERSON.name else who,
        )

    def marks_of(self, stone: Tombstone) -> Marks:
        return Marks(self._key, [stone])

    def bury(self, stone: Tombstone) -> None:
        self.log.append([{"bury": asdict(stone)}])
        self._stones[stone.id] = stone
        self.marks.add(stone)
        self._buried.append(stone)

    def lift(self, stone: Tombstone) -> None:
        self._note([{"lift": stone.id}])

    def adopt(self, key: bytes, log: bytes) -> None:
        """Merge in another tombstones.log, given with its key. Doing so twice changes nothing.

        What either log has lifted or released stays so. Damaged lines are passed over.
        """
        made, standing = _replay(_sound_entries(log), {})
        known, entries = {stone.id for stone in self._buried}, list[Entry]()
        for first in made:
            theirs, ours = standing.get(first.id), self._stones.get(first.id)
            if first.id not in known:
                known.add(first.id)
                its_key = first.key or key.hex()
                ours = replace(theirs or first, key="" if its_key == self._key.hex() else its_key)
                entries.append({"bury": asdict(ours)})
            if ours and not theirs:
                entries.append({"lift": ours.id})
            elif ours and theirs:
                marks, ids = {*ours.wholes} - {*theirs.wholes}, {*ours.ids} - {*theirs.ids}
                scope = {"release": sorted(marks), "stone": ours.id}
                entries += [scope | {"id": i} for i in sorted(ids) or [""] * bool(marks)]
        self._note(entries)

    def release(self, item: Memory | Triple | Fix) -> None:
        """The item is being kept, so its text and id are no longer forgotten. A topic stays so."""
        stones = [s for s in self.covering(item.text, item.writer) if item.id not in s.spared]
        own = self.marks.wholes(item.text) if stones else set()
        marks = sorted(own.intersection(mark for stone in stones for mark in stone.wholes))
        if marks or item.id in self.marks.ids:
            self._note([{"release": marks, "id": item.id}])

    def _note(self, entries: list[Entry]) -> None:
        self.log.append(entries)
        self._take(entries)

    def _take(self, entries: list[Entry]) -> None:
        made, self._stones = _replay(entries, self._stones)
        self._buried += made
        self.marks = Marks(self._key, self._stones.values())


def _replay(
    entries: list[Entry], before: dict[str, Tombstone]
) -> tuple[list[Tombstone], dict[str, Tombstone]]:
    """The tombstones that these entries make, and all that stand afterwards."""
    made, stones = [], dict(before)
    for entry in entries:
        if "bury" in entry:
            made.append(stone := Tombstone(**entry["bury"]))
            stones[stone.id] = stone
        elif "lift" in entry:
            stones.pop(entry["lift"], None)
        else:
            names = [name for name in stones if entry.get("stone", name) == name]
            stones |= {name: _without(stones[name], entry) for name in names}
    return made, stones


def _sound_entries(log: bytes) -> list[Entry]:
    entries: list[Entry] = []
    for line in log.splitlines():
        with suppress(ValueError, TypeError):
            entry = dict(json.loads(line))
            if entry.get("format", FORMAT) != FORMAT:
                raise YantrikError("A newer Yantrik wrote those tombstones. Upgrade to read them.")
            if (
                "lift" in entry
                or {"release", "id"} <= {*entry}
                or Tombstone(**entry.get("bury", {}))
            ):
                entries.append(entry)
    return entries


def _without(stone: Tombstone, entry: Entry) -> Tombstone:
    marks = set(entry["release"])
    if marks.isdisjoint(stone.wholes) and entry["id"] not in stone.ids:
        return stone
    return replace(
        stone,
        ids=[item_id for item_id in stone.ids if item_id != entry["id"]],
        wholes=[mark for mark in stone.wholes if mark not in marks],
        phrases=[phrase for phrase in stone.phrases if phrase.split()[2] not in marks],
    )
