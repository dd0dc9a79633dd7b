"""Commands that answer urges (notices and reminders), or hold them back."""

import click

from yantrik.cli.brain.notices import ask_brain, short_id
from yantrik.surface.wire import Json, NotFound
from yantrik.terminal.output import json_option, minute, print_result

ids_argument = click.argument("ids", metavar="[ID]...", nargs=-1)


@click.command()
@ids_argument
@json_option
def accept(ids: tuple[str, ...], as_json: bool) -> None:
    """Say that a notice was useful, which lowers the threshold."""
    _answer(ids or (only_open(),), "accepted", as_json)


@click.command()
@ids_argument
@click.option("--all", "everything", is_flag=True, help="All that are open; once for each source.")
@json_option
def dismiss(ids: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Close a reminder, or an unwanted notice.

    An unwanted notice raises the threshold.
    """
    if not everything:
        _answer(ids or (only_open(),), "dismissed", as_json)
        return
    counted = set()
    for urge in ask_brain("urges")["urges"]:
        _answer((urge["id"],), "dismissed", as_json, counts=urge["source"] not in counted)
        counted.add(urge["source"])


@click.command()
@click.argument("urge_id", metavar="[ID]", required=False)
@click.argument("time", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Hold back every ordinary notice.")
@json_option
def snooze(urge_id: str | None, time: tuple[str, ...], everything: bool, as_json: bool) -> None:
    """Put an urge off for an hour, or until TIME.

    \b
      yantrik brain snooze 3fa2 tomorrow 9am
      yantrik brain snooze --all 2h
      yantrik brain snooze --all off
    """
    words = [*filter(None, [urge_id]), *time]
    if not everything:
        urge_id = words.pop(0) if words and _looks_like_an_id(words[0]) else only_open()
    result = ask_brain("snooze", id=None if everything else urge_id, until=" ".join(words) or None)
    until = minute(result["until"])
    if not everything:
        print_result(result, as_json, f"{short_id(result)} comes back at {until}.")
    elif until:
        print_result(result, as_json, f"Until {until}, only reminders and critical notices arrive.")
    else:
        print_result(result, as_json, "Notices are no longer snoozed.")


@click.command()
@click.argument("source")
@click.argument("time", nargs=-1)
@json_option
@click.pass_context
def mute(ctx: click.Context, source: str, time: tuple[str, ...], as_json: bool) -> None:
    """Have no notices from a source or a mind, for good or until TIME."""
    if time == ("off",):
        ctx.invoke(unmute, source=source, as_json=as_json)
        return
    result = ask_brain("mute", source=source, until=" ".join(time) or None)
    end = minute(result["until"]) or f"you run: yantrik brain unmute {source}"
    print_result(result, as_json, f"Muted, but for critical notices, until {end}")


@click.command()
@click.argument("source")
@json_option
def unmute(source: str, as_json: bool) -> None:
    """Hear a source again that is muted or has fallen silent."""
    print_result(
        ask_brain("unmute", source=source), as_json, f"Notices from {source} can arrive again."
    )


@click.command()
@click.argument("hours", nargs=-1)
@json_option
def quiet(hours: tuple[str, ...], as_json: bool) -> None:
    """Show or set the quiet hours, such as 22:00-07:00, or off."""
    result = ask_brain("quiet_hours", hours=" ".join(hours)) if hours else ask_brain("brain_status")
    print_result(result, as_json, quiet_line(result.get("quiet_hours")))


def quiet_line(hours: Json | None) -> str:
    if hours is None:
        return "Quiet hours are off."
    span = f"{hours['start']} to {hours['end']} ({hours['zone']})"
    return f"From {span}, only reminders and critical notices arrive."


def only_open() -> str:
    ids = [urge["id"] for urge in ask_brain("urges")["urges"]]
    if not ids:
        raise NotFound("Nothing is open. See earlier ones with: yantrik brain inbox --all")
    if len(ids) > 1:
        raise click.UsageError(f"{len(ids)} are open. Give an id, as `yantrik brain` shows them.")
    return str(ids[0])


def _looks_like_an_id(word: str) -> bool:
    return len(word) >= 4 and set(word.lower()) <= set("0123456789abcdef")


def _answer(ids: tuple[str, ...], outcome: str, as_json: bool, *, counts: bool = True) -> None:
    for urge_id in ids:
        result = ask_brain("feedback", id=urge_id, outcome=outcome, counts=counts)
        said, source = f"{outcome.capitalize()} {short_id(result)}.", result["source"]
        if result["silent"]:
            said += (
                f" {source} now stays silent for some days. To undo: yantrik brain unmute {source}"
            )
        print_result(result, as_json, said)
