"""Telling what connecting or disconnecting a tool did, or would do."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import click

from yantrik.connect.minds import GRANTS, MindChange
from yantrik.connect.plans import Change
from yantrik.surface.wire import Json
from yantrik.terminal.output import paint, plain, print_json

# What was done, and what would be.
_FILES = {
    "create": ("Created {}", "Would create {}"),
    "edit": ("Changed {}", "Would change {}"),
    "delete": ("Deleted {}", "Would delete {}"),
    "wrap": ("Wrapped {}, which still runs", "Would wrap {}, which would still run"),
    "restore": ("Put back {}", "Would put back {}"),
}
_HAS = f"with {', '.join(GRANTS)}"
_MINDS = {
    "add": (f"Added the mind {{}}, {_HAS}", f"Would add the mind {{}}, {_HAS}"),
    "renew": ("Gave the mind {} a new token", "Would give the mind {} a new token"),
    "keep": ("Left the mind {} as it is", "Would leave the mind {} as it is"),
    "remove": ("Removed the mind {}. What it wrote stays", "Would remove the mind {}"),
    "unknown": (
        "The mind stays. Once the services run: yantrik mind remove {}",
        "Could not look at the mind {}",
    ),
}
_COLOURS = {"+": "green", "-": "red", "@": "dim"}


class Report(NamedTuple):
    name: str
    headline: str
    mind: MindChange
    changes: Sequence[Change]
    notes: Sequence[str]
    plugin: Json | None = None  # settings for the person to paste


def print_reports(reports: list[Report], *, dry_run: bool, as_json: bool) -> None:
    if as_json:
        print_json({"dry_run": dry_run, "tools": [_as_json(report) for report in reports]})
        return
    for report in reports:
        _print(report, dry_run)


def _print(report: Report, dry_run: bool) -> None:
    click.echo(paint(report.headline, bold=True))
    if report.mind in _MINDS:
        click.echo(f"  {_MINDS[report.mind][dry_run].format(report.name)}")
    for change in report.changes:
        click.echo(plain(f"  {_FILES[change.action][dry_run].format(change.path)}"))
        if change.backup:
            click.echo(paint(f"    Backup: {change.backup}", "dim"))
        for line in change.diff() if dry_run else ():
            click.echo(f"    {paint(line, _COLOURS[line[0]])}")
    if report.plugin:
        click.echo(f"  Give its memory plugin these settings:\n\n  {json.dumps(report.plugin)}\n")
    for note in () if dry_run else report.notes:
        click.echo(plain(f"  {note}"))


def _as_json(report: Report) -> Json:
    files = [
        {
            "path": str(change.path),
            "action": change.action,
            "backup": change.backup and str(change.backup),
            "diff": change.diff(),
        }
        for change in report.changes
    ]
    fields = {"name": report.name, "mind": report.mind, "files": files, "notes": report.notes}
    return fields | ({"plugin": report.plugin} if report.plugin else {})
