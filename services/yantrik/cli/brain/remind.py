"""yantrik remind"""

import re
from datetime import datetime

import click

from yantrik.cli.brain import calendars
from yantrik.cli.brain.notices import ask_brain, short_id
from yantrik.cli.tables import print_table
from yantrik.dates import is_time_phrase, read_request
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.redaction import strip_controls
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal.output import json_option, plain, print_json, print_result, warn
from yantrik.terminal.secret_input import typed

_EXAMPLE = "yantrik remind me to call the plumber in 20 minutes"
_QUESTIONS = 5


@click.command()
@click.argument("words", nargs=-1)
@click.option("--at", metavar="TIME", help="When. Then all of the words are the text.")
@click.option("--edit", metavar="ID", help="Give a reminder the words as its text, or a new --at.")
@click.option("--skip", metavar="ID", help="Leave out the next time of a repeating reminder.")
@click.option("--cancel", metavar="ID", help="Delete a reminder, with all of its times.")
@click.option("--export", metavar="FILE", help="Write the reminders as iCalendar; - is stdout.")
@click.option("--import", "import_", metavar="FILE", help="Set reminders from an iCalendar file.")
@json_option
def remind(words: tuple[str, ...], at: str | None, as_json: bool, **given: str | None) -> None:
    """Set a reminder, or list them.

    \b
      yantrik remind me to call the plumber in 20 minutes
      yantrik remind every other Tuesday at 7pm to put the bins out
      yantrik remind "Friday 9am" "Send the report"
    """
    job, target, words = _job(words, at, given)
    if job == "export":
        calendars.export(target, as_json)
    elif job == "import_":
        calendars.import_(target, as_json)
    elif job == "cancel":
        print_result(ask_brain("cancel_reminder", id=target), as_json, "Cancelled.")
    elif job == "skip":
        _show(ask_brain("skip_reminder", id=target), as_json)
    elif job == "edit":
        _show(ask_brain("edit_reminder", id=target, text=" ".join(words) or None, at=at), as_json)
    elif at is None and words in ((), ("list",)):
        _list(ask_brain("reminders"), as_json)
    else:
        text, at = (" ".join(words), at) if at is not None else _understood(words)
        _show(ask_brain("set_reminder", text=text, at=at), as_json)


def _job(
    words: tuple[str, ...], at: str | None, given: dict[str, str | None]
) -> tuple[str, str, tuple[str, ...]]:
    """Return the chosen option, its value and the other words. "skip ID" is "--skip ID"."""
    chosen = [(name, value) for name, value in given.items() if value is not None]
    if not chosen and len(words) == 2 and at is None:
        is_id = re.fullmatch(r"[0-9a-f]{4,16}", words[1])
        if (words[0] == "skip" and is_id) or (words[0] == "cancel" and not _is_time(words[1])):
            return words[0], words[1], ()
    if len(chosen) > 1:
        raise click.UsageError("Give only one of --edit, --skip, --cancel, --export and --import.")
    job, target = chosen[0] if chosen else ("", "")
    if job not in ("", "edit") and (words or at is not None):
        raise click.UsageError(f"--{job.rstrip('_')} takes no words and no --at.")
    return job, target, words


def _understood(words: tuple[str, ...]) -> tuple[str, str]:
    """Return the text and the time. At a terminal, ask for what is missing."""
    sentence = strip_controls(" ".join(words))
    text = _text_beside_time(words)
    if text:  # it is kept as it is, whatever time words it has
        sentence = f"{words[1 - words.index(text)]}: it"
    replies: list[str] = []
    while True:
        request = read_request(sentence, _now(), *replies)
        if request.at and (text or request.text):
            return text or request.text, request.at
        if not typed() or len(replies) == _QUESTIONS:
            raise Refusal(f"{request.question} No reminder was set. Say when and what: {_EXAMPLE}")
        replies.append(
            strip_controls(click.prompt(plain(request.question), prompt_suffix=" ", err=True))
        )


def _text_beside_time(words: tuple[str, ...]) -> str | None:
    """Of two quoted arguments, one may be the time by itself. Return the other."""
    if len(words) != 2 or len(others := [word for word in words if not _is_time(word)]) != 1:
        return None
    if re.match(r"(?i)(?:remind )?me\b|to ", others[0]) or " " not in others[0]:
        return None
    # In "call Bo tomorrow" "at 5pm", each has half of the time.
    is_shared = all(read_request(each, _now()).at for each in (others[0], " ".join(words)))
    return None if is_shared else others[0]


def _is_time(words: str) -> bool:
    return (
        not words.isdigit()
        and not re.fullmatch(r"[0-9a-f]{4,}", words)
        and is_time_phrase(words, _now())
    )


def _now() -> datetime:
    return datetime.now(find_zone(local_zone_name()))


def _show(reminder: Json, as_json: bool) -> None:
    if as_json:
        print_json(reminder)
    elif not reminder["next"] and reminder["status"] != "open":
        click.echo("That was its last time.")
    else:
        click.echo(plain(f"{_when(reminder)}: {reminder['text']}  ({short_id(reminder)})"))
        if reminder["repeats"]:
            click.echo(plain(f"Repeats: {reminder['repeats']}"))
    if reminder["status"] == "open":
        warn("That time has come already, so it is due now.")


def _list(result: Json, as_json: bool) -> None:
    reminders = result["reminders"]
    if as_json:
        print_json(result)
    elif not reminders:
        click.echo(f"No reminder is set. Try: {_EXAMPLE}")
    else:
        rows = [
            (
                short_id(r),
                _when(r),
                r["writer"],
                r["text"] + (f" ({r['repeats']})" if r["repeats"] else ""),
            )
            for r in reminders
        ]
        print_table(["Id", "When", "Set by", "Text"], rows)


def _when(reminder: Json) -> str:
    return f"{datetime.fromisoformat(reminder['due']):%a %F %H:%M}"
