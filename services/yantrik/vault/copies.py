"""Having the memory service redact its copies of the vault's values."""

import json
from collections.abc import Iterator
from pathlib import Path

from yantrik.erasure.known import MIN_CHARACTERS
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import MAX_REQUEST_BYTES, Json
from yantrik.vault.keeper import Keeper

_BATCH_BYTES = MAX_REQUEST_BYTES // 2
_PATIENCE_SECONDS = 90


class Copies:
    """Call it without the keeper's mutex: memory may be busy, and may be calling the vault."""

    def __init__(self, keeper: Keeper, memory_socket: Path) -> None:
        self._keeper = keeper
        self._socket = memory_socket
        self.owed = False  # memory missed a request

    def purge(self, values: list[str]) -> Json:
        sought = [value for value in values if len(value) >= MIN_CHARACTERS]
        result: Json = {"sought": len(sought), "redacted": 0, "pending": False, "problem": None}
        try:
            with Client(self._socket, timeout=_PATIENCE_SECONDS) as memory:
                for batch in _batches(sought):
                    answer = memory.act("purge_secrets", values=batch)
                    result["redacted"] += answer["redacted"]
                    result["pending"] |= answer["pending"]
        except (RemoteError, Unavailable) as error:
            self.owed, result["problem"] = True, str(error)
        if result["redacted"]:
            self._keeper.audit.record("service", "redact", None, f"{result['redacted']} in memory")
        return result

    def catch_up(self) -> None:
        if self.owed and (contents := self._keeper.contents):
            self.owed = False
            self.purge(contents.sought)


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
