"""conversations: list, search, read and delete what was said with the companion."""

import sys

import click

from yantrik.cli.connection import memory
from yantrik.cli.tables import print_table
from yantrik.surface.wire import Json, NotFound, Refusal
from yantrik.terminal.output import counted, json_option, plain, print_json, print_result, warn

_INCOGNITO = "Incognito is on, so no conversation is shown. End it with: yantrik incognito off"
_SHOWN_CHARACTERS = 80


@click.command()
@click.argument("words", nargs=-1)
@click.option("--show", metavar="NAME", help="Print the whole of one.")
@click.option("--delete", metavar="NAME", help="Delete one for good. Memories made in it stay.")
@click.option("--yes", is_flag=True, help="Delete without asking.")
@click.option("-n", "--limit", type=click.IntRange(1, 1000), default=20, help="At most so many.")
@json_option
def conversations(
    words: tuple[str, ...],
    show: str | None,
    delete: str | None,
    yes: bool,
    limit: int,
    as_json: bool,
) -> None:
    """List or search your conversations with the companion.

    \b
      yantrik conversations sourdough
      yantrik chat --session NAME
    """
    if sum(map(bool, (words, show, delete))) > 1:
        raise click.UsageError("Give words to search for, or --show, or --delete.")
    if show:
        _show(name_of(show), as_json)
    elif delete:
        _delete(name_of(delete), as_json, asks=not yes)
    else:
        found = memory("list_conversations", query=" ".join(words), limit=limit)
        print_json(found) if as_json else print_list(found, "yantrik chat --session NAME")


def name_of(given: str) -> str:
    """Return the name if a conversation has it, so that a typo starts no new one."""
    found = memory("read_conversation", session=given, characters=1)
    if found["incognito"]:
        raise Refusal(_INCOGNITO)
    if not found["exchanges"]:
        raise NotFound("No conversation has that name. See them with: yantrik conversations")
    return given


def print_list(found: Json, how_to_resume: str) -> None:
    if not (listed := found["conversations"]):
        warn(_INCOGNITO if found["incognito"] else "No conversation found.")
        return
    print_table(["Name", "Last", "Messages", "About"], map(_row, listed))
    more = f"{found['total'] - len(listed):,} more are not shown. " * (found["total"] > len(listed))
    warn(f"{more}To go on with one: {how_to_resume}")


def as_text(exchange: Json) -> str:
    lines = (
        line["text"] if line["type"] in ("text", "private") else f"· {line['text']}"
        for line in exchange["lines"]
    )
    return "\n".join([f"you> {exchange['said']}", *lines])


def _row(one: Json) -> tuple[str, ...]:
    about = " ".join((one["match"] or one["title"]).split())[:_SHOWN_CHARACTERS]
    return one["session"], one["at"][:16].replace("T", " "), str(one["exchanges"]), about


def _show(name: str, as_json: bool) -> None:
    exchanges, earlier = list[Json](), 1
    while earlier:
        page = memory("read_conversation", session=name, offset=len(exchanges))
        exchanges, earlier = page["exchanges"] + exchanges, page["earlier"]
    shown = [{key: one[key] for key in ("at", "said", "lines")} for one in exchanges]
    if as_json:
        print_json({"session": name, "exchanges": shown})
    else:
        click.echo(plain("\n\n".join(map(as_text, shown))))


def _delete(name: str, as_json: bool, *, asks: bool) -> None:
    if asks and not sys.stdin.isatty():
        raise Refusal("Nothing was deleted. Without a terminal, add --yes.")
    if asks:
        click.confirm(plain(f"Delete the conversation {name} for good?"), abort=True, err=True)
    result = memory("delete_conversation", session=name)
    print_result(result, as_json, f"Deleted {counted(result['exchanges'], 'message')}.")
