"""`yantrik welcome`: what the person sees on logging in."""

import click

from yantrik import __version__
from yantrik.cli.connection import SERVICES
from yantrik.cli.health import Finding, service_health, starting
from yantrik.cli.password import has_password
from yantrik.host import paths, persistence
from yantrik.terminal.output import json_option, paint, print_json

_START_SECONDS = 600  # as long as systemd gives it

SUGGESTIONS = (
    'yantrik remember "The spare key is under the blue flowerpot"',
    'yantrik ask "where did I hide the extra key?"',
    "yantrik remind me to stretch in 20 minutes",
    "yantrik status",
    "yantrik    # opens the companion",
)


@click.command()
@click.option("--brief", is_flag=True, help="Show only what needs attention.")
@json_option
def welcome(brief: bool, as_json: bool) -> None:
    """Show the greeting: health, storage, and what to try."""
    services = _health()
    storage = persistence.describe(paths.locate().state)
    password = has_password()
    if as_json:
        health = [service.as_json() for service in services]
        print_json({"services": health, "storage": vars(storage), "password": password})
        return

    rows = _rows(services, storage, password)
    if brief:
        for row in rows:
            if not row[1]:
                _row(*row)
        click.echo(nl=not all(good for _, good, _ in rows))
        return
    title = paint(f"Yantrik OS {__version__}", bold=True)
    click.echo(f"\n{title}: one private memory for every AI agent\n")
    for row in rows:
        _row(*row)
    click.echo("\nTry:")
    for suggestion in SUGGESTIONS:
        click.echo(f"  {paint(suggestion, bold=True)}")
    click.echo()


def _health() -> list[Finding]:
    """Return each service's health. At boot, wait for the memory alone, and not for the others."""
    if "memory" in (late := starting()):
        click.echo("Waiting for the memory to start (Ctrl-C skips this)...", err=True)
        service_health(_START_SECONDS, ["memory"])
        late = starting()
    ready = service_health(names=[name for name in SERVICES if name not in late])
    found = {finding.name: finding for finding in ready}
    return [found.get(name) or Finding(name, True, "starting") for name in SERVICES]


def _rows(
    services: list[Finding], storage: persistence.Persistence, password: bool | None
) -> list[tuple[str, bool, str]]:
    rows = []
    for service in services:
        rows.append((service.name, service.ok, service.summary))
        rows += [("", False, warning) for warning in service.warning.splitlines()]
    if not all(service.ok for service in services):
        rows.append(("", False, "'yantrik doctor' says what to do"))
    rows.append(("storage", storage.persistent, storage.summary))
    if not storage.persistent and persistence.LIVE_MEDIUM.is_dir():
        rows.append(("", False, "to keep it on a disk or this stick: yantrik persistence"))
    if password is False:
        rows.append(
            ("account", False, "no password, so sudo asks for none; set one: yantrik password")
        )
    return rows


def _row(label: str, good: bool, text: str) -> None:
    click.echo(f"  {label:<9}{paint(text, 'green' if good else 'yellow')}")
