"""What was forgotten, as keyed hashes, so that no import, agent or restore brings it back."""

import hmac
import secrets
from collections.abc import Iterable
from pathlib import Path

from yantrik.host.appendlog import AppendLog
from yantrik.host.files import write_whole

FORMAT = 1


class Tombstones:
    """Takes the digests of language.terms."""

    def __init__(self, folder: Path) -> None:
        key_file = folder / "tombstones.key"
        if not key_file.exists():
            write_whole(key_file, secrets.token_bytes(32))
        self._key = key_file.read_bytes()
        self._log = AppendLog(folder / "tombstones.log", FORMAT)
        latest = {entry["hash"]: entry["buried"] for entry in self._log.entries()}
        self._buried = {mark for mark, buried in latest.items() if buried}

    def __contains__(self, digest: int) -> bool:
        return bool(self._buried) and self._mark(digest) in self._buried

    def bury(self, digests: Iterable[int]) -> None:
        marks = set(map(self._mark, digests)) - self._buried
        self._log.append({"hash": mark, "buried": True} for mark in marks)
        self._buried |= marks

    def lift(self, digest: int) -> None:
        if digest in self:
            self._log.append([{"hash": self._mark(digest), "buried": False}])
            self._buried.discard(self._mark(digest))

    def _mark(self, digest: int) -> str:
        return hmac.digest(self._key, digest.to_bytes(8, signed=True), "sha256")[:16].hex()
