"""console and demo: the web page, and sample data to try it with."""

import html
import os
import webbrowser
from pathlib import Path

import click

from yantrik.cli.connection import ask, connect, memory
from yantrik.errors import YantrikError
from yantrik.host.files import write_whole
from yantrik.host.paths import locate
from yantrik.terminal.output import counted, json_option, print_json, print_result, warn

_SCREENS = ("WAYLAND_DISPLAY", "DISPLAY", "BROWSER")


@click.command()
@click.option("--print", "only_print", is_flag=True, help="Print the link, and open nothing.")
@click.option("--close", is_flag=True, help="End every session of the console.")
@json_option
def console(only_print: bool, close: bool, as_json: bool) -> None:
    """Look at and correct the memory in a browser.

    The link works once, within 15 minutes. With --json it is printed, and nothing is opened.
    """
    if close:
        result = ask("grants", "close_console")
        print_result(result, as_json, f"Ended {counted(result['closed'], 'session')}.")
        return
    link, address = ask("grants", "console_link"), _address()
    url = f"{address}/#link={link['link']}"
    if as_json:
        print_json({"url": url, "seconds": link["seconds"]})
        return
    if not only_print and _open(url):
        click.echo("Opening the console. If no page appears, use this link:", err=True)
    elif not only_print:
        port = address.rpartition(":")[2]
        warn(f"There is no browser here. From another machine: ssh -L {port}:127.0.0.1:{port} HOST")
    click.echo(url)
    click.echo(f"It works once, within {link['seconds'] // 60} minutes.", err=True)


@click.command()
@click.option("--remove", is_flag=True, help="Take the sample data out again.")
@json_option
def demo(remove: bool, as_json: bool) -> None:
    """Load sample memories to try things with, or remove them.

    They go into the namespace yantrik-demo, and each begins with [sample].
    """
    result = memory("remove_samples" if remove else "load_samples")
    if as_json:
        print_json(result)
    elif remove:
        click.echo(f"Removed {counted(result['removed'], 'sample memory', 'sample memories')}.")
        if kept := result["kept"]:
            warn(f"{result['namespace']} still holds {kept:,} that did not come from the demo.")
    else:
        count = counted(result["memories"], "sample memory", "sample memories")
        lead = "There are already" if result["already"] else "Loaded"
        click.echo(f"{lead} {count} in the namespace {result['namespace']}.")
        click.echo("Look at them: yantrik console\nRemove them:  yantrik demo --remove")


def _address() -> str:
    with connect("gateway") as gateway:
        state = gateway.call("app.describe")["state"]
    if (api := state["urls"]["http"]) is None:
        raise YantrikError(f"The console has no port. {state['health']['warning']}")
    return str(api).removesuffix("/v1")


def _open(url: str) -> bool:
    """Open the URL through a private file, since any account can read a browser's arguments."""
    if not any(map(os.environ.get, _SCREENS)):
        return False
    paths, login = locate(), os.environ.get("XDG_RUNTIME_DIR")
    folder = Path(login or paths.own_config) if paths.system else paths.run
    folder.mkdir(parents=True, exist_ok=True)
    page = f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(url)}">'
    write_whole(file := folder / "yantrik-console.html", page.encode())
    return webbrowser.open(file.absolute().as_uri())
