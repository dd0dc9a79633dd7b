"""`yantrik welcome`: what the person sees on logging in."""

import click

from yantrik import __version__
from yantrik.cli.health import service_health
from yantrik.cli.output import json_option, paint, print_json
from yantrik.cli.password import has_password
from yantrik.host import paths, persistence

SUGGESTIONS = (
    'yantrik remember "The spare key is under the blue flowerpot"',
    'yantrik ask "where did I hide the extra key?"',
    "yantrik remind me to stretch in 20 minutes",
    "yantrik status",
    "yantrik    # opens the companion",
)


@click.command()
@json_option
def welcome(as_json: bool) -> None:
    """Show the services' health, where memory is kept, and what to try."""
    services = service_health()
    storage = persistence.describe(paths.locate().state)
    password = has_password()
    if as_json:
        health = [vars(service) for service in services]
        print_json({"services": health, "storage": vars(storage), "password": password})
        return

    title = paint(f"Yantrik OS {__version__}", bold=True)
    click.echo(f"\n{title}: one private memory for every AI agent\n")
    for service in services:
        _row(service.name, service.ok, service.summary)
        for warning in service.warning.splitlines():
            _row("", False, warning)
    if not all(service.ok for service in services):
        _row("", False, "'yantrik doctor' says what to do")
    _row("storage", storage.persistent, storage.summary)
    if not storage.persistent and persistence.LIVE_MEDIUM.is_dir():
        _row("", False, "to keep it on a disk or this stick: yantrik persistence")
    if password is False:
        _row("account", False, "no password, so sudo asks for none; set one: yantrik password")
    click.echo("\nTry:")
    for suggestion in SUGGESTIONS:
        click.echo(f"  {paint(suggestion, bold=True)}")
    click.echo()


def _row(label: str, good: bool, text: str) -> None:
    click.echo(f"  {label:<9}{paint(text, 'green' if good else 'yellow')}")
