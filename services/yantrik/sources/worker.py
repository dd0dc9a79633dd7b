"""The process that reads files, under limits, so that no file can stall or swell its caller.

It takes a JSON list of jobs on standard input, and writes each file's parts as JSON lines.
"""

import json
import resource
import sys
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from yantrik.errors import cause_and_fix
from yantrik.readers import documents
from yantrik.readers.content import Unreadable
from yantrik.sources import pieces
from yantrik.sources.pieces import Item
from yantrik.surface.wire import Json

MAX_MEMORY_BYTES = 2 << 30
PART_BYTES = 96 << 10  # small, so that the memory service holds its lock only briefly
TOO_LARGE = "Reading it needs over 2 GiB of memory. Split it, or save it in a simpler form."

_SECONDS, _SECONDS_A_MEGABYTE = 30, 5  # of CPU time, for one file
_EVENTS_LOOKED_BACK = 300


class Job(NamedTuple):
    root: str
    path: str  # within the root
    in_zip: bool
    size: int
    events: int  # how many the memory has learned from

    @property
    def seconds(self) -> int:
        return _SECONDS + _SECONDS_A_MEGABYTE * (self.size >> 20)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _lower(resource.RLIMIT_AS, MAX_MEMORY_BYTES)
    for job in (Job(*fields) for fields in json.load(sys.stdin)):
        _lower(resource.RLIMIT_CPU, int(time.process_time()) + job.seconds)
        for part in _parts(job):
            sys.stdout.write(json.dumps(part) + "\n")
            sys.stdout.flush()


def _lower(limit: int, soft: int) -> None:
    hard = resource.getrlimit(limit)[1]
    resource.setrlimit(limit, (soft if hard == resource.RLIM_INFINITY else min(soft, hard), hard))


def _parts(job: Job) -> Iterator[Json]:
    about: Json = {"path": job.path}
    lists: Json = {}
    size, events, is_first = 0, 0, True
    for under, fields in _items(job):
        events += under == "events"
        if not under:
            about |= fields
        elif under == "passages" or events > job.events - _EVENTS_LOOKED_BACK:
            lists.setdefault(under, []).append(fields)
            if under == "events":
                lists.setdefault("first_event", events - 1)
            size += len(json.dumps(fields))
        if size >= PART_BYTES:
            yield about | lists | {"first": is_first, "last": False}
            lists, size, is_first = {}, 0, False
    yield about | lists | {"first": is_first, "last": True}


def _items(job: Job) -> Iterator[Item]:
    """Yield the file's items. If it cannot be read, the last one says why."""
    name = job.path or Path(job.root).name
    try:
        with _opened(job) as (stream, saved_at):
            yield Item("", {"saved_at": max(saved_at, 0)})
            path = None if job.in_zip else Path(job.root, job.path)
            yield from pieces.of_file(name, stream, job.size, path)
    except documents.Binary as error:
        yield Item("", {} if job.path else {"problem": str(error)})
    except Unreadable as error:
        yield Item("", {"problem": str(error)})
    except MemoryError:
        yield _failure(TOO_LARGE)
    except OSError as error:
        yield _failure(f"Cannot read it: {cause_and_fix(error)}")
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        yield _failure("It is damaged in its zip, or packed in an unknown way. Unpack the zip.")
    except Exception as error:  # noqa: BLE001 - the other files must go on; its message may quote this one
        yield _failure(f"It is damaged, or its reader failed ({type(error).__name__}).")


def _failure(problem: str) -> Item:
    return Item("", {"problem": problem, "failed": True})


@contextmanager
def _opened(job: Job) -> Iterator[tuple[BinaryIO, float]]:
    """Give the file's bytes, and when it was saved."""
    if not job.in_zip:
        with (path := Path(job.root, job.path)).open("rb") as file:
            yield file, path.stat().st_mtime
        return
    member = _archive(job.root).getinfo(job.path)
    if member.flag_bits & 1:
        raise Unreadable("It is locked with a password. Unpack the zip, and add the folder.")

    saved_at = time.mktime((*member.date_time, 0, 0, -1))
    with _archive(job.root).open(member) as stream:
        yield stream, saved_at  # type: ignore[misc]


@cache
def _archive(path: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


if __name__ == "__main__":
    main()
