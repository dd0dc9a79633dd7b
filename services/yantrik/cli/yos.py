"""The `yos` command: any app's state and actions, by the same path that an agent takes."""

import json
import re
import sys
from contextlib import suppress
from typing import Any

import click

from yantrik import __version__
from yantrik.cli.connection import LONG_WAIT, SERVICES, connect
from yantrik.cli.tables import print_table
from yantrik.errors import YantrikError
from yantrik.host.files import piped_lines
from yantrik.host.paths import locate
from yantrik.host.zones import local_zone_name
from yantrik.surface import apps
from yantrik.surface.client import Client, Unavailable
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, paint, plain, print_json, print_result, run, warn

_WAKE_SECONDS = 120
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@click.group("yos", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def cli() -> None:
    """See and drive Yantrik's services and apps.

    \b
      yos describe memory
      yos act memory recall query="spare key" top_k=3
      yos act shell open_app name=notes
    """


@cli.command()
@json_option
def ls(as_json: bool) -> None:
    """List the services and apps."""
    _wake_shell()
    found = [_summary(name) for name in _names()]
    if as_json:
        print_json({"apps": found})
    elif found:
        rows = [(app["app"], "yes" if app["answers"] else "no", app["summary"]) for app in found]
        print_table(["App", "Answers", "Summary"], rows)
    else:
        warn("Nothing is running. Run: yantrik up --detach")


@cli.command()
@click.argument("app")
@json_option
def describe(app: str, as_json: bool) -> None:
    """Show an app's state and its actions. A * marks a required argument."""
    with _connect(app) as client:
        found = client.call("app.describe")
    if as_json:
        print_json(found)
        return
    click.echo(f"{paint(found['app'], bold=True)}: {plain(found['summary'])}")
    click.echo(paint(f"\nState (revision {found['revision']})", bold=True))
    for name, value in found["state"].items():
        click.echo(plain(f"  {name}: {json.dumps(value, ensure_ascii=False)}"))
    click.echo(paint("\nActions", bold=True))
    for action in found["actions"]:
        schema = action["parameters"]
        names = [f"{n}*" if n in schema.get("required", ()) else n for n in schema["properties"]]
        click.echo(f"  {paint(action['name'], 'cyan')} ({action['permission']})")
        for line in (action["description"], " ".join(sorted(names, key=lambda n: n[-1] != "*"))):
            click.echo(click.wrap_text(plain(line), 80, "    ", "    "))


@cli.command()
@click.argument("app")
@click.argument("action")
@click.argument("pairs", metavar="[KEY=VALUE]...", nargs=-1)
@click.option("--expect-revision", help="Act only if the app's state is still this revision.")
@click.option("--grant", metavar="ID", help="For a mind: the request that the person approved.")
@json_option
def act(app: str, action: str, pairs: tuple[str, ...], as_json: bool, **terms: str | None) -> None:
    """Run an action and print its result. Each value takes the type that the action declares."""
    with _connect(app) as client:
        declared = {
            a["name"]: a["parameters"]["properties"] for a in client.call("app.describe")["actions"]
        }
        schemas = declared.get(action, {})
        args = {"zone": local_zone_name()} if "zone" in schemas else {}
        args.update(_typed(pair, schemas) for pair in pairs)
        result = client.call("app.act", action=action, args=args, **terms)["result"]
    print_result(result, as_json, json.dumps(result, indent=2, ensure_ascii=False))


def _names() -> list[str]:
    paths = locate()
    sockets = [*paths.run.glob("*.sock"), *apps.sockets(paths)]
    return sorted({path.stem.removeprefix(apps.PREFIX) for path in sockets})


def _wake_shell() -> None:
    """Start the shell service: under systemd, the person's apps have no sockets until then."""
    if locate().system:
        with suppress(Unavailable), connect("shell", _WAKE_SECONDS) as shell:
            shell.call("rpc.ping")


def _connect(app: str, timeout: float = LONG_WAIT) -> Client:
    if app not in _names():
        _wake_shell()
    names = _names()
    if not _NAME.fullmatch(app) or (names and app not in (*names, "shell", *apps.BUILT_IN)):
        raise click.UsageError(f"No app is called {app!r}. There are: {', '.join(names)}.")
    is_service = app in SERVICES or locate().socket(app).exists()
    return connect(app if is_service else apps.PREFIX + app, timeout)


def _summary(name: str) -> Json:
    try:
        with _connect(name, 10) as client:
            return {"app": name, "answers": True, "summary": client.call("app.describe")["summary"]}
    except YantrikError as error:
        return {"app": name, "answers": False, "summary": str(error)}


def _typed(pair: str, schemas: Json) -> tuple[str, Any]:
    """Parse KEY=VALUE by the action's schema: text=2024 stays text, and top_k=3 is a number."""
    name, equals, value = pair.partition("=")
    if not equals:
        raise click.UsageError(f"{pair!r} is not KEY=VALUE. Quote a value that has spaces.")
    schema = schemas.get(name, {"type": "string"})
    if schema.get("writeOnly"):
        return name, _secret(name, value)
    types = {option.get("type") for option in schema.get("anyOf", [schema])}
    if "string" in types:
        return name, value
    if "boolean" in types and value.lower() in _BOOLEANS:
        return name, _BOOLEANS[value.lower()]
    try:
        return name, json.loads(value)
    except ValueError:
        wanted = " or ".join(sorted(map(str, types - {"null"})))
        raise click.UsageError(f"{name} takes a JSON {wanted}, and {value!r} is none.") from None


def _secret(name: str, given: str) -> str:
    if given != "-":
        raise click.UsageError(
            f"{name} is a secret, and your shell's history may now hold it. Write {name}=- "
            "and give it at the prompt, or as a line of standard input."
        )
    if sys.stdin.isatty():
        return str(click.prompt(name, hide_input=True, err=True))
    return next(piped_lines(sys.stdin.buffer), "")


def main() -> None:
    run(cli)
