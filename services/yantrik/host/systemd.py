"""What a daemon says to systemd and gets from it. All of it is harmless without systemd."""

import logging
import os
import socket

import sdnotify

_FIRST_PASSED_DESCRIPTOR = 3


class Notifier:
    def __init__(self) -> None:
        self._channel = sdnotify.SystemdNotifier()

    def ready(self, status: str) -> None:
        self._channel.notify(f"READY=1\nSTATUS={status}")

    def alive(self, status: str) -> None:
        self._channel.notify(f"WATCHDOG=1\nSTATUS={status}")

    def status(self, status: str) -> None:
        self._channel.notify(f"STATUS={status}")

    def stopping(self) -> None:
        self._channel.notify("STOPPING=1")


def passed_socket(place: int = 0) -> socket.socket | None:
    """Return the socket at this place in the daemon's socket unit, if any. Take each once."""
    ours = os.environ.get("LISTEN_PID") == str(os.getpid())
    if not ours or place >= int(os.environ.get("LISTEN_FDS") or 0):
        return None
    return socket.socket(fileno=_FIRST_PASSED_DESCRIPTOR + place)


def start_logging(identifier: str) -> None:
    """Log to the journal, where a record's `extra` becomes fields, or else to stderr."""
    handler = _journal_handler(identifier)
    if handler is None:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.INFO, format="%(message)s", handlers=[handler])
    logging.getLogger("httpx2").setLevel(logging.WARNING)  # it logs each URL, which may hold a key


def _journal_handler(identifier: str) -> logging.Handler | None:
    stderr = os.fstat(2)
    if os.environ.get("JOURNAL_STREAM") != f"{stderr.st_dev}:{stderr.st_ino}":
        return None
    try:
        from systemd.journal import JournalHandler
    except ImportError:  # the `journal` extra is optional, and stderr reaches the journal too
        return None
    handler: logging.Handler = JournalHandler(SYSLOG_IDENTIFIER=identifier)
    return handler
