"""Write man pages and shell completion from the commands themselves: manuals.py SHARE_DIR."""

import inspect
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from yantrik import __version__
from yantrik.cli import main as yantrik
from yantrik.cli import yos
from yantrik.errors import Exit

COMPLETIONS = {
    BashComplete: "bash-completion/completions/{}",
    FishComplete: "fish/vendor_completions.d/{}.fish",
    ZshComplete: "zsh/vendor-completions/_{}",
}
EXITS = {
    Exit.OK: "Done.",
    Exit.FAILED: "It failed, or a write was rejected.",
    Exit.USAGE: "A bad option or argument.",
    Exit.UNAVAILABLE: "A service is down or unhealthy.",
    Exit.NOT_FOUND: "Nothing has that id or name.",
    Exit.DENIED: "The caller may not.",
    Exit.BAD_SETTING: "A bad setting, or a missing or damaged model.",
}
ENVIRONMENT = {
    "YANTRIK_TOKEN": "Run as the mind that has this token.",
    "YANTRIK_HOME": "Use a separate installation in this folder.",
    "YANTRIK_SECTION__KEY": "Override a setting, as in YANTRIK_LLM__MODEL.",
    "NO_COLOR": "Print no colour.",
}


def main(share: Path) -> None:
    for name, command in {"yantrik": yantrik.cli, "yos": yos.cli}.items():
        for context in _walk(_context(command, name, None)):
            _write(share / f"man/man1/{_page_name(context)}.1", "\n".join(_page(context)))
        for shell, path in COMPLETIONS.items():
            script = shell(command, {}, name, f"_{name.upper()}_COMPLETE").source()
            _write(share / path.format(name), script)


def _context(command: click.Command, name: str, parent: click.Context | None) -> click.Context:
    return click.Context(command, parent, name, **command.context_settings)


def _children(context: click.Context) -> Iterator[click.Context]:
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                yield _context(command, name, context)


def _walk(context: click.Context) -> Iterator[click.Context]:
    yield context
    for child in _children(context):
        yield from _walk(child)


def _page_name(context: click.Context) -> str:
    above = f"{_page_name(context.parent)}-" if context.parent else ""
    return f"{above}{context.info_name}"


def _summary(context: click.Context) -> str:
    return context.command.get_short_help_str(limit=200)


def _page(context: click.Context) -> Iterator[str]:
    command, name = context.command, _page_name(context)
    yield f'.TH {name.upper()} 1 "" "Yantrik OS {__version__}" "Yantrik OS manual"'
    yield f".SH NAME\n{name} \\- {_escape(_summary(context))}"
    yield f".SH SYNOPSIS\n.B {_escape(context.command_path)}"
    yield _escape(" ".join(filter(None, command.collect_usage_pieces(context))))
    yield ".SH DESCRIPTION"
    yield from _paragraphs(command.help or "")
    yield from _paragraphs(command.epilog or "")
    options = (one for one in command.get_params(context) if isinstance(one, click.Option))
    records = (option.get_help_record(context) for option in options)
    yield from _definitions("OPTIONS", filter(None, records))
    children = ((f"{_page_name(child)}(1)", _summary(child)) for child in _children(context))
    yield from _definitions("COMMANDS", children)
    if not context.parent:
        yield from _definitions("EXIT STATUS", ((str(int(code)), EXITS[code]) for code in Exit))
        yield from _definitions("ENVIRONMENT", ENVIRONMENT.items())
    yield ".SH SEE ALSO"
    if context.parent:
        yield f".BR {_page_name(context.parent)} (1),"
    yield "the manual in\n.IR /usr/share/doc/yantrik/ ,\nwhich starts with\n.I tour.md"


def _paragraphs(text: str) -> Iterator[str]:
    """click hides what follows \\f, and keeps the lines of a paragraph that starts with \\b."""
    for paragraph in filter(None, inspect.cleandoc(text).partition("\f")[0].split("\n\n")):
        if paragraph.lstrip().startswith("\b"):
            lines = paragraph.partition("\n")[2]
            yield f".PP\n.nf\n{_escape(lines)}\n.fi"
        else:
            yield f".PP\n{_escape(paragraph)}"


def _definitions(title: str, entries: Iterable[tuple[str, str]]) -> Iterator[str]:
    if body := [f".TP\n\\fB{_escape(term)}\\fR\n{_escape(text)}" for term, text in entries]:
        yield f".SH {title}"
        yield from body


def _escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return "\n".join(rf"\&{line}" if line.startswith(".") else line for line in text.split("\n"))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.rstrip("\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
