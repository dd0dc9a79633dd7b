"""chat: one turn with the companion, or a conversation."""

import sys

import click

from yantrik.cli.companion import slash
from yantrik.cli.companion.progress import Turn
from yantrik.cli.companion.why import print_why
from yantrik.cli.connection import ask
from yantrik.errors import Exit
from yantrik.host.files import MAX_EDITED_BYTES
from yantrik.host.text import decode
from yantrik.terminal.output import json_option, print_json


@click.command()
@click.option("-m", "--message", metavar="TEXT", help="Take one turn. - reads standard input.")
@click.option("--session", metavar="NAME", help="Go on with the conversation of this name.")
@click.option("--why", "explain", is_flag=True, help="Show what went into the last turn.")
@json_option
def chat(message: str | None, session: str | None, explain: bool, as_json: bool) -> None:
    """Talk with the companion. Without -m it is the same as `yantrik` alone.

    \b
      yantrik chat -m "What did we decide about the database?"
      yantrik chat --why
    """
    if message is not None and explain:
        raise click.UsageError("Give -m first, and --why in a second command.")
    if explain:
        why = ask("shell", "why", session=session)
        print_json(why) if as_json else print_why(why, "add --json")
    elif message is not None:
        text = decode(sys.stdin.buffer.read(MAX_EDITED_BYTES // 16)) if message == "-" else message
        if slash.is_known(text.strip()):
            raise click.UsageError("Slash commands work in a conversation. Start one with: yantrik")
        turn = Turn(text, session, quiet=as_json)
        turn.show_answer()
        turn.show_learned(wait=True)
        if as_json:
            print_json(turn.result)
        if "failed" in turn.result:
            sys.exit(Exit.FAILED)
    else:
        from yantrik.cli.companion.terminal import converse

        if as_json or not converse(session):
            raise click.UsageError('Say something: yantrik chat -m "TEXT"')
