"""yantrik remind"""

from datetime import datetime

import click

from yantrik.cli.brain.notices import ask_brain, short_id
from yantrik.cli.tables import print_table
from yantrik.dates import parse_due, split_due
from yantrik.errors import YantrikError
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal.output import json_option, plain, print_json, warn

_EXAMPLE = "yantrik remind me to call the plumber in 20 minutes"


@click.command()
@click.argument("words", nargs=-1)
@click.option("--at", metavar="TIME", help="When. Then all of the words are the text.")
@click.option("--cancel", metavar="ID", help="Delete a reminder.")
@json_option
def remind(words: tuple[str, ...], at: str | None, cancel: str | None, as_json: bool) -> None:
    """Set a reminder, or list them.

    \b
      yantrik remind me to call the plumber in 20 minutes
      yantrik remind "Friday 9am" "Send the report"
    """
    if len(words) == 2 and words[0] == "cancel" and at is None:
        cancel = words[1]
    if cancel is not None:
        result = ask_brain("cancel_reminder", id=cancel)
        said = "Cancelled."
    elif at is None and words in ((), ("list",)):
        result = ask_brain("reminders")
        said = "" if result["reminders"] else f"No reminder is set. Try: {_EXAMPLE}"
    else:
        text, at = (" ".join(words), at) if at is not None else _split(words)
        result = ask_brain("set_reminder", text=text, at=at)
        said = f"{_when(result)}: {result['text']}  ({short_id(result)})"
        if result["status"] == "open":
            warn("That time has come already, so it is due now.")
    if as_json:
        print_json(result)
    elif said:
        click.echo(plain(said))
    else:
        rows = [(short_id(r), _when(r), r["writer"], r["text"]) for r in result["reminders"]]
        print_table(["Id", "When", "Set by", "Text"], rows)


def _split(words: tuple[str, ...]) -> tuple[str, str]:
    """Split the words into text and time. Of two arguments, one may be the time by itself."""
    now = datetime.now(find_zone(local_zone_name()))
    if len(words) == 2 and len(times := [word for word in words if _is_a_time(word, now)]) == 1:
        return words[1 - words.index(times[0])], times[0]
    try:
        found = split_due(strip_controls(" ".join(words)), now)
    except YantrikError as error:
        raise Refusal(str(error)) from None
    if found is None:
        raise Refusal(
            f"Found no time ahead in that. Say when, or give --at TIME. For example: {_EXAMPLE}"
        )
    return found


def _is_a_time(word: str, now: datetime) -> bool:
    try:
        parse_due(word, now)
    except YantrikError:
        return False
    return True


def _when(reminder: Json) -> str:
    return f"{datetime.fromisoformat(reminder['due']):%a %F %H:%M}"
