"""Having the stores redact their copies of the vault's values."""

import json
import threading
from collections.abc import Iterable, Iterator

from yantrik.host.paths import Paths
from yantrik.purge.stores import stores
from yantrik.purge.vault_values import MIN_CHARACTERS
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import MAX_REQUEST_BYTES, Json
from yantrik.vault.keeper import Keeper

_BATCH_BYTES = MAX_REQUEST_BYTES // 2
_PATIENCE_SECONDS = 90


class Copies:
    """Call it without the keeper's mutex: memory may be busy, and may be calling the vault."""

    def __init__(self, keeper: Keeper, paths: Paths) -> None:
        self._keeper = keeper
        self._paths = paths
        self.owed: set[str] = set()  # the stores that missed a request
        self._hints_owed = False
        self._sending = threading.Lock()

    def purge(self, values: list[str], only: Iterable[str] = (), *, whole: bool = False) -> Json:
        """`whole` says that these are all the values, so memory may release what it held."""
        sought = [value for value in values if len(value) >= MIN_CHARACTERS]
        result: Json = {"sought": len(sought), "redacted": 0, "pending": False, "problem": None}
        for store in only or stores(self._paths):
            try:
                with Client(self._paths.socket(store), timeout=_PATIENCE_SECONDS) as client:
                    for batch in _batches(sought):
                        answer = client.act("purge_secrets", values=batch)
                        result["redacted"] += answer["redacted"]
                        result["pending"] |= answer["pending"]
                if store == "memory":
                    self.send_hints(searched=whole)
            except (RemoteError, Unavailable) as error:
                self.owed.add(store)
                self._hints_owed |= store == "memory"
                result["problem"] = result["problem"] or str(error)
        if result["redacted"]:
            self._keeper.audit.record("service", "redact", None, f"{result['redacted']} in memory")
        return result

    def send_hints(self, *, searched: bool = False) -> None:
        """Memory keeps them, to know which writes to hold back after the next restart."""
        with self._sending:  # or older hints could arrive after newer ones
            if (hints := self._keeper.hints) is None:
                return
            try:
                with Client(self._paths.socket("memory"), timeout=_PATIENCE_SECONDS) as memory:
                    memory.act("note_vault", hints=hints.model_dump_json(), searched=searched)
                self._hints_owed = False
            except (RemoteError, Unavailable):
                self._hints_owed = True
                self.owed |= {"memory"} if searched else set()

    def catch_up(self) -> None:
        if self.owed and (contents := self._keeper.contents):
            owed, self.owed = self.owed, set()
            self.purge(contents.sought, owed, whole=True)
        elif self._hints_owed:
            self.send_hints()


def _batches(values: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for value in values:
        needs = len(json.dumps(value))
        if batch and size + needs > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(value)
        size += needs
    if batch:
        yield batch
