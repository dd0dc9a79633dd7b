"""review: settle conflicts, accept or decline what agents propose, and undo decisions."""

import sys
from collections.abc import Collection
from pathlib import Path

import click

from yantrik.cli import credentials, decisions, held, plans
from yantrik.cli.cards import INCOGNITO, print_card
from yantrik.cli.connection import memory
from yantrik.cli.forget import forget_now
from yantrik.host.machine_notes import replace_notes
from yantrik.surface.wire import Json, NotFound, Refusal
from yantrik.terminal.output import json_option, paint, plain, print_json, print_result, warn

_MAX_SEARCHED = 10_000  # conflicts, for one that carries a given proposal
_KEEP = {"older": "keep_a", "newer": "keep_b", "both": "keep_both"}
_FORGET_IT = "This cannot be undone. Forget it for good? [a]ccept, [d]ecline, [s]kip"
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
@click.option("--accept/--decline", default=None, help="Decide on proposal or credential ID.")
@click.option("--share-held", is_flag=True, help="Class every held memory as ordinary.")
@click.option("--except", "but", metavar="ID", multiple=True, help="Keep this one private.")
@click.option("--pair", nargs=2, metavar="ID ID", help="Raise a conflict between two memories.")
@click.option("--decided", is_flag=True, help="List your recent decisions.")
@click.option("--undo", metavar="ID", multiple=True, help="Take back this decision, or `last`.")
@json_option
def review(
    item_id: str | None,
    only_list: bool,
    keep: str | None,
    rewrite: str | None,
    accept: bool | None,
    share_held: bool,
    but: tuple[str, ...],
    pair: tuple[str, str] | None,
    decided: bool,
    undo: tuple[str, ...],
    as_json: bool,
) -> None:
    """Settle conflicts, proposals, stored secrets, and memories that are held as private.

    In a terminal it asks about each in turn. In a script, give an ID and one decision. Any
    decision can be undone, except accepting a proposal to forget or to redact a secret.
    """
    _check_choices(item_id, keep, rewrite, accept)
    if (but and not share_held) or (share_held and (item_id or only_list)):
        raise click.UsageError("--share-held takes no ID or --list, and --except goes with it.")
    if sum(map(bool, (pair, decided, undo, item_id or only_list or share_held))) > 1:
        raise click.UsageError("--pair, --decided and --undo each go alone.")
    if pair:
        _pair(*pair, as_json)
    elif decided:
        decisions.show(as_json)
    elif undo:
        decisions.undo(undo, as_json)
    elif share_held:
        held.share_all(but, as_json)
    elif item_id is None and as_json:
        print_json(_waiting(with_also=True))
    elif item_id is None:
        go_through(ask=sys.stdin.isatty() and not only_list)
    elif accept is None:
        _resolve(item_id, _KEEP[keep] if keep else "rewrite", rewrite, as_json)
    else:
        _decide(item_id, accept, as_json)


def _check_choices(item_id: str | None, *choices: object) -> None:
    if sum(choice is not None for choice in choices) != bool(item_id):
        raise click.UsageError("Give an ID with one of --keep, --rewrite, --accept or --decline.")


def go_through(only: Collection[str] | None = None, *, ask: bool) -> None:
    """Show what waits for the person, and with `ask` have them decide on each.

    `only` limits it to the proposals with these ids, and the conflicts that carry one.
    """
    if only is not None and not only:
        return
    waiting = _waiting(only)
    if only is None and waiting["incognito"]:
        warn(INCOGNITO)
    elif only is None and not any(waiting[kind] for kind in (*_KINDS, "held")):
        click.echo("Nothing to review.")
    for kind, review_one in _KINDS.items():
        for item in waiting[kind]:
            # An answer about one may have settled or changed the next.
            fresh = [i for i in _waiting(only)[kind] if i["id"] == item["id"]] if ask else [item]
            if fresh:
                review_one(fresh[0], ask)
    if only is None and (left := waiting["total"] - len(waiting["conflicts"])):
        warn(f"{left:,} older conflicts come up once these are settled.")
    if only is None:
        unsure = memory("held_memories")  # afresh, since an answer above may have forgotten one
        held.go_through(unsure["memories"], unsure["total"], ask=ask)


def _waiting(only: Collection[str] | None = None, *, with_also: bool = False) -> Json:
    found = memory("conflicts", limit=_MAX_SEARCHED if only else None) | {
        "proposals": memory("notes_proposals")["proposals"],
        "forgetting": memory("forgetting_proposals", with_also=with_also)["proposals"],
        "credentials": [] if only else credentials.waiting(),
    }
    if only is None:
        unsure = memory("held_memories")
        return found | {"held": unsure["memories"], "held_total": unsure["total"]}

    def wanted(item: Json) -> bool:
        return any(proposal["id"] in only for proposal in item.get("proposals", [item]))

    return found | {kind: list(filter(wanted, found[kind])) for kind in _KINDS}


def _review_notes(proposal: Json, ask: bool) -> None:
    title = f"\nProposal {proposal['id'][:8]}: {proposal['writer']} would change MACHINE.md"
    click.echo(paint(title, "yellow"))
    for line in proposal["diff"].splitlines():
        click.echo(paint(line, {"+": "green", "-": "red"}.get(line[:1])))
    if proposal["outdated"]:
        warn("The file has changed since, so this can only be declined.")
    if ask and (answer := _choose("[a]ccept, [d]ecline, [s]kip", "ads")) != "s":
        _decide(proposal["id"], answer == "a", as_json=False)


def _review_forgetting(proposal: Json, ask: bool) -> None:
    what = "this memory" if proposal["memory"] else f'the topic "{proposal["topic"]}"'
    who = "you asked to" if proposal["writer"] == "person" else f"{proposal['writer']} would"
    title = f"\nProposal {proposal['id'][:8]}: {who} forget {what}"
    click.echo(paint(plain(title), "yellow"))
    plans.show(plan := plans.preview(_target(proposal)))
    if proposal["outdated"]:
        warn("The memory was corrected since, so this can only be declined.")
    question = "[d]ecline, [s]kip" if proposal["outdated"] else _FORGET_IT
    if ask and (answer := _choose(question, "ds" if proposal["outdated"] else "ads")) != "s":
        _decide_forgetting(proposal, answer == "a", as_json=False, seen=plan["fingerprint"])


def _target(proposal: Json) -> Json:
    return {"id": proposal["memory"]["id"]} if proposal["memory"] else {"topic": proposal["topic"]}


def _review_credential(offer: Json, ask: bool) -> None:
    credentials.show(offer)
    if ask and (answer := _choose("[a]ccept, [d]ecline, [s]kip", "ads")) != "s":
        credentials.decide(offer["id"], answer == "a", as_json=False)


def _review_conflict(conflict: Json, ask: bool) -> None:
    click.echo(paint(f"\nConflict {conflict['id'][:8]}: {conflict['reason']}", "yellow"))
    print_card(conflict["memories"]["b"], "newer")
    print_card(conflict["memories"]["a"], "older")
    for proposal in conflict["proposals"]:
        keep = {resolution: word for word, resolution in _KEEP.items()}.get(proposal["resolution"])
        wish = f"keep {keep}" if keep else f'rewrite as "{proposal["text"]}"'
        click.echo(plain(f"  {proposal['writer']} proposes: {wish} ({proposal['id'][:8]})"))
    if ask:
        _ask_about(conflict)


_KINDS = {
    "conflicts": _review_conflict,
    "proposals": _review_notes,
    "forgetting": _review_forgetting,
    "credentials": _review_credential,
}


def _ask_about(conflict: Json) -> None:
    decline = "[d]ecline the proposal, " if conflict["proposals"] else ""
    question = f"Keep [n]ewer, [o]lder or [b]oth, [r]ewrite, {decline}[s]kip"
    answer = _choose(question, "nobrds" if decline else "nobrs")
    if answer == "d":
        _decide_settlement(conflict, conflict["proposals"], accept=False, as_json=False)
    elif answer == "r":
        offered = [proposal["text"] for proposal in conflict["proposals"] if proposal["text"]]
        text = click.prompt("New text", default=offered[0] if offered else None)
        _resolve(conflict["id"], "rewrite", text, as_json=False)
    elif answer != "s":
        resolution = next(value for word, value in _KEEP.items() if word[0] == answer)
        _resolve(conflict["id"], resolution, None, as_json=False)


def _choose(question: str, letters: str) -> str:
    choices = click.Choice(list(letters), case_sensitive=False)
    return str(click.prompt(question, type=choices, default="s", show_choices=False))


def _pair(one: str, other: str, as_json: bool) -> None:
    result = memory("pair_memories", a=one, b=other)
    settle = f"yantrik review {result['id'][:8]} --keep older, newer or both"
    print_result(result, as_json, f"They are in conflict now. To settle it: {settle}")


def _resolve(conflict_id: str, resolution: str, text: str | None, as_json: bool) -> None:
    result = memory("resolve_conflict", id=conflict_id, resolution=resolution, text=text)
    print_result(result, as_json, decisions.with_undo(_DONE[resolution], result))


def _decide(prefix: str, accept: bool, as_json: bool) -> None:
    notes = memory("notes_proposals")
    forgetting = memory("forgetting_proposals", with_also=False)["proposals"]
    found = [p for p in (*notes["proposals"], *forgetting) if p["id"].startswith(prefix)]
    settlements = _settlements(prefix)
    if len(found) + len(settlements) > 1:
        raise NotFound("No one proposal has that id. See them with: yantrik review --list")
    if not (found or settlements):
        credentials.decide(prefix, accept, as_json=as_json)
    elif settlements:
        _decide_settlement(*settlements[0], accept=accept, as_json=as_json)
    elif found[0] in forgetting:
        _decide_forgetting(found[0], accept, as_json=as_json)
    else:
        _decide_notes(found[0], Path(notes["file"]), accept, as_json=as_json)


def _settlements(prefix: str) -> list[tuple[Json, list[Json]]]:
    """Return each conflict with its proposals that match the id. A conflict's id matches all."""
    conflicts = memory("conflicts", limit=_MAX_SEARCHED)["conflicts"]
    named = (
        (c, [p for p in c["proposals"] if p["id"].startswith(prefix) or c["id"].startswith(prefix)])
        for c in conflicts
    )
    return [(conflict, proposals) for conflict, proposals in named if proposals]


def _decide_settlement(
    conflict: Json, proposals: list[Json], *, accept: bool, as_json: bool
) -> None:
    *others, last = proposals
    if accept and others:
        raise Refusal("That conflict has several proposals. Give the id of one of them.")
    if accept:
        _resolve(conflict["id"], last["resolution"], last["text"], as_json)
        return
    for proposal in others:
        memory("close_proposal", id=proposal["id"], accepted=False)
    settle = f"yantrik review {conflict['id'][:8]} --keep older, newer or both"
    done = f"Declined. The conflict stays open. To settle it: {settle}"
    _close(last, False, done, as_json=as_json)


def _decide_notes(proposal: Json, file: Path, accept: bool, *, as_json: bool) -> None:
    if accept and proposal["outdated"]:
        raise Refusal("MACHINE.md has changed since this was proposed. Decline it, and ask again.")
    before = replace_notes(file, proposal["text"]) if accept else None
    done = f"Updated {file}." if accept else "Declined."
    _close(proposal, accept, done, as_json=as_json, replaced=before)


def _decide_forgetting(
    proposal: Json, accept: bool, *, as_json: bool, seen: str | None = None
) -> None:
    """Accept or decline. An accepted proposal needs no closing: it is forgotten with its target."""
    if not accept:
        _close(proposal, False, "Declined. Nothing was forgotten.", as_json=as_json)
    elif proposal["outdated"]:
        raise Refusal(
            "This proposal is outdated: the memory was corrected since. Decline it. To forget "
            f"the correction too: yantrik forget {proposal['memory']['id'][:8]}"
        )
    else:
        forget_now(_target(proposal) | {"seen": seen}, as_json=as_json)


def _close(
    proposal: Json, accepted: bool, done: str, *, as_json: bool, replaced: str | None = None
) -> None:
    result = memory("close_proposal", id=proposal["id"], accepted=accepted, replaced=replaced)
    print_result(result, as_json, decisions.with_undo(done, result))
