"""How long the person and the companion have talked. Only a date and a count are stored."""

import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from yantrik.errors import YantrikError
from yantrik.host.files import read_edited, write_whole


class Record(BaseModel):
    format: Literal[1] = 1
    first_met: AwareDatetime
    turns: int


class Bond:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "bond.json"
        self._lock = threading.Lock()

    def read(self) -> Record:
        if not (text := read_edited(self._path)):
            return Record(first_met=datetime.now(UTC).replace(microsecond=0), turns=0)
        try:
            return Record.model_validate_json(text)
        except ValidationError:
            raise YantrikError(
                f"{self._path} is damaged, or from a newer version. Remove it to count afresh."
            ) from None

    def count_turn(self) -> None:
        with self._lock:
            record = self.read()
            record.turns += 1
            write_whole(self._path, record.model_dump_json().encode())
