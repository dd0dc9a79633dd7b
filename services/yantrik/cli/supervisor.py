"""up and down: the daemons as the current user, without systemd or root."""

import os
import select
import signal
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import click

from yantrik.cli.connection import SERVICES, connect
from yantrik.errors import YantrikError
from yantrik.host.files import closing_descriptor, sole_use
from yantrik.host.paths import Paths, locate, model_cache
from yantrik.host.settings import load
from yantrik.models import fetch, library
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json, address
from yantrik.terminal.output import json_option, print_json, print_result, warn

_START_SECONDS = 300
_STOP_SECONDS = 30
_PING_SECONDS = 5
_MAX_LOG_BYTES = 1 << 20


@click.command()
@click.option("-d", "--detach", is_flag=True, help="Return once the services answer.")
@json_option
def up(detach: bool, as_json: bool) -> None:
    """Run the services as you, starting any that are down."""
    paths = _own_paths("start")
    _fetch_models(paths)
    with sole_use(paths.run, 0o700), ThreadPoolExecutor(len(SERVICES)) as pool:
        services = _all_or_none(paths, [pool.submit(_ensure_running, paths, n) for n in SERVICES])
    if as_json:
        print_json({"services": services})
    else:
        for service in services:
            verb = "started" if service["started"] else "was already running"
            click.echo(f"The {service['name']} service {verb} (pid {service['pid']}).")
    if not detach:
        _wait_in_foreground(paths, services)


@click.command()
@json_option
def down(as_json: bool) -> None:
    """Stop the services that `yantrik up` started."""
    paths = _own_paths("stop")
    with sole_use(paths.run, 0o700):
        stopped = [name for name in reversed(SERVICES) if _stop(paths, name)]
    said = f"Stopped: {', '.join(stopped)}." if stopped else "Nothing was running."
    print_result({"stopped": stopped}, as_json, said)


def _own_paths(verb: str) -> Paths:
    paths = locate()
    if paths.system:
        raise YantrikError(
            f"systemd runs the services here: use `systemctl {verb} yantrik.target`. "
            "For a separate memory of your own, set YANTRIK_HOME to a folder."
        )
    return paths


def _fetch_models(paths: Paths) -> None:
    """Fetch the standard models that are missing. Only the embedder is needed to start."""
    chosen = load(paths).memory
    for name in fetch.in_use(chosen):
        if name not in fetch.STANDARD or library.find(name, paths.model_folders()):
            continue
        warn(f"Fetching {name} ({fetch.STANDARD[name].megabytes} MB). This happens once.")
        try:
            fetch.fetch(name, model_cache())
        except YantrikError as error:
            if name == chosen.embedder:
                raise
            warn(f"{error} Starting without it: answers are poorer until then.")
            break
    library.need(chosen.embedder, "embedder", paths)


def _all_or_none(paths: Paths, starts: list[Future[Json]]) -> list[Json]:
    """Return the started services. If one failed, stop the newly started ones and raise."""
    services = [start.result() for start in starts if not start.exception()]
    if len(services) < len(starts):
        _stop_started(paths, services)
    return [start.result() for start in starts]


def _stop_started(paths: Paths, services: list[Json]) -> None:
    for service in reversed(services):
        if service["started"]:
            _stop(paths, service["name"])


def _ensure_running(paths: Paths, name: str) -> Json:
    if pid := _ping(name):
        return {"name": name, "pid": pid, "started": False}
    _stop(paths, name)  # one that is there but does not answer
    return {"name": name, "pid": _start(paths, name), "started": True}


def _start(paths: Paths, name: str) -> int:
    log = _log(paths, name)
    if log.exists() and log.stat().st_size > _MAX_LOG_BYTES:
        log.replace(log.with_suffix(".log.old"))
    log.touch(0o600)
    with log.open("ab") as output:
        earlier = output.tell()
        daemon = subprocess.Popen(
            [sys.executable, "-P", "-m", f"yantrik.{name}"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    deadline, logged = time.monotonic() + _START_SECONDS, earlier
    while daemon.poll() is None and time.monotonic() < deadline:
        if _ping(name):
            return daemon.pid
        if (size := log.stat().st_size) > logged:  # a long upgrade logs its progress
            deadline, logged = time.monotonic() + _START_SECONDS, size
        time.sleep(0.02)
    daemon.kill()
    said = log.read_bytes()[earlier:].decode(errors="replace").strip().splitlines() or [""]
    cause = said[-1].rpartition(" ERROR ")[2]
    raise YantrikError(f"The {name} service did not start. {cause}\nIts log is {log}")


def _stop(paths: Paths, name: str) -> bool:
    pid = _listener(paths.socket(name))
    if pid is None:
        return False
    # It may exit by itself first.
    with suppress(ProcessLookupError), closing_descriptor(os.pidfd_open(pid)) as handle:
        signal.pidfd_send_signal(handle, signal.SIGTERM)
        signal.pidfd_send_signal(handle, signal.SIGCONT)
        if not select.select([handle], [], [], _STOP_SECONDS)[0]:
            signal.pidfd_send_signal(handle, signal.SIGKILL)
            select.select([handle], [], [], _STOP_SECONDS)
    paths.socket(name).unlink(missing_ok=True)
    return True


def _wait_in_foreground(paths: Paths, services: list[Json]) -> None:
    """Wait for Ctrl-C, or for a service to end; then stop those that this command started."""
    for signum in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signum, signal.default_int_handler)
    try:
        warn("Press Ctrl-C to stop.")
        handles = {os.pidfd_open(service["pid"]): service["name"] for service in services}
        ended = handles[select.select(list(handles), [], [])[0][0]]
    except KeyboardInterrupt:
        return
    finally:
        _stop_started(paths, services)
    raise YantrikError(f"The {ended} service stopped. Its log is {_log(paths, ended)}")


def _ping(name: str) -> int | None:
    try:
        with connect(name, _PING_SECONDS) as client:
            return int(client.call("rpc.ping")["pid"])
    except Unavailable:
        return None


def _listener(path: Path) -> int | None:
    """Ask the kernel for the pid behind a socket. Unlike a pid file, that is never out of date."""
    with socket.socket(socket.AF_UNIX) as probe, address(path) as name:
        probe.settimeout(_PING_SECONDS)
        try:
            probe.connect(name)
        except (FileNotFoundError, ConnectionRefusedError):
            return None
        credentials = probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        return int(struct.unpack("iII", credentials)[0])


def _log(paths: Paths, name: str) -> Path:
    return paths.run / f"{name}.log"
