"""Asking the memory for a plan to forget, with the person's notes and reminders, and showing it."""

import os
from collections.abc import Iterator

import click

from yantrik.cli.cards import triple_line
from yantrik.cli.connection import LONG_WAIT, ask, memory
from yantrik.cli.purge import print_stays, short_text, tally
from yantrik.cli.tables import print_table
from yantrik.errors import YantrikError
from yantrik.host.paths import locate
from yantrik.purge import notes, receipts
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, paint, plain, warn

_ALL = 1_000_000


def preview(args: Json) -> Json:
    """Return what forgetting the `id` or `topic` in `args` would remove."""
    return _plan(args | {"limit": _ALL}, for_good=False)


def carry_out(args: Json) -> Json:
    return _plan(args, for_good=True)


def show(plan: Json) -> None:
    _heading(f"This would forget {extent(plan)}.", first=True)
    if plan["matches"]:
        print_table(["Id", "Said", "Match", "Text"], map(_row, plan["matches"]))
    for triple in plan["matching_triples"]:
        click.echo(triple_line(triple))
    for other in plan["others"]:
        click.echo(f"{other['kind']}: {short_text(other['text'])}")
    if plan["brain"]:
        _heading(f"The brain would forget {tally(plan['brain'])}.")
    for reminder in plan["reminders"]:
        click.echo(f"reminder: {short_text(reminder['text'])}")
    show_what_stays(plan)
    if plan.get("near"):
        _heading("These would stay. To take them in, lower --closeness.")
        print_table([""] * 4, map(_row, plan["near"]))


def show_what_stays(plan: Json) -> None:
    if plan["returns"]:
        _heading("With it gone, these are current again. To forget one too: yantrik forget ID")
        print_table([""] * 3, [(*_row(one)[:2], _row(one)[3]) for one in plan["returns"]])
    if plan["stays"]:
        _heading("These are not forgotten with it:")
        print_stays(plan["stays"], plan["stays_total"])
    for warning in plan["warnings"]:
        warn(warning)


def extent(plan: Json) -> str:
    memories = plan["total"] - plan["passages"]
    parts = [counted(memories, "memory", "memories")] * bool(memories or not plan["passages"])
    return " and ".join(filter(None, [*parts, *passages(plan), others(plan)]))


def passages(plan: Json) -> list[str]:
    """Count the passages of sources, and apart from them the lines of conversations."""
    of_sources, lines = plan["passages"] - plan["lines"], plan["lines"]
    parts = [counted(of_sources, "passage")] * bool(of_sources)
    return parts + [counted(lines, "line of a conversation", "lines of conversations")] * bool(
        lines
    )


def others(plan: Json) -> str:
    return tally({name: plan[name] for name in ("triples", "fixes", "activity")})


def _plan(args: Json, *, for_good: bool) -> Json:
    """Ask the memory for the plan, sending it notes and reminders, which it cannot read itself."""
    reminders, brain = _ask_brain(args.get("topic"))
    texts = [] if "YANTRIK_TOKEN" in os.environ else [*reminders.items(), *notes.read(locate())]
    plan, found = Json(), dict[str, str]()
    for batch in notes.batches(texts):
        plan = _call(args, for_good=False, elsewhere=[text for _, text in batch])
        verdicts = zip(batch, plan["elsewhere"], strict=True)
        found |= {name: verdict for (name, _), verdict in verdicts if verdict}
    if for_good or not plan:
        plan = _call(args, for_good=for_good, in_notes=bool(found.keys() - reminders.keys()))
    del plan["elsewhere"]
    going = [name for name in reminders if found.get(name) == "repeats"]
    stays = list(_staying(found, reminders, going))
    return plan | {
        "reminders": [
            {"id": name} | ({} if for_good else {"text": reminders[name]}) for name in going
        ],
        "brain": brain | ({"reminders": len(going)} if going else {}),
        "stays": plan["stays"] + stays,
        "stays_total": plan["stays_total"] + len(stays),
    }


def _call(args: Json, *, for_good: bool, **more: object) -> Json:
    if "topic" in args:
        return memory("forget_topic", LONG_WAIT, confirm=for_good, **args, **more)
    return memory("forget_memory", LONG_WAIT, dry_run=not for_good, **args, **more)


def _staying(found: Json, reminders: dict[str, str], going: list[str]) -> Iterator[Json]:
    for name in found:
        if name not in reminders:
            yield dict(notes.stay(name))
        elif name not in going:
            yield receipts.reminder(name) | {"text": reminders[name]}


def _ask_brain(topic: str | None) -> tuple[dict[str, str], Json]:
    """Return the brain's reminders by id, and its counts of what it holds about a topic."""
    if "YANTRIK_TOKEN" in os.environ or not locate().has_run("brain"):
        return {}, {}
    try:
        reminders = {one["id"]: one["text"] for one in ask("brain", "reminders")["reminders"]}
        return reminders, ask("brain", "about_topic", topic=topic)["counts"] if topic else {}
    except YantrikError as error:  # an outage of the brain must not prevent forgetting
        warn(f"Reminders and notices with these words go too, uncounted. {error}")
        return {}, {}


def _heading(text: str, *, first: bool = False) -> None:
    click.echo(("" if first else "\n") + paint(text, bold=True))


def _row(match: Json) -> tuple[str, ...]:
    why = match["why"]
    if why == "copy":
        why = f"copy by {match['writer']} in {plain(match['project'] or match['namespace'])}"
    text = short_text(match["text"] or "(not this mind's to recall)")
    return match["id"][:8], match["at"][:10], why, text
