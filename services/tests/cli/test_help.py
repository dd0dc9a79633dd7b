import click
from click.testing import CliRunner

from yantrik.cli import main, yos


def walk(context):
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            yield from walk(click.Context(group.get_command(context, name), context, name))


CONTEXTS = [
    context
    for root in (main.cli, yos.cli)
    for context in walk(click.Context(root, info_name=root.name))
]


def test_every_command_and_option_is_described():
    assert all(context.command.help for context in CONTEXTS)
    options = [p for c in CONTEXTS for p in c.command.params if isinstance(p, click.Option)]
    assert not [option.opts for option in options if not (option.help or option.hidden)]


def test_no_summary_is_cut_short_on_a_terminal_of_80_columns():
    groups = [context.command for context in CONTEXTS if isinstance(context.command, click.Group)]
    shown = [CliRunner().invoke(group, ["--help"], terminal_width=78).output for group in groups]
    lines = [line for text in shown for line in text.splitlines() if not line.startswith("Usage")]
    assert len(lines) > len(CONTEXTS)
    assert not [line for line in lines if line.endswith("...")]
