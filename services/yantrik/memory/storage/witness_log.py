"""The append-only Merkle log of what the person has confirmed. It holds only salted digests."""

import json
import secrets
import threading
from datetime import UTC, datetime
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from yantrik.contracts.memory.records import Proof, TreeHead
from yantrik.host.appendlog import Entry, salvage
from yantrik.host.guardedlog import GuardedLog
from yantrik.memory.model.records import Memory
from yantrik.witness import merkle, proof


class WitnessLog:
    def __init__(self, folder: Path) -> None:
        self.log = GuardedLog(folder / "witness.log", proof.FORMAT, _is_entry)
        self._lock = threading.RLock()  # a proof and its head must be of one size of the log
        self._leaves: list[bytes] = []
        self._entries: dict[str, tuple[int, Entry]] = {}
        for entry in self.log.entries():
            self._take(entry)
        self._key = Ed25519PrivateKey.from_private_bytes(self.log.key())

    def sign(self, text: str, at: float) -> str:
        """Log a salted digest of the text. Return the salt, which is needed to find the entry."""
        salt = secrets.token_hex(32)
        digest, when = proof.salted_digest(salt, text), datetime.fromtimestamp(at, UTC).isoformat()
        self._add([(digest.hex(), when)])
        return salt

    def adopt(self, key: bytes, content: bytes) -> None:
        """Take in the entries of a backup's log that this one lacks.

        An empty log takes the backup's key too, so its root and proofs are the same as before.
        One that has entries keeps its own key, and signs the new entries with that.
        """
        theirs = Ed25519PrivateKey.from_private_bytes(key)
        if not self._leaves:
            self.log.take_key(key)
            self._key = theirs
        lines, _ = salvage(content, "The backup", proof.FORMAT, _is_entry)
        new = (one for one in map(json.loads, lines[1:]) if one["digest"] not in self._entries)
        self._add([(one["digest"], one["at"]) for one in new if _is_signed(one, theirs)])

    def has_signed(self, memory: Memory) -> bool:
        """Return whether the memory's present text is signed. Any edit voids the signature."""
        return self._find(memory) is not None

    def head(self) -> TreeHead:
        with self._lock:
            size, root = len(self._leaves), merkle.root(self._leaves)
        return {
            "size": size,
            "root": root.hex(),
            "root_signature": self._key.sign(proof.tree_head(size, root)).hex(),
            "public_key": self._key.public_key().public_bytes_raw().hex(),
        }

    def prove(self, memory: Memory) -> Proof | None:
        if (found := self._find(memory)) is None:
            return None
        index, entry = found
        with self._lock:
            path, head = merkle.inclusion_path(self._leaves, index), self.head()
        return {
            "format": proof.FORMAT,
            "text": memory.text,
            "salt": memory.salt or "",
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

    def _add(self, statements: list[tuple[str, str]]) -> None:
        """Sign and log each digest with its time."""
        entries = [{"digest": digest, "at": at} for digest, at in statements]
        for entry in entries:
            entry["signature"] = self._key.sign(_statement(entry)).hex()
        self.log.append(entries)
        with self._lock:
            for entry in entries:
                self._take(entry)

    def _take(self, entry: Entry) -> None:
        self._entries[entry["digest"]] = len(self._leaves), entry
        digest, signature = bytes.fromhex(entry["digest"]), bytes.fromhex(entry["signature"])
        self._leaves.append(proof.leaf(digest, entry["at"], signature))


def _statement(entry: Entry) -> bytes:
    return proof.statement(bytes.fromhex(entry["digest"]), entry["at"])


def _is_entry(entry: Entry) -> bool:
    try:
        return bool(_statement(entry) and bytes.fromhex(entry["signature"]))
    except (KeyError, ValueError, TypeError, AttributeError):
        return False


def _is_signed(entry: Entry, key: Ed25519PrivateKey) -> bool:
    try:
        key.public_key().verify(bytes.fromhex(entry["signature"]), _statement(entry))
    except InvalidSignature:
        return False
    return True
