"""Reaching the services from a command."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from yantrik.host.paths import locate
from yantrik.host.projects import worktree_of
from yantrik.host.zones import local_zone_name
from yantrik.surface import apps
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

Command = TypeVar("Command", bound=Callable[..., Any])

SERVICES = ("memory", "grants", "gateway", "vault", "brain", "shell")
LONG_WAIT = 1800.0  # for work that grows with the store


def connect(service: str, timeout: float = 120) -> Client:
    """Return a client for a service or `app-NAME`. With YANTRIK_TOKEN set, it acts as that mind."""
    paths = locate()
    app = service.removeprefix(apps.PREFIX)
    socket = paths.socket(service) if app == service else apps.socket_of(paths, app)
    if app != service or service == "shell":
        hint = apps.hint(paths)
    elif paths.system:
        hint = f"See: systemctl status yantrik-{service}"
    else:
        hint = "Run: yantrik up --detach"
    token = os.environ.get("YANTRIK_TOKEN")
    return Client(socket, timeout=timeout, token=token, hint=hint)


def ask(service: str, action: str, /, **args: Any) -> Json:
    with connect(service) as client:
        return client.act(action, **args)


def memory(action: str, timeout: float = 120, /, **args: Any) -> Json:
    """Run an action of the memory service in this shell's time zone."""
    with connect("memory", timeout) as client:
        if folder := args.get("project"):
            args = args | where_it_stands(client, folder, action)
        return client.act(action, zone=local_zone_name(), **args)


def where_it_stands(memory: Client, folder: str, action: str) -> Json:
    """Tell the memory of the folder's repository, and return the arguments that name it.

    That is done here, since a system service cannot look into the person's folders.
    """
    from yantrik.hooks import repository

    return repository.arguments(lambda name, args: memory.act(name, **args), folder, action)


def _project(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    """Keep the worktree, whose branch may differ from that of the project's own folder."""
    return None if path is None else worktree_of(path)


def scope_options(command: Command) -> Command:
    project = click.option(
        "--project",
        type=click.Path(),
        callback=_project,
        help="Work in this path's project, such as '.'.",
    )
    return click.option("--namespace", help="Work in this namespace.")(project(command))


def time_options(command: Command) -> Command:
    for name, purpose in (
        ("--as-of", "Answer with what was true then."),
        ("--until", "Only up to then."),
        ("--since", "Only from then: 2026-03-12, yesterday, 'last week'."),
    ):
        command = click.option(name, metavar="TIME", help=purpose)(command)
    return command
