"""The append-only Merkle log of what the person has confirmed. It holds only salted digests."""

import secrets
import threading
from datetime import UTC, datetime
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from yantrik.host.appendlog import AppendLog, Entry
from yantrik.host.files import secret_key
from yantrik.memory.records import Memory
from yantrik.surface.wire import Json
from yantrik.witness import merkle, proof


class WitnessLog:
    def __init__(self, folder: Path) -> None:
        self._log = AppendLog(folder / "witness.log", proof.FORMAT)
        self._lock = threading.RLock()  # a proof and its head must be of one size of the log
        self._leaves: list[bytes] = []
        self._entries: dict[str, tuple[int, Entry]] = {}
        for entry in self._log.entries():
            self._take(entry)
        key = secret_key(folder / "witness.key", in_use=bool(self._leaves))
        self._key = Ed25519PrivateKey.from_private_bytes(key)

    def sign(self, text: str, at: float) -> str:
        """Log the text, and return the salt without which the entry says nothing."""
        salt = secrets.token_hex(32)
        digest, when = proof.salted_digest(salt, text), datetime.fromtimestamp(at, UTC).isoformat()
        signature = self._key.sign(proof.statement(digest, when))
        entry = {"digest": digest.hex(), "at": when, "signature": signature.hex()}
        self._log.append([entry])
        with self._lock:
            self._take(entry)
        return salt

    def has_signed(self, memory: Memory) -> bool:
        """Judged from the live text, so that any edit voids it."""
        return self._find(memory) is not None

    def head(self) -> Json:
        with self._lock:
            size, root = len(self._leaves), merkle.root(self._leaves)
        return {
            "size": size,
            "root": root.hex(),
            "root_signature": self._key.sign(proof.tree_head(size, root)).hex(),
            "public_key": self._key.public_key().public_bytes_raw().hex(),
        }

    def prove(self, memory: Memory) -> Json | None:
        if (found := self._find(memory)) is None:
            return None
        index, entry = found
        with self._lock:
            path, head = merkle.inclusion_path(self._leaves, index), self.head()
        return {
            "format": proof.FORMAT,
            "text": memory.text,
            "salt": memory.salt,
            "at": entry["at"],
            "signature": entry["signature"],
            "index": index,
            "path": [step.hex() for step in path],
            **head,
        }

    def _find(self, memory: Memory) -> tuple[int, Entry] | None:
        if memory.salt is None:
            return None
        return self._entries.get(proof.salted_digest(memory.salt, memory.text).hex())

    def _take(self, entry: Entry) -> None:
        self._entries[entry["digest"]] = len(self._leaves), entry
        digest, signature = bytes.fromhex(entry["digest"]), bytes.fromhex(entry["signature"])
        self._leaves.append(proof.leaf(digest, entry["at"], signature))
