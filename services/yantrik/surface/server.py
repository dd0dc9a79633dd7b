"""The socket side: a thread for each connection, so that no client can hold up another."""

import logging
import socket
import struct
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from yantrik.surface.dispatch import Dispatcher, ProtocolError, error_line
from yantrik.surface.wire import INVALID_REQUEST, MAX_REQUEST_BYTES, TOO_LARGE

log = logging.getLogger(__name__)

MAX_CONNECTIONS_PER_UID = 256
_CREDENTIALS = struct.Struct("iII")
_TOO_MANY = f"This account has {MAX_CONNECTIONS_PER_UID} connections open. Close some."


class Connection:
    def __init__(self, peer: socket.socket, stall_seconds: float) -> None:
        credentials = peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
        self.uid: int = _CREDENTIALS.unpack(credentials)[1]
        self.idle_since: float | None = time.monotonic()  # None while a request is being served
        self._peer = peer
        self._stall_seconds = stall_seconds

    def serve(self, dispatcher: Dispatcher) -> None:
        # A peer that hangs up, or stops reading its replies, just loses its connection.
        with self._peer, suppress(OSError):
            try:
                for line in self._lines():
                    self.idle_since = None
                    self._send(dispatcher.answer(line, self.uid))
                    self.idle_since = time.monotonic()
            except ProtocolError as error:
                self._send(error_line(error.code, str(error)))

    def refuse(self, message: str) -> None:
        with self._peer, suppress(OSError):
            self._peer.send(error_line(INVALID_REQUEST, message), socket.MSG_DONTWAIT)

    def stop_reading(self) -> None:
        """End the connection once the current request, if any, has been answered."""
        with suppress(OSError):  # already closed
            self._peer.shutdown(socket.SHUT_RD)

    def _lines(self) -> Iterator[bytes]:
        pending, deadline, skipping = bytearray(), None, False
        while chunk := self._receive(deadline):
            *endings, rest = chunk.split(b"\n")
            for ending in endings:
                line = bytes(pending) + ending
                if not skipping and len(line) > MAX_REQUEST_BYTES:
                    self._send(error_line(INVALID_REQUEST, TOO_LARGE))
                elif not skipping and line.strip():
                    yield line
                pending, deadline, skipping = bytearray(), None, False
            if not skipping:
                pending += rest
            if len(pending) > MAX_REQUEST_BYTES:
                # Refuse now, and discard the rest as it comes, so the sender gets to read why.
                self._send(error_line(INVALID_REQUEST, TOO_LARGE))
                pending, skipping = bytearray(), True
            if rest and deadline is None:
                deadline = time.monotonic() + self._stall_seconds
        if pending.strip():
            yield bytes(pending)

    def _receive(self, deadline: float | None) -> bytes:
        """Read more bytes. There is a deadline only while a request is partly received."""
        try:
            if deadline is not None and deadline <= time.monotonic():
                raise TimeoutError
            self._peer.settimeout(deadline and max(deadline - time.monotonic(), 0.001))
            return self._peer.recv(1 << 16)
        except TimeoutError:
            message = f"No newline came within {self._stall_seconds:g} s. End each request in one."
            raise ProtocolError(INVALID_REQUEST, message) from None

    def _send(self, reply: bytes) -> None:
        self._peer.settimeout(self._stall_seconds)
        self._peer.sendall(reply)


class Server:
    def __init__(self, listener: socket.socket, dispatcher: Dispatcher, stall_seconds: float):
        self._listener = listener
        self._dispatcher = dispatcher
        self._stall_seconds = stall_seconds
        self._open: dict[Connection, threading.Thread] = {}

    def accept(self, timeout: float) -> None:
        """Take one connection, if one comes in time."""
        self._listener.settimeout(timeout)
        try:
            connection = Connection(self._listener.accept()[0], self._stall_seconds)
        except TimeoutError:
            return
        except OSError as error:
            log.warning("Cannot accept a connection: %s", error.strerror)
            time.sleep(timeout)
            return
        if not self._make_room(connection.uid):
            connection.refuse(_TOO_MANY)
            return
        thread = threading.Thread(target=connection.serve, args=[self._dispatcher], daemon=True)
        try:
            thread.start()
        except RuntimeError:
            connection.refuse("The service has run out of threads. Close some connections.")
            return
        self._open[connection] = thread

    def drain(self, timeout: float) -> None:
        """Take no more requests, and wait for the current ones to finish."""
        deadline = time.monotonic() + timeout
        for connection in self._open:
            connection.stop_reading()
        for thread in self._open.values():
            thread.join(max(deadline - time.monotonic(), 0))

    def _make_room(self, uid: int) -> bool:
        """Return whether the account may open another connection.

        At the limit, close its longest-idle one, so that leaked connections lock nobody out.
        """
        self._open = {c: thread for c, thread in self._open.items() if thread.is_alive()}
        theirs = [c for c in self._open if c.uid == uid]
        if len(theirs) < MAX_CONNECTIONS_PER_UID:
            return True
        idle = {c: since for c in theirs if (since := c.idle_since) is not None}
        if not idle:
            return False
        oldest = min(idle, key=idle.__getitem__)
        oldest.stop_reading()
        del self._open[oldest]
        return True
