"""status: whether each service works."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import click

from yantrik import __version__
from yantrik.cli.connection import SERVICES, connect
from yantrik.errors import Exit, YantrikError
from yantrik.hooks import spool
from yantrik.host import persistence
from yantrik.host.paths import locate
from yantrik.surface import apps
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, json_option, paint, plain, print_json


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    summary: str
    warning: str = ""
    answers: bool = True

    def as_json(self) -> Json:
        return {"name": self.name, "ok": self.ok, "summary": self.summary, "warning": self.warning}


def service_health(timeout: float = 10, names: Sequence[str] = SERVICES) -> list[Finding]:
    """Ask each service how it is. One that does not answer is not ok."""
    with ThreadPoolExecutor(len(SERVICES)) as pool:  # so that frozen ones cost one wait
        return list(pool.map(lambda name: _ask(name, timeout), names))


def starting() -> set[str]:
    """Return the services that systemd has started, and that are not ready yet."""
    if not locate().system:
        return set()
    command = ["systemctl", "list-units", "--state=start,start-pre", "--plain", "yantrik-*"]
    units = subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
    return {name for name in SERVICES if f"yantrik-{name}.service" in units}


def print_findings(findings: list[Finding]) -> None:
    width = max(len(finding.name) for finding in findings)
    for finding in findings:
        verdict = paint("ok  ", "green") if finding.ok else paint("FAIL", "red", bold=True)
        summary = plain(finding.summary).replace("\n", "\n" + " " * (width + 8))
        click.echo(f"{verdict}  {finding.name.ljust(width)}  {summary}")
        for warning in finding.warning.splitlines():
            click.echo(f"{'':{width + 8}}{paint(warning, 'yellow')}")


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the services' health and whether memory is persistent and encrypted."""
    paths, services = locate(), service_health()
    storage, ok = persistence.describe(paths.state), all(service.ok for service in services)
    if as_json:
        checks = {"ok": ok, "version": __version__, "services": [s.as_json() for s in services]}
        disk = {"persistent": storage.persistent, "encrypted": storage.encrypted}
        print_json({**checks, **disk, "state": str(paths.state)})
    else:
        print_findings(services)
        storage_line = f"State in {paths.state} is {storage.summary}."
        click.echo(paint(storage_line, None if storage.persistent else "yellow"))
    if not ok:
        sys.exit(Exit.UNAVAILABLE)


def _resting(name: str) -> str | None:
    """Return what an on-demand service waits for, without calling it, which would start it."""
    paths = locate()
    if not paths.system:
        return None
    if name == "gateway" and _gateway_sleeps():
        return "starts when an agent connects"
    if name == "shell" and apps.asleep(paths):
        return "starts when an app or the companion is called"
    if name == "shell" and (person := apps.awaited_login(paths)):
        return f"waits for {person} to log in"
    return None


def _gateway_sleeps() -> bool:
    units = ["yantrik-gateway.socket", "yantrik-gateway.service"]
    states = subprocess.run(["systemctl", "is-active", *units], capture_output=True, check=False)
    return states.stdout.split() == [b"active", b"inactive"]


def _spool_warning() -> str:
    is_full = spool.is_full(locate().spool / f"{os.getuid()}{spool.SUFFIX}")
    return "The spool is full, so hooks' events are being dropped." if is_full else ""


def _ask(name: str, timeout: float) -> Finding:
    if waiting_for := _resting(name):
        return Finding(name, True, waiting_for)
    try:
        with connect(name, timeout) as client:
            state = client.call("app.describe")["state"]
    except YantrikError as error:
        warning = _spool_warning() if name == "memory" else ""
        return Finding(name, False, str(error), warning, answers=False)
    health = state.get("health", {"ok": True, "summary": "running"})  # a mind is told no more
    counts = {"conflict": state.get("open_conflicts"), "held note": state.get("held")}
    waiting = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    review = f"; {waiting} to settle with `yantrik review`" if waiting else ""
    return Finding(name, health["ok"], health["summary"] + review, health.get("warning", ""))
