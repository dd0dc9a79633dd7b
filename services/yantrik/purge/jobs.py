"""Purge jobs. What a job must search for waits encrypted, under a key of its own.

A job is two files: ID.job, a log of sealed entries, and ID.key. Destroying the key ends the job.
"""

import base64
import json
import os
import secrets
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from yantrik.errors import YantrikError
from yantrik.host.appendlog import AppendLog
from yantrik.host.files import write_whole
from yantrik.purge.shred import shred

FORMAT = 1
FOLDER = "erasures"  # in the state folder of a store's owner
DUE = "due"  # in that folder: rewritten to call the purger

_NONCE_BYTES = 12


@dataclass
class JobEntry:
    """One entry of a job: what was taken out of a store, and may still be in its files."""

    counts: dict[str, int] = field(default_factory=dict)
    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # sought in the files, byte for byte
    secrets: list[str] = field(default_factory=list)  # sought in every spelling
    said: list[str] = field(default_factory=list)  # sought among the records that stay
    topics: dict[str, str] = field(default_factory=dict)  # by the id of their tombstone
    in_notes: bool = False  # a note of the Notes app held one of them at the time

    def absorb(self, other: "JobEntry") -> None:
        for name, count in other.counts.items():
            self.counts[name] = self.counts.get(name, 0) + count
        self.ids += other.ids
        self.texts += other.texts
        self.secrets += other.secrets
        self.said += other.said
        self.topics |= other.topics
        self.in_notes |= other.in_notes


class Job:
    def __init__(self, folder: Path, job_id: str) -> None:
        self.id = job_id
        self._log, self._key = folder / f"{job_id}.job", folder / f"{job_id}.key"

    @classmethod
    def open(cls, folder: Path) -> "Job":
        job = cls(folder, f"{int(time.time())}-{secrets.token_hex(4)}")
        write_whole(job._key, AESGCM.generate_key(256))
        return job

    @property
    def opened_at(self) -> int:
        return int(self.id.partition("-")[0])

    def add(self, entry: JobEntry) -> None:
        nonce, plain = os.urandom(_NONCE_BYTES), json.dumps(asdict(entry)).encode()
        sealed = nonce + AESGCM(self._key.read_bytes()).encrypt(nonce, plain, self.id.encode())
        AppendLog(self._log, FORMAT).append([{"sealed": base64.b64encode(sealed).decode()}])

    @property
    def size(self) -> int:
        return self._log.stat().st_size if self._log.exists() else 0

    def cut_back(self, size: int) -> None:
        """Remove the entries added since the job had this size. This needs no free space."""
        if size:
            os.truncate(self._log, size)
        else:
            self.destroy()

    def read(self) -> JobEntry:
        """Return all of the job's entries merged into one."""
        whole, entries = JobEntry(), AppendLog(self._log, FORMAT).entries()
        try:
            cipher = AESGCM(self._key.read_bytes())
            for sealed in (base64.b64decode(entry["sealed"]) for entry in entries):
                nonce, body = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
                whole.absorb(JobEntry(**json.loads(cipher.decrypt(nonce, body, self.id.encode()))))
        except (InvalidTag, ValueError, KeyError, FileNotFoundError):
            raise YantrikError(
                f"The purge job {self._log} or its key is damaged. Delete that file, then forget "
                "anything and run `yantrik purge`, which rewrites the whole store."
            ) from None
        return whole

    def destroy(self) -> None:
        """Shred the job. The log is renamed first, so a kill leaves no job without its key."""
        if self._log.exists():
            self._log.rename(self._log.with_suffix(".done"))
        shred(self._key)
        shred(self._log.with_suffix(".done"))


def pending(folder: Path) -> list[Job]:
    """Return the folder's jobs, oldest first."""
    return [Job(folder, path.stem) for path in sorted(folder.glob("*.job"))]


def destroy_leftovers(folder: Path) -> None:
    """Finish destroying the jobs that a kill interrupted. Call it only as the store starts."""
    for path in [*folder.glob("*.key"), *folder.glob("*.done")]:
        if not path.with_suffix(".job").exists():
            Job(folder, path.stem).destroy()
