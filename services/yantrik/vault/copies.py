"""Having the stores redact their copies of the vault's values."""

import json
import threading
from collections.abc import Iterable

from yantrik.contracts.vault import Redaction
from yantrik.host.batches import batched
from yantrik.host.paths import Paths
from yantrik.purge.stores import stores
from yantrik.purge.vault_values import MIN_CHARACTERS
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import MAX_REQUEST_BYTES
from yantrik.vault.keeper import Keeper

_BATCH_BYTES = MAX_REQUEST_BYTES // 2
_TIMEOUT_SECONDS = 90


class Copies:
    """Calls the memory and the brain, so use it outside a turn: they may be calling the vault."""

    def __init__(self, keeper: Keeper, paths: Paths) -> None:
        self._keeper = keeper
        self._paths = paths
        self.owed: set[str] = set()  # the stores that missed a request
        self._hints_owed = False
        self._sending = threading.Lock()

    def purge(
        self, values: list[str], only: Iterable[str] = (), *, whole: bool = False
    ) -> Redaction:
        """Have the stores redact these values. A store that does not answer is noted in `owed`.

        `whole` says that these are all the values, so the memory may release what its hints hid.
        """
        sought = [value for value in values if len(value) >= MIN_CHARACTERS]
        result: Redaction = {
            "sought": len(sought),
            "redacted": 0,
            "pending": False,
            "problem": None,
        }
        for store in only or stores(self._paths):
            try:
                with Client(self._paths.socket(store), timeout=_TIMEOUT_SECONDS) as client:
                    for batch in batched(
                        sought, _BATCH_BYTES, lambda value: len(json.dumps(value))
                    ):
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
        """Send the memory hints, by which it hides suspect writes after the next restart."""
        # Keeps older hints from arriving after newer ones. Only callers of the memory wait for it.
        with self._sending:
            if (hints := self._keeper.hints) is None:
                return
            try:
                with Client(self._paths.socket("memory"), timeout=_TIMEOUT_SECONDS) as memory:
                    memory.act("note_vault", hints=hints.model_dump_json(), searched=searched)
                self._hints_owed = False
            except (RemoteError, Unavailable):
                self._hints_owed = True
                if searched:
                    self.owed.add("memory")

    def catch_up(self) -> None:
        """Send again what a store missed."""
        if self.owed and (contents := self._keeper.contents):
            owed, self.owed = self.owed, set()
            self.purge(contents.sought, owed, whole=True)
        elif self._hints_owed:
            self.send_hints()
