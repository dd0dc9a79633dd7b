"""The classes that records were given after they were written. It holds ids, and no text.

The log lies beside the store, so going back to an older store cannot lower a class.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from yantrik.contracts.memory.records import Sensitivity
from yantrik.host.appendlog import Entry
from yantrik.host.guardedlog import GuardedLog
from yantrik.memory.model.records import PRIVATE, Classed, highest

FORMAT = 1

Standing = tuple[str, bool, bool]  # an id's class, and whether that is chosen, and held


class ClassLog:
    """The latest class of each id. Change it only under the writing lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "classes.log"
        self.log = GuardedLog(self.path, FORMAT, lambda e: e.keys() >= {"id", "class", "chosen"})
        self.latest: dict[str, Sensitivity] = {}  # by id
        self.chosen: set[str] = set()  # ids that the person classed, which no rule classes again
        self.held: set[str] = set()  # ids that are private only because their class is in doubt
        self.undone: set[str] = set()  # ids of which a choice was taken back
        self._earlier: dict[str, Standing] | None = None
        self._take(self.log.entries())

    def note(self, items: Iterable[Classed], *, chosen: bool = False) -> None:
        """Log the records' classes. Call this before the commit, so that a crash loses none."""
        self.note_ids({item.id: item.sensitivity for item in items}, chosen=chosen)

    def note_ids(self, classes: Mapping[str, str], *, chosen: bool = False) -> None:
        self._append(
            {"id": item_id, "class": name, "chosen": chosen}
            for item_id, name in classes.items()
            if name != self.latest.get(item_id, "ordinary")
            or (chosen and item_id not in self.chosen)
        )

    def hold(self, ids: Iterable[str]) -> None:
        """Mark memories that are about to be private only for a doubt. Any later entry ends it."""
        self._append({"id": one, "class": PRIVATE, "chosen": False, "held": True} for one in ids)

    def settle(self, ids: Iterable[str]) -> None:
        """Note that these are private for a reason, if they were only held."""
        settled = sorted(self.held.intersection(ids))
        self._append({"id": one, "class": PRIVATE, "chosen": False} for one in settled)

    @contextmanager
    def watched(self) -> Iterator[dict[str, Standing]]:
        """Gather how each id stood before the block's first entry about it."""
        self._earlier = earlier = dict[str, Standing]()
        try:
            yield earlier
        finally:
            self._earlier = None

    def restore(self, earlier: Mapping[str, Standing]) -> None:
        """Put ids back as they stood. A choice that is taken back teaches nothing more."""
        self._append(
            {"id": one, "class": name, "chosen": chosen, "held": held, "undone": True}
            for one, (name, chosen, held) in earlier.items()
        )

    def at_least(self, item: Classed) -> Sensitivity:
        """Return the record's class, raised to what the log says of it."""
        return highest(item.sensitivity, self.latest.get(item.id, "ordinary"))

    def adopt(self, content: bytes) -> None:
        """Merge in a backup's log. For an id that both have, this log wins."""
        entries = map(json.loads, content.split(b"\n")[1:-1])
        self._append(entry for entry in entries if entry["id"] not in self.latest)

    def _append(self, entries: Iterable[Entry]) -> None:
        self.log.append(entries := list(entries))
        if self._earlier is not None:
            for one in (entry["id"] for entry in entries):
                standing = self.latest.get(one, "ordinary"), one in self.chosen, one in self.held
                self._earlier.setdefault(one, standing)
        self._take(entries)

    def _take(self, entries: list[Entry]) -> None:
        self.latest |= {entry["id"]: highest(entry["class"]) for entry in entries}
        self.undone |= {entry["id"] for entry in entries if entry.get("undone")}
        for entry in entries:
            if entry["chosen"] or entry.get("undone"):
                (self.chosen.add if entry["chosen"] else self.chosen.discard)(entry["id"])
            (self.held.add if entry.get("held") else self.held.discard)(entry["id"])
