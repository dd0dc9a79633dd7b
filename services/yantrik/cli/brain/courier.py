"""Bringing urges to a person who is not about to see a prompt."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from yantrik.cli.brain import terminals
from yantrik.cli.brain.desktop import SNOOZE, Desktop, NoDesktopError
from yantrik.cli.brain.notices import ask_brain, cards, mark_shown
from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.surface import doorbell
from yantrik.surface.doorbell import Ring
from yantrik.surface.wire import Json
from yantrik.terminal.output import warn

_AT_ONCE = 5
_ON_CONNECTING = 20
_POLL_SECONDS = 1
_SHOWING_SECONDS = 5  # within which a notification that was answered elsewhere is withdrawn
_RETRY_SECONDS = 20  # between deliveries while the doorbell does not change


class Courier:
    """Shows every urge on the desktop. Without a desktop, urgent ones go to a terminal."""

    def __init__(self, paths: Paths, uid: int, report: Callable[[Json], None] | None) -> None:
        self._paths, self._uid, self._report = paths, uid, report
        self._desktop: Desktop | None = None
        self._caught_up = False  # the desktop has been shown the urges from before it connected
        self._typed_at: float | None = None

    def run(self) -> NoReturn:
        try:
            self._keep_watch()
        finally:
            self._leave_desktop()

    def _keep_watch(self) -> NoReturn:
        heard, again = Ring.NONE, 0.0
        while True:
            ring = doorbell.listen(self._paths, self._uid)
            try:
                if ring != heard or time.monotonic() >= again:
                    showing = self._desktop and self._desktop.showing
                    pause = _SHOWING_SECONDS if showing else _RETRY_SECONDS
                    heard, again = ring, time.monotonic() + pause
                    if self._deliver(ring):
                        again = 0  # more may have fallen due meanwhile
                self._wait()
            except NoDesktopError:
                self._leave_desktop()
                again = time.monotonic() + _SHOWING_SECONDS
            except (YantrikError, OSError) as error:
                warn(str(error))

    def _deliver(self, ring: Ring) -> bool:
        """Deliver what is due, and return whether there was anything."""
        news = ring in (Ring.NEW, Ring.URGENT)
        desktop = self._find_desktop(wake=news)
        if desktop and desktop.showing:
            desktop.follow(ask_brain("urges")["urges"])
        behind = desktop is not None and not self._caught_up
        if ring is Ring.NONE and not behind:
            return False
        terminal, typed_at = terminals.last_used(self._uid), self._typed_at
        self._typed_at = terminal and terminal.typed_at
        present = typed_at is not None and self._typed_at not in (None, typed_at)
        shown: list[Json] = []
        try:
            if desktop and (news or behind):
                taken = ask_brain(
                    "deliver", again=behind, limit=_ON_CONNECTING if behind else _AT_ONCE
                )
                self._caught_up = True
                for urge in taken["urges"]:
                    desktop.show(urge)
                    shown.append(urge)
            elif ring is Ring.URGENT and terminal:
                if urges := ask_brain("deliver", only_urgent=True, limit=_AT_ONCE)["urges"]:
                    terminal.write(cards(urges))
                shown = urges
        finally:
            if shown or present:
                mark_shown(shown, present=present)
        if self._report and shown:
            self._report({"urges": shown})
        return bool(shown)

    def _find_desktop(self, *, wake: bool) -> Desktop | None:
        if self._desktop:
            try:
                self._desktop.check()
            except NoDesktopError:
                self._leave_desktop()
        with suppress(NoDesktopError):
            self._desktop = self._desktop or Desktop(wake=wake)
        return self._desktop

    def _leave_desktop(self) -> None:
        if self._desktop:
            self._desktop.close()
        self._desktop, self._caught_up = None, False

    def _wait(self) -> None:
        if self._desktop is None:
            time.sleep(_POLL_SECONDS)
        elif press := self._desktop.next_press(_POLL_SECONDS):
            urge_id, key = press
            if key == SNOOZE:
                ask_brain("snooze", id=urge_id)
            else:
                ask_brain("feedback", id=urge_id, outcome=key)
            mark_shown([])
