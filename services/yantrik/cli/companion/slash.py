"""The slash commands. They are the person's own, and no model takes part in them."""

import re
import sys
from collections.abc import Callable
from difflib import get_close_matches

import click

from yantrik.cli import approve as approvals
from yantrik.cli.brain.notices import ask_brain, print_inbox
from yantrik.cli.companion.conversations import name_of, print_list
from yantrik.cli.companion.why import print_prompt, print_why
from yantrik.cli.connection import ask, memory
from yantrik.cli.forget import forget_after_asking
from yantrik.contracts.shell import SLASH_COMMAND
from yantrik.errors import Exit
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Refusal
from yantrik.terminal.output import paint, plain

_ID = re.compile(r"(?i)(?=.*\d)[0-9a-f]{4,7}|[0-9a-f]{8,16}")


def is_command(line: str) -> bool:
    """Return whether the line is a slash command. A message that starts with a path is not."""
    return SLASH_COMMAND.fullmatch(line) is not None


def is_known(line: str) -> bool:
    return (found := SLASH_COMMAND.fullmatch(line)) is not None and found[1].lower() in COMMANDS


def run(line: str, session: str) -> str | None:
    """Return the name of the conversation to go on with, if that has changed."""
    typed, _, words = " ".join(line[1:].split()).partition(" ")
    name = {"?": "help", "exit": "quit"}.get(typed.lower(), typed.lower())
    if name not in COMMANDS:
        close = get_close_matches(name, COMMANDS, n=1)
        raise Refusal(f"There is no /{typed}. Try /{close[0] if close else 'help'}.")
    return COMMANDS[name][0](session, words)


def _why(session: str, words: str) -> None:
    found = ask("shell", "why", session=session)
    if words.lower() == "all":
        print_prompt(found)
    else:
        print_why(found, "/why all")


def _clear(session: str, words: str) -> None:
    kept = ask("shell", "clear", session=session)["session"]
    click.clear()
    click.echo("This is a new conversation. Memories stay, and MACHINE.md is read afresh.")
    if kept:
        click.echo(plain(f"To go back to the last one: /resume {kept}"))


def _conversations(session: str, words: str) -> None:
    print_list(memory("list_conversations", query=words), "/resume NAME")


def _resume(session: str, words: str) -> str:
    if not words:
        raise Refusal("Name the conversation. /conversations lists them.")
    return name_of(words)


def _incognito(session: str, words: str) -> None:
    if words.lower() not in ("", "on", "off"):
        raise Refusal("Write /incognito to switch, or add on or off.")
    on = words.lower() == "on" if words else not memory("incognito")["incognito"]
    memory("incognito", on=on)
    click.echo(
        "Incognito is on, for every agent: nothing is read or kept until /incognito again."
        if on
        else "Incognito is off, and what was said in it is gone."
    )


def _forget(session: str, words: str) -> None:
    if not words:
        _forget_memories(_last_stored(session))
    elif _ID.fullmatch(words) and _exists(words):
        _forget_memories([words])
    else:
        forget_after_asking({"topic": words}, _agrees)


def _last_stored(session: str) -> list[str]:
    try:
        stored: list[str] = ask("shell", "why", session=session)["stored"]
    except RemoteError as error:
        if error.exit_code != Exit.NOT_FOUND:
            raise
        stored = []
    if not stored:
        raise Refusal("The last turn stored nothing. Name a topic or an id: /forget the old lease")
    return stored


def _exists(memory_id: str) -> bool:
    try:
        memory("get_memory", id=memory_id)
    except RemoteError as error:
        if error.exit_code != Exit.NOT_FOUND:
            raise
        return False
    return True


def _forget_memories(ids: list[str]) -> None:
    forget_after_asking({"id": ids[0], "also": ids[1:]}, _agrees)


def _agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        raise Refusal("Nothing was forgotten: /forget asks first. In a script use: yantrik forget")
    return click.confirm(question)


def _urges(session: str, words: str) -> None:
    print_inbox(ask_brain("urges"), as_json=False)


def _approve(session: str, words: str) -> None:
    approvals.go_through(ask("shell", "approvals")["approvals"], asks=sys.stdin.isatty())


def _help(session: str, words: str) -> None:
    rows = [(f"/{name} {takes}", does) for name, (_, takes, does) in COMMANDS.items()]
    for usage, does in [*rows, ("!COMMAND", "Run a command. The model does not see it")]:
        click.echo(f"  {paint(usage.ljust(24), bold=True)}{does}")
    click.echo("  Ctrl-C stops an answer. The up arrow brings back what you typed.")


def _quit(session: str, words: str) -> None:
    raise EOFError


COMMANDS: dict[str, tuple[Callable[[str, str], str | None], str, str]] = {
    "why": (_why, "[all]", "What went into the last turn"),
    "forget": (_forget, "[TOPIC|ID]", "Forget that, or what the last turn stored"),
    "urges": (_urges, "", "Notices and due reminders"),
    "approve": (_approve, "", "Answer what other agents have asked for"),
    "incognito": (_incognito, "[on|off]", "Read and keep nothing"),
    "clear": (_clear, "", "Start a new conversation, and reread MACHINE.md"),
    "conversations": (_conversations, "[WORDS]", "List or search earlier conversations"),
    "resume": (_resume, "NAME", "Go on with one of them"),
    "help": (_help, "", "This list"),
    "quit": (_quit, "", "Leave, as Ctrl-D does"),
}
