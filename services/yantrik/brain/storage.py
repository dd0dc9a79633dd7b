"""The brain's one file. It is plain JSON, so that a search of its bytes shows what is there."""

import json
import os
import secrets
import time
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from yantrik.brain.core.records import Now, State
from yantrik.erasure.shred import shred
from yantrik.errors import YantrikError, cannot
from yantrik.host.files import move_into_place

FORMAT = 1


@dataclass(frozen=True)
class Screening:
    """How far the state has followed the memory."""

    mark: str = ""  # of the last forgetting that it has obeyed
    owed: bool = False  # it took in text while the memory was away
    incognito: bool = False
    incognito_at: float = 0  # when that was last switched, on the wall clock


@dataclass(frozen=True)
class Saved:
    format: int
    now: Now
    screening: Screening
    state: State


_SAVED = TypeAdapter(Saved)


def own_words() -> str:
    """The names of the file's fields and kinds, which a search of its bytes may meet by chance."""
    return json.dumps(_SAVED.json_schema())


class StateFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "state.json"
        self._draft, self._retired = folder / "state.new", folder / "state.retired"
        self.set_aside: Path | None = None

    def load(self) -> Saved:
        self._clear_up()
        if self.path.exists():
            content = self.path.read_bytes()
            try:
                if json.loads(content)["format"] > FORMAT:
                    raise YantrikError(
                        f"{self.path} was written by a newer Yantrik. Upgrade to open it."
                    )
                return _SAVED.validate_json(content)
            except (ValueError, TypeError, KeyError, RecursionError):
                self._set_aside()
        now = time.time()
        return Saved(FORMAT, Now(now, now), Screening(), State(secrets.token_hex(16), now))

    def save(self, saved: Saved) -> None:
        """The file that it replaces is overwritten, so that no earlier state stays on the disk."""
        try:
            self._clear_up()
            self._draft.write_bytes(_SAVED.dump_json(saved))
            if self.path.exists():
                os.link(self.path, self._retired)
            move_into_place(self._draft, self.path)
            shred(self._retired)
        except OSError as error:
            raise cannot(f"write {self.path}", error) from error

    def _clear_up(self) -> None:
        if self._retired.exists() and self._retired.stat().st_nlink > 1:
            self._retired.unlink()  # it is still the state itself
        shred(self._retired)
        shred(self._draft)

    def _set_aside(self) -> None:
        self.set_aside = self.path.parent / "set-aside" / f"state-{time.time_ns()}.json"
        self.set_aside.parent.mkdir(exist_ok=True)
        self.path.rename(self.set_aside)
