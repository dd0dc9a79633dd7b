"""Noticing that a folder which systemd bound into a sandbox is no longer the one at its path."""

import os
import re
from pathlib import Path


def bound_from(folder: Path) -> bytes | None:
    """Where a mount point's folder really is. That changes when it is moved or deleted."""
    escaped = re.sub(rb"[ \t\n\\]", lambda c: b"\\%03o" % ord(c[0]), os.fsencode(folder))
    for line in Path("/proc/self/mountinfo").read_bytes().splitlines():
        source, point = line.split(b" ")[3:5]
        if point == escaped:
            return source
    return None
