"""The record of activity: one file of JSON lines, held in RAM as well.

It is in no backup, and whatever leaves it is overwritten, so its time limit holds for the bytes.
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from yantrik.errors import YantrikError, cannot
from yantrik.host import repairs
from yantrik.host.appendlog import AppendLog, DamagedLog, Entry, encode, salvage
from yantrik.host.files import write_whole
from yantrik.host.settings import ActivitySettings
from yantrik.host.steadyclock import BELIEVED_JUMP, SteadyClock
from yantrik.memory.model.fields import LABEL, names_with
from yantrik.memory.model.records import DAY, Activity, now
from yantrik.memory.storage.store import swap
from yantrik.purge.shred import shred

FORMAT = 1

_ROOM_AFTER_TRIM = 0.8  # so that a full record is not rewritten at every event
_OFTEN_THE_SAME = names_with(Activity, LABEL)


class ActivityLog:
    """The captured events. Change them only under the writing lock."""

    def __init__(self, folder: Path, settings: ActivitySettings) -> None:
        self.path = folder / "events.log"
        self.failure: str | None = None  # why the last write failed
        self._kept_for = settings.days * DAY
        self._most_bytes = int(settings.megabytes * (1 << 20))
        folder.mkdir(exist_ok=True)
        swap.finish(self.path)
        last_written = self.path.stat().st_mtime if self.path.exists() else now()
        self._clock = SteadyClock(folder / "clock.json", last_written)
        self._events: dict[str, Activity] = {}
        try:
            self._load()
        except (DamagedLog, TypeError):
            self._repair()

    @property
    def oldest_allowed(self) -> float:
        """Older events are never shown."""
        return now() - self._kept_for

    @property
    def oldest_kept(self) -> float:
        """Older events are deleted. A clock that has jumped does not move this at once."""
        return min(self._clock.now(), now()) - self._kept_for

    def get(self, event_id: str) -> Activity | None:
        return self._events.get(event_id)

    def stored(self) -> list[Activity]:
        """Return the events in order of arrival, with any that expired since the last trim."""
        return list(self._events.values())

    def allowed(self) -> list[Activity]:
        """Return the events that may still be shown."""
        oldest = self.oldest_allowed
        return [event for event in self.stored() if event.at >= oldest]

    def since(self, moment: float) -> list[Activity]:
        """Return the latest events to arrive, going back until one is older than `moment`."""
        events, moment = self.stored(), max(moment, self.oldest_allowed)
        start = next((n for n in range(len(events), 0, -1) if events[n - 1].at < moment), 0)
        return events[start:]

    def add(self, event: Activity) -> None:
        try:
            self._log.append([entry := entry_of(event)])
        except YantrikError as error:
            self.failure = str(error)
            raise
        self.failure, self._events[event.id] = None, _decode(entry)
        if self._log.size > self._most_bytes:
            self._trim()

    def change(self, gone: Iterable[Activity] = (), new: Iterable[Activity] = ()) -> None:
        """Remove the events in `gone` and replace those in `new`, by writing a fresh file."""
        events = self._events | {event.id: event for event in new}
        for event in gone:
            events.pop(event.id, None)
        content = encode([{"format": FORMAT}, *map(entry_of, events.values())])
        try:
            write_whole(swap.successor_of(self.path), content)
            self._open()
        except OSError as error:
            raise cannot(f"rewrite {self.path}", error) from error
        self._events = events

    def expire(self) -> None:
        self._clock.save()
        # An event that a wrong clock dated in the future would outlast its time limit.
        ahead = [
            replace(event, at=now()) for event in self.stored() if event.at > now() + BELIEVED_JUMP
        ]
        if ahead and not self._clock.in_doubt:
            self.change(new=ahead)
        limit = self.oldest_kept
        if self._log.size > self._most_bytes or any(e.at < limit for e in self.stored()):
            self._trim()

    def _trim(self) -> None:
        limit, newest_first = self.oldest_kept, self.stored()[::-1]
        full = self._log.size > self._most_bytes
        room = self._most_bytes * _ROOM_AFTER_TRIM if full else self._most_bytes
        sizes = accumulate(len(encode([entry_of(e)])) * (e.at >= limit) for e in newest_first)
        pairs = zip(newest_first, sizes, strict=True)
        self.change(gone=[event for event, size in pairs if size > room or event.at < limit])

    def _load(self) -> None:
        self._open()
        self._events = {event.id: event for event in map(_decode, self._log.entries())}

    def _repair(self) -> None:
        """Keep the sound events. The damaged file is overwritten, like every earlier one."""
        lines, _ = salvage(self.path.read_bytes(), self.path, FORMAT, _is_event)
        write_whole(swap.successor_of(self.path), b"".join(lines))
        self._load()
        summary = f"{self.path} was damaged. {len(self._events):,} captured events were kept."
        repairs.note(self.path.parents[1], summary, lost=True)

    def _open(self) -> None:
        swap.finish(self.path)
        self._log = AppendLog(self.path, FORMAT)
        for left_over in self.path.parent.iterdir():
            if left_over.name.startswith((f"{self.path.name}.", f".{self.path.name}.")):
                shred(left_over)


def _decode(entry: Entry) -> Activity:
    shared: dict[str, Any] = {k: sys.intern(entry[k]) for k in _OFTEN_THE_SAME if k in entry}
    if not isinstance((event := Activity(**entry | shared)).at, int | float):
        raise TypeError
    return event


def _is_event(entry: Entry) -> bool:
    try:
        return bool(_decode(entry))
    except TypeError:
        return False


def entry_of(event: Activity) -> Entry:
    return {name: value for name, value in vars(event).items() if value not in (None, "")}
