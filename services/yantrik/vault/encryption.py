"""The vault's file format: a header line, AES-256-GCM ciphertext, and a checksum."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from typing import Literal, Self

from cryptography.exceptions import InvalidTag, UnsupportedAlgorithm
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from pydantic import BaseModel, ConfigDict, Field

from yantrik.errors import YantrikError

FORMAT = 1
_KEY_BYTES = 32
_SALT_BYTES = 16
_NONCE_BYTES = 12
_CHECKSUM_BYTES = 32
_MAX_HEADER_BYTES = 1024
_PADDING_BYTES = 4096  # the file's size does not give away a value's length


class Damaged(Exception):
    """The bytes are not a whole vault."""


class Newer(Exception):
    """The bytes are in a later format."""


class Header(BaseModel):
    """The key's parameters. Their costs are bounded, being spent before they are authenticated."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    format: int = Field(FORMAT, ge=FORMAT, le=FORMAT)
    cipher: Literal["aes-256-gcm"] = "aes-256-gcm"
    kdf: Literal["argon2id"] = "argon2id"
    # The defaults are RFC 9106's choice for machines with little memory.
    memory_kib: int = Field(64 << 10, ge=8 << 10, le=512 << 10)
    passes: int = Field(3, ge=1, le=16)
    lanes: int = Field(4, ge=1, le=16)
    salt: str = Field(pattern="^[0-9a-f]{32}$")


@dataclass(frozen=True)
class Key:
    header: Header
    secret: bytes = field(repr=False)

    @classmethod
    def new(cls, passphrase: str) -> Self:
        return cls.derive(passphrase, Header(salt=os.urandom(_SALT_BYTES).hex()))

    @classmethod
    def derive(cls, passphrase: str, header: Header) -> Self:
        try:
            kdf = Argon2id(
                salt=bytes.fromhex(header.salt),
                length=_KEY_BYTES,
                iterations=header.passes,
                lanes=header.lanes,
                memory_cost=header.memory_kib,
            )
            return cls(header, kdf.derive(passphrase.encode()))
        except MemoryError:
            needed = header.memory_kib >> 10
            raise YantrikError(f"The passphrase needs {needed} MiB of RAM. Free some.") from None
        except UnsupportedAlgorithm:
            raise YantrikError(
                "This build of cryptography has no Argon2id. Install one with OpenSSL 3.2 or later."
            ) from None

    def seal(self, content: bytes) -> bytes:
        """Encrypt JSON. It is padded with spaces, which need not be taken off again."""
        line, nonce = self.header.model_dump_json().encode() + b"\n", os.urandom(_NONCE_BYTES)
        padded = content + b" " * (-len(content) % _PADDING_BYTES)
        body = line + nonce + AESGCM(self.secret).encrypt(nonce, padded, line)
        return body + hashlib.sha256(body).digest()

    def unseal(self, sealed: bytes) -> bytes | None:
        """Decrypt a vault. Return None if the key is wrong or the bytes were tampered with."""
        line, newline, rest = sealed[:-_CHECKSUM_BYTES].partition(b"\n")
        nonce, ciphertext = rest[:_NONCE_BYTES], rest[_NONCE_BYTES:]
        try:
            return AESGCM(self.secret).decrypt(nonce, ciphertext, line + newline)
        except InvalidTag:
            return None


def header_of(sealed: bytes) -> Header:
    """Return the header, or raise Damaged or Newer.

    The checksum is no protection. It only tells a damaged file from a wrong passphrase.
    """
    body, checksum = sealed[:-_CHECKSUM_BYTES], sealed[-_CHECKSUM_BYTES:]
    try:
        fields = json.loads(sealed[:_MAX_HEADER_BYTES].partition(b"\n")[0])
        if fields["format"] > FORMAT:
            raise Newer
        header = Header.model_validate(fields)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Damaged from None
    if len(body) < _PADDING_BYTES or hashlib.sha256(body).digest() != checksum:
        raise Damaged
    return header
