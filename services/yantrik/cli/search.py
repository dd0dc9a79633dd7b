"""recall, ask and briefing."""

from typing import Any

import click

from yantrik.cli.cards import check_files, print_card, say_nothing_found, triple_line
from yantrik.cli.connection import memory, scope_options, time_options
from yantrik.host.checkouts import Checkout
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, paint, plain, print_json, warn

_EMPTY = 'Nothing is remembered that fits. Add something with: yantrik remember "..."'
_UNREADABLE = (
    "No confident answer: the model cannot read the language of the question or of the nearest "
    "memory.\nOther languages need the multilingual models. See: yantrik doctor"
)


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("-k", "--top-k", type=int, default=10, show_default=True, help="How many hits.")
@click.option("--deep", is_flag=True, help="Rerank the hits: better and slower.")
@time_options
@scope_options
@click.option("--session", help="Also show this session's working memory.")
@json_option
def recall(query: tuple[str, ...], as_json: bool, **args: Any) -> None:
    """Search by meaning and by words, and see why each hit came up."""
    result = memory("recall", query=" ".join(query), **args)
    check_files(result["hits"])
    if as_json:
        print_json(result)
        return
    if "handoff" in result:
        click.echo(plain(result["handoff"]))
    elif not any(result[layer] for layer in ("hits", "triples", "working")):
        say_nothing_found(result, _EMPTY)
    for hit in result["hits"]:
        mark = "earlier, " if hit["earlier"] else ""
        print_card(hit, f"{mark}score {hit['score']:.2f}: {'; '.join(hit['why'])}")
    _print_layer("Triples", [triple_line(triple) for triple in result["triples"]])
    _print_layer("Working memory", [plain(item["text"]) for item in result["working"]])
    if args["deep"] and result["hits"] and not result["reranked"]:
        warn("No reranker is installed, so --deep changed nothing. See: yantrik doctor")


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("-k", "--top-k", type=int, default=3, show_default=True, help="How many hits.")
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="The confidence from which a hit counts as an answer.  [default: 0.5]",
)
@time_options
@scope_options
@json_option
def ask(question: tuple[str, ...], as_json: bool, **args: Any) -> None:
    """Answer a question from memory, and warn when unsure."""
    result = memory("answer", query=" ".join(question), **args)
    check_files(result["hits"])
    if as_json:
        print_json(result)
        return
    if "handoff" in result:
        click.echo(plain(result["handoff"]))
        return
    if not result["hits"]:
        say_nothing_found(result, _EMPTY)
    elif not result["hits"][0]["readable"]:
        click.echo(paint(_UNREADABLE, "yellow"))
    elif not result["confident"]:
        click.echo(paint("No confident answer. The nearest memories may be unrelated:", "yellow"))
    for hit in result["hits"]:
        before = [f"earlier ({old['at'][:10]}): {old['text']}" for old in [hit["replaces"]] if old]
        print_card(hit, f"{_verdict(hit)}: {'; '.join(hit['why'])}", *before)


def _verdict(hit: Json) -> str:
    verdict = f"{'confident' if hit['confident'] else 'unsure'} ({hit['confidence']:.0%})"
    if not hit["earlier"]:
        return verdict
    return f"earlier, {verdict}" if hit["confidence"] else "earlier, since changed"


@click.command()
@scope_options
@json_option
def briefing(as_json: bool, **args: Any) -> None:
    """Print what an agent is told at the start of a session: here, if this is a repository."""
    args["project"] = args["project"] or (here.top if (here := Checkout.at(".")) else None)
    result = memory("briefing", **args)
    if as_json:
        print_json(result)
        return
    if notes := result.get("machine_notes"):
        click.echo(f"The person's own notes (MACHINE.md):\n{plain(notes.strip())}\n")
    if result["text"]:
        click.echo(plain(result["text"]))
    elif not notes:
        say_nothing_found(result, "There is nothing to tell yet.")
    for warning in result["warnings"]:
        warn(warning)


def _print_layer(title: str, lines: list[str]) -> None:
    if lines:
        click.echo("\n  ".join([f"\n{paint(title, bold=True)}", *lines]))
