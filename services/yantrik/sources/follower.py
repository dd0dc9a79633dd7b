"""Keeping the sources current: a thread of the shell that looks at their files now and then."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from yantrik.contracts.memory.sources import ShownSource, Sources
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
    trouble: str = ""


class Follower:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._followed: dict[str, _Followed] = {}
        self._stop, self._wake = threading.Event(), threading.Event()
        threading.Thread(target=self._run, name="sources", daemon=True).start()

    def wake(self) -> None:
        self._wake.set()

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
        listed = memory.act_typed(Sources, "list_sources")
        known = self._followed
        self._followed = {one["id"]: known.get(one["id"], _Followed()) for one in listed["sources"]}
        for source in (one for one in listed["sources"] if one["followed"]):
            if (state := self._followed[source["id"]]).due_at <= (began := time.monotonic()):
                state.trouble = self._follow(memory, source, listed["epoch"], state)
                rest = min(_REST * (time.monotonic() - began), _LONGEST_REST[source["kind"]])
                state.due_at = time.monotonic() + rest

    def _follow(self, memory: Client, source: ShownSource, epoch: str, state: _Followed) -> str:
        """Refresh the source if its files have changed, and return any trouble."""
        from yantrik.sources import refresh  # here, as a shell with no sources needs no readers
        from yantrik.sources.listing import Away

        try:
            found = refresh.look(self._paths, source)
            listed = hash((epoch, *found.files.items()))
            if listed != state.listed or time.monotonic() - state.compared_at > _THOROUGH_SECONDS:
                refresh.Refresh(self._paths, memory, epoch, stop=self._stop).run(source, found)
                state.listed, state.compared_at = listed, time.monotonic()
        except (Away, Unavailable):
            return ""
        except Exception as error:  # noqa: BLE001 - shown in health, and tried again
            cause = str(error) if isinstance(error, YantrikError) else describe_fault(error)
            return f"The source {source['id'][:8]} is not kept current. {cause}"
        return ""
