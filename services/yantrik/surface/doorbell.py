"""A file in which the brain says whether it has notices, so a prompt need not call it to ask."""

import logging
from enum import StrEnum
from pathlib import Path

from yantrik.host.paths import Paths

log = logging.getLogger(__name__)


class Ring(StrEnum):
    NONE = "none"
    WAITING = "waiting"  # a notice was shown and has no answer yet
    NEW = "new"
    URGENT = "urgent"  # a reminder or a critical notice


def path_of(paths: Paths) -> Path:
    return paths.run / "brain" / "doorbell"


def listen(paths: Paths, uid: int) -> Ring:
    try:
        word, _, for_whom = path_of(paths).read_text().strip().partition(" ")
    except FileNotFoundError:  # the brain is not running
        return Ring.NONE
    return Ring(word) if for_whom == str(uid) and word in list(Ring) else Ring.NONE


class Doorbell:
    """Writes the ring and the person's uid in place at a fixed length, so a full disk is fine."""

    def __init__(self, paths: Paths, uid: int) -> None:
        self._path, self._uid = path_of(paths), uid
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self._path.open("wb", buffering=0)
        self._path.chmod(0o644)  # under systemd the person is another account
        self._ring: Ring | None = None

    def set(self, ring: Ring) -> None:
        if ring != self._ring:
            self._ring = ring
            try:
                self._file.seek(0)
                self._file.write(f"{ring} {self._uid}".ljust(31).encode() + b"\n")
            except OSError as error:
                log.error("Cannot write %s: %s.", self._path, error.strerror)

    def close(self) -> None:
        self._file.close()
        self._path.unlink(missing_ok=True)
