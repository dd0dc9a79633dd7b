"""yantrik brain: the group, and its inbox."""

import click

from yantrik.cli.brain import answers, delivery, inspection
from yantrik.cli.brain.charts import print_levels
from yantrik.cli.brain.notices import ask_brain, print_inbox
from yantrik.terminal.output import json_option


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def brain(ctx: click.Context, as_json: bool) -> None:
    """See and answer what the brain has noticed.

    With no command it shows the inbox, the threshold and the drives.
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(inbox, as_json=as_json)
        if not as_json:
            click.echo()
            print_levels(ask_brain("brain_status"))


@brain.command()
@click.option("--all", "everything", is_flag=True, help="Also what is snoozed, answered or over.")
@json_option
def inbox(everything: bool, as_json: bool) -> None:
    """List the due reminders and open notices."""
    print_inbox(ask_brain("urges", all=everything), as_json)


for _module in (answers, inspection, delivery):
    for _command in vars(_module).values():
        if isinstance(_command, click.Command):
            brain.add_command(_command)
