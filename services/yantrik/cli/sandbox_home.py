"""The first step inside a sandbox: giving the mind's own home an agent's hooks and MCP entry."""

import os
from pathlib import Path

import click

from yantrik.connect import ledger, saved_files
from yantrik.connect.tools import TOOLS
from yantrik.errors import YantrikError
from yantrik.host.paths import locate
from yantrik.terminal.output import warn


@click.command(hidden=True)
@click.argument("token", type=click.Path(exists=True, path_type=Path))
@click.option("--connect", "wanted", multiple=True, help="An agent that the person has connected.")
@click.option("--disconnect", "unwanted", multiple=True, help="An agent that they have not.")
def prepare_home(token: Path, wanted: tuple[str, ...], unwanted: tuple[str, ...]) -> None:
    """Make the edits of `connect` in this home. TOKEN is the file that has the run's token.

    `mind run` runs this as the mind, since root must not write where a mind can plant links.
    """
    for name in (*wanted, *unwanted):
        try:
            if name in wanted:
                _connect(name, token)
            elif locate().token_file(name).is_symlink():
                _disconnect(name)
        except (YantrikError, OSError) as error:  # the run goes on, so that it can be mended there
            warn(f"{TOOLS[name].title}'s settings in the sandbox were not updated: {error}")


def _connect(name: str, token: Path) -> None:
    with ledger.changing(name) as held:
        # Some agents keep YANTRIK_TOKEN from their hooks and servers, which then look here.
        # It is a link because runs share this home, and each has its own token at that path.
        if not os.path.lexists(saved := locate().token_file(name)):
            saved_files.make_private(saved.parent)
            saved.symlink_to(token)
        plan = TOOLS[name].connecting(held)
        plan.preview(held)  # refuses before any file is changed
        if plan.apply(held):
            click.echo(f"{TOOLS[name].title} is now connected in this sandbox.", err=True)


def _disconnect(name: str) -> None:
    with ledger.changing(name) as held:
        TOOLS[name].disconnecting(held).apply(held)
        saved_files.delete_token(name)
