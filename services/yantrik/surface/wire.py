"""What client and server agree on: newline-delimited JSON-RPC 2.0 over a Unix socket."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from yantrik.errors import Exit, YantrikError

Json = dict[str, Any]

PROTOCOL = 1
MAX_REQUEST_BYTES = 1 << 20
TOO_LARGE = "The request is larger than 1 MiB. Send it in smaller parts."

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
REFUSED = -32602
INTERNAL_ERROR = -32603

# A refusal that says nothing about the caller, and so is worth trying again.
ARBITER_AWAY = "minds are refused while the arbiter cannot decide."

_MAX_ADDRESS_BYTES = 107


class Refusal(YantrikError):
    """The service understood the call and will not do it."""

    exit_code = Exit.USAGE


class NotFound(Refusal):
    exit_code = Exit.NOT_FOUND


class Denied(Refusal):
    exit_code = Exit.DENIED

    def __init__(self, cause: str) -> None:
        super().__init__(f"GRANT: {cause}")


class NeedsApproval(Denied):
    """The call waits for the person. `approval` is the request's id, sent in the error's data."""

    def __init__(self, cause: str, approval: str) -> None:
        super().__init__(cause)
        self.approval = approval


class AboveCeiling(Refusal):
    exit_code = Exit.DENIED

    def __init__(self, cause: str) -> None:
        super().__init__(f"CEILING: {cause}")


@contextmanager
def address(path: Path) -> Iterator[str]:
    """Yield a name for the socket that fits the kernel's limit, however deep its folder is."""
    if len(os.fsencode(path)) <= _MAX_ADDRESS_BYTES:
        yield str(path)
        return
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)
