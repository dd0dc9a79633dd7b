"""The page of commands, from the same declarations as `--help` and the man pages."""

import inspect
import textwrap
from collections.abc import Iterable, Iterator

import click

from reference.markdown import code, fenced, link, paragraph, prose, table
from yantrik.cli import main, yos

_INTRODUCTION = """\
The same text is in `COMMAND --help` and, on the image and with the package, in `man
yantrik-COMMAND`. `--json` prints the result of the command's [action](actions.md). [Calling the
services](surface.md#errors) lists the exit codes."""


def blocks() -> Iterator[str]:
    root = click.Context(main.cli, info_name="yantrik")
    sections = {title: list(_children(root, names)) for title, names in main.SECTIONS.items()}
    sections["Any app"] = [click.Context(yos.cli, info_name="yos")]
    yield "# Commands"
    yield _INTRODUCTION
    yield table(["For", "Commands"], ([title, _index(sections[title])] for title in sections))
    for title, contexts in sections.items():
        yield f"## {title}"
        for context in contexts:
            yield from _entry(context)


def _children(parent: click.Context, names: Iterable[str] | None = None) -> Iterator[click.Context]:
    if isinstance(group := parent.command, click.Group):
        for name in names or group.list_commands(parent):
            if (command := group.get_command(parent, name)) and not command.hidden:
                yield click.Context(command, parent, name)


def _index(contexts: list[click.Context]) -> str:
    return ", ".join(link(str(context.info_name), _path(context)) for context in contexts)


def _path(context: click.Context) -> str:
    """Return the command's full name, without the groups' arguments that click would add."""
    return (
        f"{_path(context.parent)} {context.info_name}" if context.parent else context.command_path
    )


def _entry(context: click.Context) -> Iterator[str]:
    command = context.command
    options = [one for one in command.params if isinstance(one, click.Option) and not one.hidden]
    own = [option for option in options if option.opts != ["--json"]]
    yield f"### {_path(context)}"
    usage = ["[OPTIONS]"] if own else []
    if own != options:
        usage.append("[--json]")
    usage += filter(None, command.collect_usage_pieces(context)[1:])
    yield code(" ".join([_path(context), *usage]))
    yield from _paragraphs(f"{inspect.cleandoc(command.help or '')}\n\n{command.epilog or ''}")
    if records := list(filter(None, (option.get_help_record(context) for option in own))):
        yield table(["Option", "Meaning"], ([code(name), prose(text)] for name, text in records))
    for child in _children(context):
        yield from _entry(child)


def _paragraphs(text: str) -> Iterator[str]:
    """click keeps the lines of a paragraph that starts with \\b."""
    for part in filter(str.strip, text.split("\n\n")):
        if part.lstrip().startswith("\b"):
            yield fenced(textwrap.dedent(part.partition("\n")[2]))
        else:
            yield paragraph(prose(part))
