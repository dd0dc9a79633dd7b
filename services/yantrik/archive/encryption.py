"""Encrypting a stream under a passphrase: Argon2id, then AES-256-GCM in chunks.

A chunk's nonce is its number and whether it is the last (the STREAM construction, as in age),
so no chunk can be dropped, moved or added unnoticed.
"""

import os
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

from yantrik.errors import Exit
from yantrik.surface.wire import Refusal

SIGNATURE = b"yantrik-encrypted-backup "
CHUNK_BYTES = 64 << 10

_FIRST_LINE = SIGNATURE + b"1\n"
_SALT_BYTES = _TAG_BYTES = 16


class WrongPassphrase(Refusal):
    exit_code = Exit.DENIED


def encrypt(plain: BinaryIO, passphrase: str) -> Iterator[bytes]:
    salt = os.urandom(_SALT_BYTES)
    cipher = _cipher(passphrase, salt)
    yield _FIRST_LINE + salt
    for nonce, chunk in _numbered(plain, CHUNK_BYTES):
        yield cipher.encrypt(nonce, chunk, _FIRST_LINE)


def decrypt(file: BinaryIO, passphrase: str) -> Iterator[bytes]:
    """Yield plain chunks. Raises InvalidTag at a damaged later chunk, or where the file was cut."""
    if file.readline(len(_FIRST_LINE)) != _FIRST_LINE:
        raise Refusal("That backup comes from a newer Yantrik. Upgrade to restore it.")
    cipher = _cipher(passphrase, file.read(_SALT_BYTES).ljust(_SALT_BYTES))
    chunks = _numbered(file, CHUNK_BYTES + _TAG_BYTES)
    try:
        yield cipher.decrypt(*next(chunks), _FIRST_LINE)
    except InvalidTag:
        raise WrongPassphrase(
            "Wrong passphrase, or the start of the file is damaged. Nothing was changed."
        ) from None
    for nonce, chunk in chunks:
        yield cipher.decrypt(nonce, chunk, _FIRST_LINE)


def _numbered(stream: BinaryIO, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Yield each chunk with its nonce. An empty stream has one empty chunk."""
    chunk = stream.read(size)
    for number in count():
        following = stream.read(size)
        yield number.to_bytes(11) + bytes([not following]), chunk
        if not (chunk := following):
            return


def _cipher(passphrase: str, salt: bytes) -> AESGCM:
    """Derive the key, at RFC 9106's costs for machines with little memory."""
    kdf = Argon2id(salt=salt, length=32, iterations=3, lanes=4, memory_cost=64 << 10)
    return AESGCM(kdf.derive(passphrase.encode()))
