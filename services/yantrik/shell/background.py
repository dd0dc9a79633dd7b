"""What the shell does while nobody calls it."""

import threading

from yantrik.shell.bell import Bell
from yantrik.shell.parts import Parts

_LOOK_SECONDS = 0.5


class Upkeep:
    def __init__(self, parts: Parts) -> None:
        self._conversations = parts.conversations
        self._bell = Bell(parts.paths, parts.approvals)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="upkeep", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self._thread.join()
        self._conversations.close()
        self._bell.close()

    def _run(self) -> None:
        while not self._stop.wait(_LOOK_SECONDS):
            self._bell.update()
            self._conversations.sweep()
