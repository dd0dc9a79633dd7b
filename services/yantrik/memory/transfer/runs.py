"""The runs of `yantrik import`. A run's id is its start, in milliseconds and hexadecimal."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from yantrik.errors import cannot
from yantrik.host.files import write_whole
from yantrik.memory.model.records import now
from yantrik.memory.transfer.reimport import FileImport
from yantrik.surface.wire import Refusal

RunId = Annotated[str, Field(pattern=r"^[0-9a-f]{12}$")]

_MAX_OPEN = 16  # an interrupted run is never finished


@dataclass
class Run:
    file: FileImport | None = None  # the one that is being read
    # By a record's id, the files that it has left. Another file may yet turn out to hold it.
    left: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


class Runs:
    """Use it only under the writing lock."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "last-import"
        self._open: dict[str, Run] = {}

    def start(self) -> str:
        while (run_id := f"{int(now() * 1000):012x}") == self.last:
            pass
        try:
            write_whole(self._path, run_id.encode())
        except OSError as error:
            raise cannot(f"write {self._path}", error) from error
        self._open = dict([*self._open.items(), (run_id, Run())][-_MAX_OPEN:])
        return run_id

    @property
    def last(self) -> str | None:
        return self._path.read_text(errors="replace") if self._path.exists() else None

    def get(self, run_id: str) -> Run:
        if run_id not in self._open:
            raise Refusal("STALE: this import was cut short. Run it again.")
        return self._open[run_id]

    def finish(self, run_id: str) -> Run:
        self.get(run_id)
        return self._open.pop(run_id)


def started_at(run_id: str) -> float:
    return int(run_id, 16) / 1000
