"""review: settle conflicts, and accept or decline what agents propose."""

import sys
from pathlib import Path

import click

from yantrik.cli.cards import INCOGNITO, print_card
from yantrik.cli.connection import memory
from yantrik.cli.output import json_option, paint, plain, print_json, warn
from yantrik.host.files import write_whole
from yantrik.surface.wire import Json, NotFound, Refusal

_KEEP = {"older": "keep_a", "newer": "keep_b", "both": "keep_both"}
_DONE = {
    "keep_a": "Kept the older one. The other is in its history.",
    "keep_b": "Kept the newer one. The other is in its history.",
    "keep_both": "Kept both. They are no longer disputed.",
    "rewrite": "Replaced both with the new text.",
}


@click.command()
@click.argument("item_id", metavar="[ID]", required=False)
@click.option("--list", "only_list", is_flag=True, help="Show what is waiting, and ask nothing.")
@click.option("--keep", type=click.Choice(list(_KEEP)), help="Settle conflict ID this way.")
@click.option("--rewrite", metavar="TEXT", help="Replace both sides of conflict ID with this.")
@click.option("--accept/--decline", default=None, help="Decide on the MACHINE.md proposal ID.")
@json_option
def review(
    item_id: str | None,
    only_list: bool,
    keep: str | None,
    rewrite: str | None,
    accept: bool | None,
    as_json: bool,
) -> None:
    """Settle conflicts, and decide on what agents propose.

    In a terminal it asks about each in turn. In a script, give an ID and one decision.
    """
    if sum(choice is not None for choice in (keep, rewrite, accept)) != bool(item_id):
        raise click.UsageError("Give an ID with one of --keep, --rewrite, --accept or --decline.")
    if item_id is None:
        _go_through(ask=sys.stdin.isatty() and not only_list, as_json=as_json)
    elif accept is None:
        _resolve(item_id, _KEEP[keep] if keep else "rewrite", rewrite, as_json)
    else:
        _decide(item_id, accept, as_json)


def _go_through(*, ask: bool, as_json: bool) -> None:
    conflicts, proposals = memory("conflicts"), memory("notes_proposals")["proposals"]
    if as_json:
        print_json(conflicts | {"proposals": proposals})
        return
    if conflicts["incognito"]:
        warn(INCOGNITO)
    elif not conflicts["total"] and not proposals:
        click.echo("Nothing to review.")
    for conflict in conflicts["conflicts"]:
        # An answer about one conflict may have retired a side of this one.
        if ask and conflict["id"] not in [c["id"] for c in memory("conflicts")["conflicts"]]:
            continue
        _print_conflict(conflict)
        if ask:
            _ask_about(conflict)
    for proposal in proposals:
        _print_proposal(proposal)
        if ask and (answer := _choose("[a]ccept, [d]ecline, [s]kip", "ads")) != "s":
            _decide(proposal["id"], answer == "a", as_json=False)
    if left := conflicts["total"] - len(conflicts["conflicts"]):
        warn(f"{left:,} older conflicts come up once these are settled.")


def _print_conflict(conflict: Json) -> None:
    click.echo(paint(f"\nConflict {conflict['id'][:8]}: {conflict['reason']}", "yellow"))
    print_card(conflict["memories"]["b"], "newer")
    print_card(conflict["memories"]["a"], "older")
    for proposal in conflict["proposals"]:
        keep = {resolution: word for word, resolution in _KEEP.items()}.get(proposal["resolution"])
        wish = f"keep {keep}" if keep else f'rewrite as "{proposal["text"]}"'
        click.echo(plain(f"  {proposal['writer']} proposes: {wish}"))


def _ask_about(conflict: Json) -> None:
    answer = _choose("Keep [n]ewer, [o]lder or [b]oth, [r]ewrite, [s]kip", "nobrs")
    if answer == "r":
        offered = [proposal["text"] for proposal in conflict["proposals"] if proposal["text"]]
        text = click.prompt("New text", default=offered[0] if offered else None)
        _resolve(conflict["id"], "rewrite", text, as_json=False)
    elif answer != "s":
        resolution = next(value for word, value in _KEEP.items() if word[0] == answer)
        _resolve(conflict["id"], resolution, None, as_json=False)


def _choose(question: str, letters: str) -> str:
    choices = click.Choice(list(letters), case_sensitive=False)
    return str(click.prompt(question, type=choices, default="s", show_choices=False))


def _resolve(conflict_id: str, resolution: str, text: str | None, as_json: bool) -> None:
    result = memory("resolve_conflict", id=conflict_id, resolution=resolution, text=text)
    if as_json:
        print_json(result)
    else:
        click.echo(_DONE[resolution])


def _print_proposal(proposal: Json) -> None:
    title = f"\nProposal {proposal['id'][:8]}: {proposal['writer']} would change MACHINE.md"
    click.echo(paint(title, "yellow"))
    for line in proposal["diff"].splitlines():
        click.echo(paint(line, {"+": "green", "-": "red"}.get(line[:1])))
    if proposal["outdated"]:
        warn("The file has changed since, so this can only be declined.")


def _decide(prefix: str, accept: bool, as_json: bool) -> None:
    waiting = memory("notes_proposals")
    found = [proposal for proposal in waiting["proposals"] if proposal["id"].startswith(prefix)]
    if len(found) != 1:
        raise NotFound("No one proposal has that id. See them with: yantrik review --list")
    if accept and found[0]["outdated"]:
        raise Refusal("MACHINE.md has changed since this was proposed. Decline it, and ask again.")
    if accept:
        Path(waiting["file"]).parent.mkdir(parents=True, exist_ok=True)
        write_whole(Path(waiting["file"]), found[0]["text"].encode())
    result = memory("close_proposal", id=found[0]["id"], accepted=accept)
    if as_json:
        print_json(result)
    else:
        click.echo(f"Updated {waiting['file']}." if accept else "Declined.")
