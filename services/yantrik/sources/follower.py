"""Keeping the sources current: a thread of the shell that looks at their files now and then."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from yantrik.contracts.memory.sources import ShownSource, Sources
from yantrik.contracts.shell import Reading
from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.surface.client import Client, Unavailable
from yantrik.surface.dispatch import describe_fault

_POLL_SECONDS = 15
_REST = 5  # times what a source's last refresh took
_LONGEST_REST = {"document": 30, "conversation": 600}  # a transcript is read whole each time
_THOROUGH_SECONDS = 600  # how often an unchanged source is compared with the memory all the same
_TIMEOUT_SECONDS = 1800


@dataclass
class _Followed:
    listed: int = 0  # a hash of its files when it was last refreshed
    due_at: float = 0
    compared_at: float = 0
    trouble: str = ""  # for the shell's health
    problem: str = ""  # the same, or that the source is away
    progress: tuple[int, int] | None = None  # while it is being read
    counts: dict[str, int] | None = None  # of the last reading that was asked for


class Follower:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._followed: dict[str, _Followed] = {}
        self._asked = set[str]()
        self._stop, self._wake = threading.Event(), threading.Event()
        threading.Thread(target=self._run, name="sources", daemon=True).start()

    def wake(self) -> None:
        self._wake.set()

    def ask_for(self, source_id: str) -> None:
        """Have a source read ahead of the others, with its files that failed."""
        self._asked.add(source_id)
        self.wake()

    def readings(self) -> dict[str, Reading]:
        asked = self._asked.copy()
        states = dict.fromkeys(asked, _Followed()) | self._followed
        return {key: _reading(state, is_asked=key in asked) for key, state in states.items()}

    def troubles(self) -> list[str]:
        return [one.trouble for one in self._followed.values() if one.trouble]

    def close(self) -> None:
        """The thread is not waited for: a refresh is safe to interrupt."""
        self._stop.set()
        self._wake.set()

    def _run(self) -> None:
        while True:
            self._wake.wait(_POLL_SECONDS)
            self._wake.clear()
            if self._stop.is_set():
                return
            memory = Client(self._paths.socket("memory"), timeout=_TIMEOUT_SECONDS)
            with memory, suppress(YantrikError):  # the memory's own health tells why it is away
                self._round(memory)

    def _round(self, memory: Client) -> None:
        asked = self._asked.copy()
        listed = memory.act_typed(Sources, "list_sources")
        known = self._followed
        self._followed = {one["id"]: known.get(one["id"], _Followed()) for one in listed["sources"]}
        sources = {one["id"]: one for one in listed["sources"] if one["followed"]}
        self._asked -= asked - sources.keys()
        for key in sorted(sources, key=lambda key: key not in asked):
            state, began = self._followed[key], time.monotonic()
            if key in asked or state.due_at <= began:
                self._follow(memory, sources[key], listed["epoch"], state)
                rest = min(_REST * (time.monotonic() - began), _LONGEST_REST[sources[key]["kind"]])
                state.due_at = time.monotonic() + rest

    def _follow(self, memory: Client, source: ShownSource, epoch: str, state: _Followed) -> None:
        """Refresh the source, and note any trouble."""
        from yantrik.sources.listing import (
            Away,  # here, as a shell with no sources needs no readers
        )

        trouble = problem = ""
        try:
            self._refresh(memory, source, epoch, state)
        except (Away, Unavailable) as error:
            problem = str(error)
        except Exception as error:  # noqa: BLE001 - shown in health, and tried again
            problem = str(error) if isinstance(error, YantrikError) else describe_fault(error)
            trouble = f"The source {source['id'][:8]} is not kept current. {problem}"
        state.trouble, state.problem, state.progress = trouble, problem, None

    def _refresh(self, memory: Client, source: ShownSource, epoch: str, state: _Followed) -> None:
        """Read the source if that was asked for, or if its files have changed."""
        from yantrik.sources import refresh

        def note(done: int, total: int) -> None:
            state.progress = done, total

        if is_asked := source["id"] in self._asked:
            state.progress, state.counts = (0, 0), None
            self._asked.discard(source["id"])
        found = refresh.look(self._paths, source)
        listed = hash((epoch, *found.files.items()))
        is_old = time.monotonic() - state.compared_at > _THOROUGH_SECONDS
        if is_asked or is_old or listed != state.listed:
            reader = refresh.Refresh(self._paths, memory, epoch, note, self._stop)
            counts = reader.run(source, found, again=is_asked)
            if is_asked or listed != state.listed:
                state.counts = dict(counts) if is_asked else None
            state.listed, state.compared_at = listed, time.monotonic()


def _reading(state: _Followed, *, is_asked: bool) -> Reading:
    done, total = (progress := state.progress) or (0, 0)
    return {
        "state": "reading" if progress else "waiting" if is_asked else "idle",
        "done": done,
        "total": total,
        "problem": state.problem,
        "counts": state.counts,
    }
