"""Loading the local model for the first request, and unloading it when it has been idle."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from yantrik.host.paths import Paths
from yantrik.host.settings import LlmSettings
from yantrik.llm.errors import Cancelled, ModelError
from yantrik.llm.local import engine, gguf
from yantrik.llm.local.process import Process

_POLL_SECONDS = 0.05


@dataclass
class _Run:
    """The life of one process. It has its own thread, since a child dies with its thread."""

    file: str
    context_characters: int
    process: Process
    idle_seconds: float = 0
    users: int = 0
    last_used: float = 0
    failure: ModelError | None = None
    loaded: threading.Event = field(default_factory=threading.Event)
    ending: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class LocalServer:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._lock = threading.Lock()
        self._run: _Run | None = None

    @contextmanager
    def serving(self, llm: LlmSettings, cancel: threading.Event) -> Iterator[Path]:
        """Give the socket of a server with this model, which stays loaded until the block ends."""
        if not llm.file:
            raise ModelError("No local model has been chosen. Run: yantrik setup local")
        deadline = time.monotonic() + llm.timeout_seconds

        def pause() -> None:
            if cancel.wait(_POLL_SECONDS):
                raise Cancelled
            if time.monotonic() > deadline:
                raise ModelError(
                    f"The local model did not load in {llm.timeout_seconds:g} s. "
                    "Try again, or raise the setting llm.timeout_seconds."
                )

        while not (run := self._join(llm)):
            pause()
        try:
            while not run.loaded.is_set():
                if run.ended.is_set():
                    raise run.failure or ModelError("The local model was unloaded. Try again.")
                pause()
            yield run.process.socket
        finally:
            with self._lock:
                run.users, run.last_used = run.users - 1, time.monotonic()

    def unload(self) -> bool:
        """End the process, and with it any reply in progress. Return whether there was one."""
        with self._lock:
            run = self._run
        if run is None or run.ended.is_set():
            return False
        run.ending.set()
        run.ended.wait()
        return True

    def close(self) -> None:
        self.unload()

    def _join(self, llm: LlmSettings) -> _Run | None:
        """Become a user of the model's run. Return None while another run has yet to end."""
        wanted = llm.file, llm.context_characters
        with self._lock:
            run = self._run
            if run is None or run.ended.is_set():
                run = self._run = _Run(*wanted, Process(self._paths))
                threading.Thread(target=self._keep, args=(run,), name="engine", daemon=True).start()
            is_wanted = (run.file, run.context_characters) == wanted
            if not run.users and (not is_wanted or _has_died(run)):
                run.ending.set()
            if run.ending.is_set() or not is_wanted:
                return None
            run.users, run.idle_seconds = run.users + 1, llm.idle_minutes * 60
            return run

    def _keep(self, run: _Run) -> None:
        try:
            weights = gguf.inspect(Path(run.file).expanduser().absolute())
            run.process.start(engine.job(weights, run.context_characters))
            while not self._is_over(run) and not run.loaded.is_set():
                if run.process.has_loaded():
                    run.loaded.set()
            while not self._is_over(run):
                run.ending.wait(1)
        except ModelError as error:
            run.failure = error
        except OSError as error:
            run.failure = ModelError(f"The local model did not start: {error}.")
        finally:
            run.process.stop()
            run.ended.set()

    def _is_over(self, run: _Run) -> bool:
        with self._lock:
            if not run.users and time.monotonic() - run.last_used >= run.idle_seconds:
                run.ending.set()
        return run.ending.is_set()


def _has_died(run: _Run) -> bool:
    return run.loaded.is_set() and not run.process.answers()
