"""A backup file is a tar archive followed by its SHA-256. It is written and read as a stream."""

import hashlib
import io
import json
import tarfile
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from cryptography.exceptions import InvalidTag

from yantrik import __version__
from yantrik.archive import encryption
from yantrik.host.outputs import starts_with
from yantrik.surface.uploads import PART_BYTES
from yantrik.surface.wire import Refusal

FORMAT = 1

HEADER = "yantrik-backup.json"  # the first member, so a tar archive starts with this name
STORE, LOGS = "memory/memory.duckdb", "memory/logs.json"
VAULT, BRAIN, MINDS = "vault/vault.enc", "brain/state.json", "grants/minds.json"
CONFIG = "config/"

_SUM_BYTES = 32
_MAX_SMALL_BYTES = 1 << 30  # of all members but the store, which are held in RAM


class Member(NamedTuple):
    name: str
    size: int
    chunks: Iterable[bytes]

    @classmethod
    def of(cls, name: str, content: bytes) -> "Member":
        return cls(name, len(content), [content])


def is_archive(path: Path) -> bool:
    return starts_with(path, HEADER.encode() + b"\0", encryption.SIGNATURE)


def is_encrypted(path: Path) -> bool:
    return starts_with(path, encryption.SIGNATURE)


def write(output: BinaryIO, members: Iterable[Member], passphrase: str | None) -> None:
    chunks = _with_sum(_tar(members))
    output.writelines(encryption.encrypt(_as_file(chunks), passphrase) if passphrase else chunks)


class Archive:
    """A backup file that has been checked from end to end. Nothing is unpacked to the disk."""

    def __init__(self, path: Path, passphrase: str | None) -> None:
        self._path, self._passphrase = path, passphrase
        self.small: dict[str, bytes] = {}  # every member but the store
        has_store, size = False, 0
        for member in self._members():
            if member.name == STORE:
                has_store = True
            elif (size := size + member.size) > _MAX_SMALL_BYTES:
                raise self._damaged()
            else:
                self.small[member.name] = b"".join(member.chunks)
        if not has_store or not self.small.keys() >= {HEADER, LOGS}:
            raise self._damaged()
        if json.loads(self.small[HEADER])["format"] != FORMAT:
            raise Refusal(f"{path} comes from a newer Yantrik. Upgrade to restore it.")

    def store(self) -> Iterator[bytes]:
        """Yield the store's bytes, checking the file again. Raise at the end if it changed."""
        for member in self._members():
            if member.name == STORE:
                yield from member.chunks

    def _members(self) -> Iterator[Member]:
        with self._path.open("rb") as file:
            chunks = encryption.decrypt(file, self._passphrase) if self._passphrase else parts(file)
            stream = _as_file(self._checked(chunks))
            try:
                with tarfile.open(fileobj=stream, mode="r|") as tar:
                    for info in tar:
                        if info.isfile() and (content := tar.extractfile(info)):
                            yield Member(info.name, info.size, parts(content))
            except tarfile.TarError:
                raise self._damaged() from None
            for _ in parts(stream):  # up to the checksum
                pass

    def _checked(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        digest, last = hashlib.sha256(), b""
        try:
            for chunk in chunks:
                held = last + chunk
                body, last = held[:-_SUM_BYTES], held[-_SUM_BYTES:]
                digest.update(body)
                yield body
        except InvalidTag:
            raise self._damaged() from None
        if last != digest.digest():
            raise self._damaged()

    def _damaged(self) -> Refusal:
        return Refusal(f"{self._path} is damaged or cut short. Nothing was changed.")


def parts(stream: Any) -> Iterator[bytes]:
    """Split a stream into pieces that each fit a request."""
    return iter(partial(stream.read, PART_BYTES), b"")


def _tar(members: Iterable[Member]) -> Iterator[bytes]:
    made = int(time.time())
    header = json.dumps({"format": FORMAT, "version": __version__, "made_at": made})
    for member in chain([Member.of(HEADER, header.encode())], members):
        info = tarfile.TarInfo(member.name)
        info.size, info.mode, info.mtime = member.size, 0o600, made
        yield info.tobuf(tarfile.GNU_FORMAT)
        yield from member.chunks
        yield bytes(-member.size % tarfile.BLOCKSIZE)
    yield bytes(2 * tarfile.BLOCKSIZE)


def _with_sum(chunks: Iterable[bytes]) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    yield digest.digest()


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _as_file(chunks: Iterable[bytes]) -> BinaryIO:
    return io.BufferedReader(_Chunks(chunks))
