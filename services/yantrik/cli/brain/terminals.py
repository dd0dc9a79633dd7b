"""The terminal that the person last typed in, found as w(1) finds it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from yantrik.host.files import closing_descriptor

_DEVICES = ("pts/[0-9]*", "tty[0-9]*", "ttyS[0-9]*", "hvc[0-9]*", "console")


class Terminal(NamedTuple):
    typed_at: float
    path: Path

    def write(self, text: str) -> None:
        """Write without blocking, since a terminal can be stopped with Ctrl-S."""
        flags = os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK
        with closing_descriptor(os.open(self.path, flags)) as descriptor:
            os.write(descriptor, f"\a\n{text}\n".replace("\n", "\r\n").encode(errors="replace"))


def last_used(uid: int) -> Terminal | None:
    own = []
    for path in (path for pattern in _DEVICES for path in Path("/dev").glob(pattern)):
        with suppress(FileNotFoundError):  # closed meanwhile
            if (status := path.stat()).st_uid == uid:
                own.append(Terminal(status.st_atime, path))
    return max(own, default=None)
