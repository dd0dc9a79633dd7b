"""What the SDK refuses before any handler sees it: half a character, and JSON-RPC batches."""

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from mcp import types
from pydantic import ValidationError
from pydantic_core import from_json

BATCHING_VERSION = "2025-03-26"  # no earlier or later version has batches
MAX_BATCH = 100

# An escaped backslash, a whole pair of UTF-16 units, or one unit alone.
_ESCAPE = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)


def without_half_characters(untrusted: str) -> str:
    """Drop from JSON what is left of an emoji that was cut in two, as JavaScript can cut."""
    return _ESCAPE.sub(r"\1", untrusted)


class Batch(NamedTuple):
    messages: list[str]
    ids: list[int | str]  # of the messages that await a reply
    errors: list[str]  # the replies to the entries that are no messages


class BadBatch(Exception):
    """Its text is the one reply to the whole batch."""


def batch_in(untrusted: str, version: str | None) -> Batch | None:
    """Return the batch that the text holds, or None if it is no JSON array."""
    if not untrusted.lstrip().startswith("[") or (entries := _parsed(untrusted)) is None:
        return None
    if version != BATCHING_VERSION:
        raise BadBatch(_error(f"Only protocol {BATCHING_VERSION} has batches. Send each alone."))
    if not 0 < len(entries) <= MAX_BATCH:
        raise BadBatch(_error(f"A batch holds from 1 to {MAX_BATCH} messages."))
    batch = Batch([], [], [])
    for entry in entries:
        if not _is_message(entry):
            batch.errors.append(_error("This entry is not a JSON-RPC message.", entry))
        elif entry.get("method") == "initialize":
            batch.errors.append(_error("Send initialize alone, not in a batch.", entry))
        else:
            batch.messages.append(json.dumps(entry))
            batch.ids.extend([entry["id"]] if {"id", "method"} <= entry.keys() else [])
    return batch


def joined(replies: list[str]) -> str:
    return f"[{','.join(replies)}]"


@dataclass
class _Open:
    awaited: list[int | str]
    replies: list[str]


class Batches:
    """On stdio: splits each batch for the server, and holds its replies until all have come."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self._send = send
        self._version: str | None = None
        self._open: list[_Open] = []
        self._lock = threading.Lock()  # one thread reads, and another writes

    def split(self, line: str) -> list[str]:
        """Return the messages on a line from the client."""
        with self._lock:
            try:
                batch = batch_in(line, self._version)
            except BadBatch as refusal:
                self._send(str(refusal))
                return []
            if batch:
                self._open.append(_Open(batch.ids, batch.errors))
            messages = batch.messages if batch else [line]
            for message in messages:
                self._note(message)
            self._send_finished()
            return messages

    def reply(self, line: str) -> None:
        """Send a line from the server, unless it belongs to a batch that is still running."""
        with self._lock:
            message = json.loads(line) if self._open else {}
            if "method" not in message and (batch := self._settle(message.get("id"))):
                batch.replies.append(line)
                self._send_finished()
            else:
                self._send(line)

    def _note(self, untrusted: str) -> None:
        """Note the version that the client asks for, and the requests that will get no reply."""
        if self._version is None or self._open:
            match _parsed(untrusted):
                case {"method": "initialize", "params": {"protocolVersion": str(version)}}:
                    self._version = version
                case {"method": "notifications/cancelled", "params": {"requestId": cancelled}}:
                    self._settle(cancelled)

    def _settle(self, request_id: Any) -> _Open | None:
        batch = next((batch for batch in self._open if request_id in batch.awaited), None)
        if batch:
            batch.awaited.remove(request_id)
        return batch

    def _send_finished(self) -> None:
        finished = [batch for batch in self._open if not batch.awaited]
        self._open = [batch for batch in self._open if batch.awaited]
        for batch in finished:
            if batch.replies:
                self._send(joined(batch.replies))


def _parsed(untrusted: str) -> Any:
    """Parse as the SDK does. What is not JSON gives None, and is left for the SDK to refuse."""
    with suppress(ValueError):
        return from_json(untrusted)
    return None


def _is_message(entry: Any) -> bool:
    try:
        message = types.jsonrpc_message_adapter.validate_python(entry, by_name=False)
    except ValidationError:
        return False
    # A request with a bad id would pass for a notification.
    return isinstance(message, types.JSONRPCRequest) == ("id" in entry and "method" in entry)


def _error(message: str, entry: Any = None) -> str:
    given = entry.get("id") if isinstance(entry, dict) else None
    error = {"code": types.INVALID_REQUEST, "message": message}
    known = given if type(given) in (int, str) else None
    return json.dumps({"jsonrpc": "2.0", "id": known, "error": error})
