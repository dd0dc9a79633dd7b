"""Running a service as a daemon: its settings, socket, readiness and watchdog."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from yantrik.errors import Exit, YantrikError
from yantrik.host import systemd
from yantrik.host.paths import Paths, locate
from yantrik.host.settings import Settings, find_person, load, unknown_variables
from yantrik.surface.actions import App, Health
from yantrik.surface.arbitration import ask_the_arbiter
from yantrik.surface.callers import Identify
from yantrik.surface.dispatch import Dispatcher
from yantrik.surface.server import Server
from yantrik.surface.wire import address

log = logging.getLogger(__name__)

_WATCHDOG_SECONDS = 1.0
_DRAIN_SECONDS = 20.0

Service = TypeVar("Service", bound=App)


def run(
    name: str,
    open_app: Callable[[Paths, Settings], Service],
    identify: Callable[[Service], Identify] | None = None,
) -> int:
    """Serve until SIGTERM or SIGINT, and return the exit code.

    Without `identify`, the service asks the arbiter who is calling.
    """
    if sys.argv[1:]:
        print(f"yantrik-{name} takes no arguments. Run it with systemctl, or: yantrik up")
        return Exit.OK if sys.argv[1] in ("-h", "--help") else Exit.USAGE
    os.umask(0o077)
    systemd.start_logging(f"yantrik-{name}")
    notifier = systemd.Notifier()
    stop: list[int] = []  # not an Event: a second signal would wait for the first one's lock
    for signum in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signum, lambda number, _: stop.append(number))
    try:
        paths = locate()
        settings = load(paths, own_file=not paths.system)
        for variable in unknown_variables():
            log.warning("%s is not a setting of this version, and has no effect.", variable)
        person_uid, _ = find_person(paths, settings)
        # The app locks its store, so a second daemon stops here and leaves the socket alone.
        with closing(open_app(paths, settings)) as app:
            listener = systemd.passed_socket() or listen(paths.socket(name))
            timeout = settings.surface.stall_seconds
            callers = identify(app) if identify else ask_the_arbiter(paths, person_uid, timeout)
            _serve(app, Server(listener, Dispatcher(app, callers), timeout), notifier, stop)
    except (YantrikError, OSError) as error:
        log.error("%s", error, extra={"YANTRIK_EVENT": "failed"})
        notifier.status(str(error))
        return error.exit_code if isinstance(error, YantrikError) else Exit.FAILED
    return Exit.OK


def _serve(app: App, server: Server, notifier: systemd.Notifier, stop: list[int]) -> None:
    summary = _status_line(app.health())
    log.info("Ready: %s", summary, extra={"YANTRIK_EVENT": "ready"})
    notifier.ready(summary)
    next_report = 0.0
    while not stop:
        server.accept(timeout=0.25)
        if time.monotonic() >= next_report:
            notifier.alive(_status_line(app.health()))
            next_report = time.monotonic() + _WATCHDOG_SECONDS
    notifier.stopping()
    server.drain(_DRAIN_SECONDS)


def _status_line(health: Health) -> str:
    line = f"{health.summary}. {health.warning}" if health.warning else health.summary
    return " ".join(line.split())


def listen(path: Path) -> socket.socket:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    with address(path) as name:
        listener.bind(name)
    listener.listen(socket.SOMAXCONN)
    return listener
