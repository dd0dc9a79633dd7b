"""Sending the memory service the files of a source that have changed. Safe to interrupt."""

import fcntl
import threading
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from yantrik.contracts.memory.sources import KnownFile, ShownSource, SourceFiles
from yantrik.hooks.events import is_opted_out
from yantrik.host.batches import batched
from yantrik.host.paths import Paths
from yantrik.sources import listing, supervisor
from yantrik.sources.listing import Listing
from yantrik.sources.worker import PART_BYTES, Job
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

_BYTES_OF_FIELDS = 150  # about what a part or a passage takes in a request, beside its text
_GONE_A_CALL = 100

Progress = Callable[[int, int], None]
"""Is told how many bytes have been read, and how many are to be."""


def look(paths: Paths, source: ShownSource) -> Listing:
    """List a source, without Yantrik's own folders, which may lie within it."""
    own = tuple(one.resolve() for one in (paths.state, paths.own_config, paths.run))
    return listing.look(Path(source["path"]), source["agent"], skip=own)


@dataclass
class Refresh:
    paths: Paths
    memory: Client
    epoch: str
    progress: Progress = lambda done, total: None
    stop: threading.Event = field(default_factory=threading.Event)

    def run(
        self, source: ShownSource, found: Listing | None = None, *, again: bool = False
    ) -> Counter[str]:
        """Return the counts of `Refreshed`. With `again`, retry the files that failed."""
        with _sole_reader(self.paths, source["id"]):
            found = found or look(self.paths, source)
            known = self.memory.act_typed(SourceFiles, "source_files", source=source["id"])["files"]
            stamps = _Stamps(found, known, self.epoch)
            changed = [path for path in found.files if stamps.has_changed(path, again=again)]
            counts = Counter[str]()
            with closing(self._parts(found, known, changed)) as parts:
                for batch in _requests(map(stamps.stamped, parts)):
                    counts.update(self.memory.act("put_files", source=source["id"], files=batch))
            # Last, so that a file which has moved can pass on the classes that the person gave.
            gone = [
                p for p, file in known.items() if p not in found.files and found.is_gone(p, file)
            ]
            for some in batched(() if self.stop.is_set() else gone, _GONE_A_CALL):
                counts.update(self.memory.act("put_files", source=source["id"], gone=some))
            return counts

    def _parts(
        self, found: Listing, known: dict[str, KnownFile], changed: list[str]
    ) -> Generator[Json]:
        jobs = []
        for path in changed:
            if problem := found.files[path].problem:
                failed = path in found.out_of_reach
                yield {"path": path, "last": True, "problem": problem, "failed": failed}
            else:
                events = known[path]["events"] if path in known else 0
                jobs.append(
                    Job(str(found.root), path, found.is_zip, found.files[path].size, events)
                )
        total, finished, within = sum(job.size for job in jobs), 0, 0
        with closing(supervisor.parts_of(jobs, self.stop)) as parts:
            for part in parts:
                size = found.files[part["path"]].size
                finished, within = (
                    (finished + size, 0) if part["last"] else (finished, within + PART_BYTES)
                )
                self.progress(finished + min(within, size), total)
                yield part


class _Stamps:
    """A file is read again when its stamp changes: with the file, a restore, or an opt-out."""

    def __init__(self, found: Listing, known: dict[str, KnownFile], epoch: str) -> None:
        self._found, self._known, self._epoch = found, known, epoch
        self._is_off = cache(is_opted_out)

    def has_changed(self, path: str, *, again: bool) -> bool:
        if (known := self._known.get(path)) is None:
            return True
        stamp = self._stamp(path, known["folder"])
        return known["stamp"] not in ((stamp,) if again else (stamp, f"{stamp} failed"))

    def stamped(self, part: Json) -> Json:
        stamp = self._stamp(part["path"], part.get("folder")) + " failed" * part.get(
            "failed", False
        )
        return part | {"stamp": stamp, "disk": self._found.disk_of(part["path"])}

    def _stamp(self, path: str, folder: str | None) -> str:
        is_off = bool(folder) and self._is_off(folder)
        return f"{self._found.files[path].stamp} {self._epoch}" + " off" * is_off


def _requests(parts: Iterable[Json]) -> Iterator[list[Json]]:
    def size(part: Json) -> int:
        items = (*part.get("passages", ()), *part.get("events", ()))
        texts = (value for item in items for value in item.values() if isinstance(value, str))
        wide = sum(len(text) * (1 if text.isascii() else 6) for text in texts)
        return wide + _BYTES_OF_FIELDS * (len(items) + 2) + 6 * len(part["path"])

    return batched(parts, PART_BYTES * 3 // 2, size)


@contextmanager
def _sole_reader(paths: Paths, source_id: str) -> Iterator[None]:
    """Wait until no other process is refreshing this source."""
    paths.own_state.mkdir(parents=True, exist_ok=True)
    with (paths.own_state / "sources.lock").open("ab") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX, 1, int(source_id[:7], 16))
        yield
