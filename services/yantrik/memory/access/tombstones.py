"""The log of what was forgotten, so that no import, agent or restore brings it back.

The log is only appended to. Each entry is one of:

{"bury": TOMBSTONE}               add a tombstone
{"lift": ID}                      cancel a tombstone
{"spare": ID, "stones": IDS}      exempt a record from these tombstones
{"release": HASHES, "id": ID}     take these hashes and this record's id out of every tombstone,
                                  or only out of the one that the key "stone" names
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.host.appendlog import Entry
from yantrik.host.guardedlog import GuardedLog
from yantrik.memory.access.hashes import (
    SWEEPING,
    Hasher,
    Subject,
    Tombstone,
    TombstoneMatcher,
    hasher_of,
)
from yantrik.memory.model.records import Fix, Memory, Triple, new_id, now
from yantrik.memory.text import wording
from yantrik.surface.callers import PERSON

FORMAT = 1


class Tombstones:
    """The tombstones in force. Change them only under the writing lock."""

    def __init__(self, folder: Path) -> None:
        self.log = GuardedLog(folder / "tombstones.log", FORMAT, _is_valid)
        self._key = self.log.key()
        self.hasher = Hasher(self._key)
        self._active: dict[str, Tombstone] = {}
        self._made: list[Tombstone] = []  # in their first form, including lifted ones
        self._apply(self.log.entries())

    def all(self) -> list[Tombstone]:
        return list(self._active.values())

    def covering(self, text: str, writer: str) -> list[Tombstone]:
        return self.matcher.covering(text, writer)

    @property
    def latest(self) -> str:
        """The id of the newest tombstone, or "" if there is none."""
        return self._made[-1].id if self._made else ""

    @property
    def lifted(self) -> int:
        return len(self._made) - len(self._active)

    def after(self, tombstone_id: str) -> TombstoneMatcher:
        """Return a matcher for the tombstones made after this one, for another service to apply.

        Adopted tombstones are left out: their place in the log does not say when they were made.
        """
        ids = [tombstone.id for tombstone in self._made]
        later = self._made[ids.index(tombstone_id) + 1 if tombstone_id in ids else 0 :]
        return self.matcher_of(*(tombstone for tombstone in later if not tombstone.key))

    def matcher_of(self, *tombstones: Tombstone) -> TombstoneMatcher:
        return TombstoneMatcher(self._key, tombstones, SWEEPING)

    def with_topics(self, topics: Mapping[str, str]) -> TombstoneMatcher:
        """Return a matcher for these topics, which are given by the id of their tombstone.

        It hashes each term by itself. Such hashes can be guessed, so they must never be stored.
        """
        tombstones = (self._active[name] for name in topics if name in self._active)
        return self.matcher_of(
            *(replace(t, topic=self.hasher.topic(topics[t.id])) for t in tombstones)
        )

    def covers(self, item: Memory | Triple | Fix, matcher: TombstoneMatcher | None = None) -> bool:
        """Return whether a backup's record is forgotten. What the person wrote later is not."""
        tombstones = (matcher or self.matcher).covering_record(item)
        confirmed = isinstance(item, Memory) and item.confirmed_at is not None
        # An agent's record is covered whatever its date: its machine may have lacked the tombstone.
        by_an_agent = item.writer != PERSON.name and not confirmed
        if tombstones and by_an_agent and self.matcher.covering_record(item):
            return True
        # A time in the future comes from a wrong clock, and proves nothing.
        written_since = all(t.at < item.recorded_at <= now() for t in tombstones)
        return item.id in self.matcher.ids or not written_since

    def make(
        self, who: str, subject: Subject, items: Sequence[Memory | Triple], topic: str = ""
    ) -> Tombstone:
        """Return a tombstone for these records and this topic. `adding` stores it."""
        hasher, said = self.hasher, {item.text for item in items if isinstance(item, Memory)}
        topic_set = hasher.topic_set(topic)
        return Tombstone(
            id=new_id(),
            at=now(),
            who=who,
            subject=subject,
            ids=[item.id for item in items],
            wholes=sorted({hashed for item in items for hashed in hasher.wholes(item.text)}),
            phrases=sorted({phrase for text in said for phrase in hasher.phrases(text)}),
            gists=sorted({gist for text in said for gist in hasher.gists(text)}),
            topic=[] if topic_set else hasher.topic(topic),
            topic_set=topic_set,
            only_from=None if who == PERSON.name else who,
            scheme=wording.SCHEME,
        )

    @contextmanager
    def adding(self, tombstone: Tombstone) -> Iterator[None]:
        """Write the tombstone to disk before the block runs, and take it back if that raises."""
        with self.log.appending([{"bury": asdict(tombstone)}]):
            yield
        self._active[tombstone.id] = tombstone
        self.matcher.add(tombstone)
        self._made.append(tombstone)

    def lift(self, tombstone: Tombstone) -> None:
        self._append([{"lift": tombstone.id}])

    def release(self, item: Memory | Triple | Fix) -> None:
        """Unblock the text and id of a record that is being stored again. Topics stay blocked."""
        tombstones = [t for t in self.matcher.covering_record(item) if item.id not in t.spared]
        own = set[str]()
        for tombstone in self.covering(item.text, item.writer):
            hasher = hasher_of(tombstone, self._key)
            same = hasher.wholes(item.text).intersection(tombstone.wholes)
            if same and item.id not in tombstone.spared:
                own |= same | hasher.gists(item.text).intersection(tombstone.gists)
        if own or item.id in self.matcher.ids:
            self._append([{"release": sorted(own), "id": item.id}])
        if tombstones:  # so that a restore keeps it, whatever the clock said
            self._append([{"spare": item.id, "stones": sorted({t.id for t in tombstones})}])

    def adopt(self, key: bytes, log: bytes) -> None:
        """Merge in another tombstones.log, given with its key. Doing so twice changes nothing.

        What either log has lifted or released stays so. Damaged lines are passed over.
        """
        made, active = _replay(_valid_entries(log), {})
        known, entries = {tombstone.id for tombstone in self._made}, list[Entry]()
        for first in made:
            theirs, ours = active.get(first.id), self._active.get(first.id)
            if first.id not in known:
                known.add(first.id)
                ours = replace(theirs or first, key=first.key or key.hex())
                entries.append({"bury": asdict(ours)})
            if ours:
                entries += _entries_to_match(ours, theirs)
        self._append(entries)

    def _append(self, entries: list[Entry]) -> None:
        self.log.append(entries)
        if all("spare" in entry for entry in entries):  # no hash changes, so keep the matcher
            _replay(entries, self._active)
        else:
            self._apply(entries)

    def _apply(self, entries: list[Entry]) -> None:
        made, self._active = _replay(entries, self._active)
        self._made += made
        self.matcher = TombstoneMatcher(self._key, self._active.values())


def _replay(
    entries: list[Entry], before: dict[str, Tombstone]
) -> tuple[list[Tombstone], dict[str, Tombstone]]:
    """Apply the entries. Return the tombstones that they add, and all in force afterwards."""
    made, tombstones = [], dict(before)
    for entry in entries:
        if "bury" in entry:
            made.append(tombstone := Tombstone(**entry["bury"]))
            tombstones[tombstone.id] = tombstone
        elif "lift" in entry:
            tombstones.pop(entry["lift"], None)
        elif "spare" in entry:
            for name in tombstones.keys() & entry["stones"]:
                tombstones[name].spared.append(entry["spare"])
        else:
            names = [name for name in tombstones if entry.get("stone", name) == name]
            tombstones |= {name: _after_release(tombstones[name], entry) for name in names}
    return made, tombstones


def _after_release(tombstone: Tombstone, entry: Entry) -> Tombstone:
    released = set(entry["release"])
    if released.isdisjoint(tombstone.wholes) and entry["id"] not in tombstone.ids:
        return tombstone
    return replace(
        tombstone,
        ids=[item_id for item_id in tombstone.ids if item_id != entry["id"]],
        wholes=[hashed for hashed in tombstone.wholes if hashed not in released],
        phrases=[phrase for phrase in tombstone.phrases if phrase.split()[2] not in released],
        gists=[gist for gist in tombstone.gists if gist not in released],
    )


def _entries_to_match(ours: Tombstone, theirs: Tombstone | None) -> list[Entry]:
    """Return the entries that repeat on our tombstone what another log did to its copy."""
    if theirs is None:
        return [{"lift": ours.id}]
    released = sorted({*ours.wholes, *ours.gists} - {*theirs.wholes, *theirs.gists})
    ids = sorted({*ours.ids} - {*theirs.ids})
    if released and not ids:
        ids = [""]  # a release entry must have an id
    spared = sorted({*theirs.spared} - {*ours.spared})
    return [
        *({"release": released, "id": item_id, "stone": ours.id} for item_id in ids),
        *({"spare": item_id, "stones": [ours.id]} for item_id in spared),
    ]


def _is_valid(entry: Entry) -> bool:
    with suppress(TypeError):
        return bool(Tombstone(**entry.get("bury", {})))
    return any(keys <= entry.keys() for keys in ({"lift"}, {"release", "id"}, {"spare", "stones"}))


def _valid_entries(log: bytes) -> list[Entry]:
    entries: list[Entry] = []
    for line in log.splitlines():
        with suppress(ValueError, TypeError):
            entries.append(dict(json.loads(line)))
    if entries and entries[0].get("format", FORMAT) != FORMAT:
        raise YantrikError("A newer Yantrik wrote those tombstones. Upgrade to read them.")
    return list(filter(_is_valid, entries))
