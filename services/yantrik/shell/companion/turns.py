"""A turn as its caller follows it: events while it runs, then a result or an error."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any, cast

from yantrik.contracts.shell import ChatAnswer, Consolidation, TurnProgress, TurnResult
from yantrik.errors import YantrikError
from yantrik.surface.dispatch import describe_fault
from yantrik.surface.wire import Json

log = logging.getLogger(__name__)

_ABANDONED_SECONDS = 5


class Turn:
    def __init__(self, *, attended: bool) -> None:
        self.id = secrets.token_hex(8)
        self.attended = attended  # somebody is there to answer a request for approval
        self.cancel = threading.Event()
        self.answered = threading.Event()  # learning may still go on
        self.ended_at: float | None = None
        self._changed = threading.Condition()
        self._events: list[Json] = []
        self._result: ChatAnswer | Consolidation | None = None
        self._error: YantrikError | None = None
        self._followers = 0
        self._followed_at = time.monotonic()

    @property
    def abandoned(self) -> bool:
        return not self._followers and time.monotonic() - self._followed_at > _ABANDONED_SECONDS

    def start(self, work: Callable[[], None]) -> None:
        """Run the work on a new thread. The turn ends when the work returns or raises."""

        def run() -> None:
            try:
                work()
            except YantrikError as error:
                self.end(error)
            except Exception as error:  # noqa: BLE001 - followers must learn that it ended
                log.error("A turn failed: %s", describe_fault(error))
                self.end(YantrikError("The companion hit a fault. The shell's log has more."))
            else:
                self.end()

        threading.Thread(target=run, name="turn", daemon=True).start()

    def emit(self, kind: str, **details: Any) -> None:
        with self._changed:
            self._events.append({"type": kind, **details})
            self._changed.notify_all()

    @property
    def events(self) -> list[Json]:
        with self._changed:
            return self._events.copy()

    def notice(self, text: str) -> None:
        if {"type": "notice", "text": text} not in self._events:
            self.emit("notice", text=text)

    def answer(self, result: ChatAnswer | Consolidation) -> None:
        with self._changed:
            self._result = result
            self.answered.set()
            self._changed.notify_all()

    def end(self, error: YantrikError | None = None) -> None:
        with self._changed:
            self._error, self.ended_at = error, time.monotonic()
            self.answered.set()
            self._changed.notify_all()

    def follow(self, after: int, seconds: float) -> TurnProgress:
        """Wait for events past the first `after`. An error is raised after the last event."""
        with self._changed:
            answered = self.answered.is_set()
            self._wait(lambda: self._events[after:] or self.answered.is_set() != answered, seconds)
            events, done = self._events[after:], self.ended_at is not None
            if self._error and not events:
                raise self._error
            result = self._summary() if self._result is not None else None
            return {"events": events, "result": result, "done": done and not self._error}

    def outcome(self) -> TurnResult:
        with self._changed:
            self._wait(lambda: False, None)
            if self._error:
                raise self._error
            return self._summary()

    def _wait(self, news: Callable[[], object], seconds: float | None) -> None:
        self._followers += 1
        self._changed.wait_for(lambda: self.ended_at is not None or news(), seconds)
        self._followers -= 1
        self._followed_at = time.monotonic()

    def _summary(self) -> TurnResult:
        def emitted(kind: str) -> list[Any]:
            events = (event for event in self._events if event["type"] == kind)
            return [{k: v for k, v in event.items() if k != "type"} for event in events]

        return {
            **cast(TurnResult, self._result or {}),
            "tools": emitted("tool"),
            "approvals": emitted("approval"),
            "proposals": [proposal["id"] for proposal in emitted("proposal")],
            "private": [line["text"] for line in emitted("private")],
            "learned": emitted("learned"),
            "notices": [notice["text"] for notice in emitted("notice")],
        }
