"""The bytes that are signed, and the check of a proof. docs/memory.md gives the format."""

from hashlib import sha256
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from yantrik.errors import YantrikError
from yantrik.witness import merkle

FORMAT = 1
_MAX_PATH = 64


def salted_digest(salt: str, text: str) -> bytes:
    return sha256(bytes.fromhex(salt) + text.encode()).digest()


def statement(digest: bytes, at: str) -> bytes:
    return b"yantrik-witness-1\n" + digest + at.encode()


def leaf(digest: bytes, at: str, signature: bytes) -> bytes:
    return merkle.leaf_hash(statement(digest, at) + signature)


def tree_head(size: int, root: bytes) -> bytes:
    return b"yantrik-tree-head-1\n" + size.to_bytes(8) + root


def verify(untrusted: Any, public_key: bytes) -> None:
    """Raise YantrikError, saying which link fails, unless the proof holds under this key."""
    try:
        if untrusted["format"] != FORMAT:
            raise YantrikError("The proof comes from a newer Yantrik. Upgrade to check it.")
        # A fixed length, or bytes could be moved between the salt and the text.
        if len(bytes.fromhex(untrusted["salt"])) != 32 or len(untrusted["path"]) > _MAX_PATH:
            raise ValueError("its salt or path has the wrong length")
        _check(untrusted, Ed25519PublicKey.from_public_bytes(public_key))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise YantrikError(
            f"The proof is incomplete or damaged: {error}. Run again: yantrik why ID --json"
        ) from None


def _check(proof: dict[str, Any], key: Ed25519PublicKey) -> None:
    digest = salted_digest(proof["salt"], proof["text"])
    signature, root = bytes.fromhex(proof["signature"]), bytes.fromhex(proof["root"])
    path = [bytes.fromhex(step) for step in proof["path"]]
    _signed(key, signature, statement(digest, proof["at"]), "this text at this time")
    _signed(key, bytes.fromhex(proof["root_signature"]), tree_head(proof["size"], root), "this log")
    reached = merkle.root_from_path(
        leaf(digest, proof["at"], signature), proof["index"], proof["size"], path
    )
    if reached != root:
        raise YantrikError("The proof fails: the entry is not in the signed log.")


def _signed(key: Ed25519PublicKey, signature: bytes, message: bytes, what: str) -> None:
    try:
        key.verify(signature, message)
    except InvalidSignature:
        raise YantrikError(f"The proof fails: this key did not sign {what}.") from None
