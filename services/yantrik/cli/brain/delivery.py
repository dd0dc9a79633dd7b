"""The commands that bring urges to the person."""

import os
import shlex
import signal
from contextlib import suppress
from pathlib import Path

import click

from yantrik.cli.brain.notices import cards, mark_shown
from yantrik.cli.connection import connect
from yantrik.host.paths import locate
from yantrik.host.zones import local_zone_name
from yantrik.surface import doorbell
from yantrik.terminal.output import json_option, print_json

_AT_A_PROMPT = 3
_PROMPT_SECONDS = 5  # longer than the brain waits for the memory


@click.command()
@json_option
def prompt(as_json: bool) -> None:
    """Print what you have not seen yet. The shell's hook runs this."""
    with connect("brain", _PROMPT_SECONDS) as client:
        result = client.act("deliver", limit=_AT_A_PROMPT, zone=local_zone_name())
    if as_json:
        print_json(result)
    elif result["urges"]:
        click.echo(cards(result["urges"], result["more"]))
    mark_shown(result["urges"])


@click.command()
@json_option
def hook(as_json: bool) -> None:
    """Print the code that makes bash or zsh show urges at its prompt.

    \b
      echo 'eval "$(yantrik brain hook)"' >>~/.bashrc
    """
    bell = shlex.quote(str(doorbell.path_of(locate())))
    script = f"_yantrik_doorbell={bell}\n{Path(__file__).with_name('prompt.bash').read_text()}"
    if as_json:
        print_json({"script": script})
    else:
        click.echo(script, nl=False)


@click.command()
@json_option
def watch(as_json: bool) -> None:
    """Keep running, and bring urges to your desktop or terminal.

    Under systemd, the user unit yantrik-notify runs this for you.
    """
    from yantrik.cli.brain.courier import Courier

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it closes its notifications
    with suppress(KeyboardInterrupt):
        Courier(locate(), os.getuid(), print_json if as_json else None).run()
