"""An agent's last message, for the end of a turn and for a compaction."""

from __future__ import annotations

import os

from yantrik.hooks.events import MAX_CHARACTERS
from yantrik.hooks.payloads import record
from yantrik.hooks.private_marks import without_private

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from yantrik.surface.wire import Json

TAIL_BYTES = 256 << 10


def in_transcript(path: str, said: Callable[[Json], str]) -> str:
    """Return the last message that `said` finds in the tail of a file of JSON lines, or ""."""
    if not os.path.isfile(path := os.path.expanduser(path)):  # a pipe would never end
        return ""
    try:
        with open(path, "rb") as file:
            file.seek(max(os.fstat(file.fileno()).st_size - TAIL_BYTES, 0))
            tail = file.read(TAIL_BYTES).decode(errors="replace").removeprefix("\ufeff")
    except OSError:
        return ""
    messages = (said(record(line)).strip() for line in reversed(tail.split("\n")))
    return next(filter(None, messages), "")


def end_of(message: str) -> str:
    """Shorten a message from its start, since the conclusions and the next steps come last.

    Private parts and secrets go before the cut, which could take what they are recognised by.
    """
    message = without_private(message).strip()
    if len(message) <= MAX_CHARACTERS:
        return message
    from yantrik.redaction import redact

    end = redact(message[-2 * MAX_CHARACTERS :]).text[-MAX_CHARACTERS:]
    return end.split(maxsplit=1)[-1]  # the first word may be half of one
