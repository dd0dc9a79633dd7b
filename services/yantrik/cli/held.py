"""The part of `yantrik review` for memories that are held as private."""

import re

import click

from yantrik.cli.connection import memory
from yantrik.surface.ids import find_by_prefix
from yantrik.surface.wire import Json
from yantrik.terminal.output import paint, plain, print_result, warn

_PAGE, _MOST_A_CALL = 20, 1000
_QUESTION = "Numbers to keep private (the rest are shared), [n]one, [a]ll, or [s]kip"


def go_through(held: list[Json], total: int, *, ask: bool) -> None:
    if not held:
        return
    title = (
        f"\nHeld as private, since they may be about health, money or a private matter: {total:,}"
    )
    click.echo(paint(title, "yellow"))
    for start in range(0, len(held), _PAGE):
        page = held[start : start + _PAGE]
        for number, item in enumerate(page, 1):
            click.echo(f"{number:>3}  {_line(item)}" if ask else f"  {_line(item)}")
        if ask and (kept := _ask(len(page))) is not None:
            click.echo(_summary(_settle(page, [page[number - 1] for number in kept])))
    if total > len(held):
        warn(f"{total - len(held):,} older ones come up once these are settled.")
    if not ask:
        click.echo("To let agents see them: yantrik review --share-held [--except ID]...")


def share_all(exceptions: tuple[str, ...], as_json: bool) -> None:
    held: list[Json] = []
    while page := memory("held_memories", limit=_MOST_A_CALL, offset=len(held))["memories"]:
        held += page

    def starting_with(prefix: str) -> list[Json]:
        return [item for item in held if item["id"].startswith(prefix)]

    hint = "yantrik review --list"
    kept = [find_by_prefix(one, starting_with, "held memory", hint) for one in exceptions]
    result = _settle(held, kept)
    print_result(result, as_json, _summary(result))


def _line(item: Json) -> str:
    """Show all that sharing would reveal."""
    extra = f"  {item['metadata']}" if item["metadata"] else ""
    return f"{paint(item['id'][:8], 'dim')}  {plain(' '.join((item['text'] + extra).split()))}"


def _ask(count: int) -> set[int] | None:
    """Return the numbers to keep private, or None to skip the page."""
    words = {"s": None, "n": set[int](), "a": set(range(1, count + 1))}
    while (answer := click.prompt(_QUESTION, default="s").strip().lower()) not in words:
        numbers = set(map(int, re.findall(r"\d{1,4}", answer)))
        if re.fullmatch(r"[\d, ]+", answer) and numbers and numbers <= set(range(1, count + 1)):
            return numbers
        warn(f"Give numbers from 1 to {count}, as in: 2 5")
    return words[answer]


def _settle(held: list[Json], kept: list[Json]) -> Json:
    shared = [item for item in held if item not in kept]
    return {"private": _classify(kept, "private"), "shared": _classify(shared, "ordinary")}


def _classify(items: list[Json], name: str) -> list[str]:
    ids = [item["id"] for item in items]
    parts = (ids[start : start + _MOST_A_CALL] for start in range(0, len(ids), _MOST_A_CALL))
    return [
        one for part in parts for one in memory("classify_held", ids=part, sensitivity=name)["ids"]
    ]


def _summary(result: Json) -> str:
    return f"Shared {len(result['shared']):,}, and kept {len(result['private']):,} private."
