"""The conversation: read a line, and hand it to the companion, a slash command or the shell."""

import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import chain

import click

from yantrik.cli import vault_unlock
from yantrik.cli.companion import line_editor, slash
from yantrik.cli.companion.conversations import as_text
from yantrik.cli.companion.progress import Turn
from yantrik.cli.connection import ask
from yantrik.cli.model_choice import overrides
from yantrik.errors import Exit, YantrikError
from yantrik.host.files import piped_lines
from yantrik.surface.wire import Json, Refusal
from yantrik.terminal.output import complain, counted, paint, plain, warn

SESSION = "terminal"

_EXCHANGES_SHOWN = 2
_WITHOUT_A_MODEL = (
    "No model is set up. I can remember, answer from memory, set reminders and open apps.\n"
    "A model would add conversation, learning and working the apps: !yantrik setup"
)


def converse(session: str | None) -> bool:
    """Hold a conversation. Return False if there was no terminal and no piped input."""
    if sys.stdin is None:
        return False
    if sys.stdin.isatty():
        Conversation(session or SESSION).at_a_terminal()
        return True
    lines = map(str.strip, piped_lines(sys.stdin.buffer))
    if (first := next(lines, None)) is None:
        return False
    conversation = Conversation(session or f"pipe-{secrets.token_hex(4)}")
    with suppress(EOFError):
        for line in chain([first], lines):
            conversation.take(line)
            conversation.catch_up(wait=True)
    return True


class Conversation:
    def __init__(self, session: str) -> None:
        self.session = session
        self._turn: Turn | None = None

    def at_a_terminal(self) -> None:
        line_editor.set_up(slash.COMMANDS)
        _greet(self._resume())
        _lend_key()
        while True:
            try:
                line = line_editor.read_line(self._prompt()).strip()
                self.catch_up(wait=line.lower().startswith("/forget"))
                self.take(line)
            except (KeyboardInterrupt, click.Abort):
                click.echo(err=True)
            except YantrikError as error:
                complain(str(error))
            except EOFError:
                click.echo()
                return

    def take(self, line: str) -> None:
        if line.startswith("!"):
            _run_command(line[1:].strip())
        elif slash.is_command(line):
            if other := slash.run(line, self.session):
                self.session = other
                _print_past(self._resume())
            elif line.lower().startswith(("/forget", "/clear", "/incognito")):
                self._resume()
        elif line:
            self._turn = None
            turn = Turn(line, self.session)
            turn.show_answer()
            self._turn = turn

    def catch_up(self, *, wait: bool) -> None:
        if self._turn:
            try:
                self._turn.show_learned(wait=wait)
            except YantrikError as error:
                self._turn = None
                if error.exit_code != Exit.NOT_FOUND:  # NOT_FOUND only means that the turn is old
                    warn(str(error))

    def _resume(self) -> Json:
        """Reload the conversation into the up arrow's history, which so loses what is forgotten."""
        found = ask("shell", "resume", session=self.session, llm=overrides())
        line_editor.set_history(exchange["said"] for exchange in found["exchanges"])
        return found

    def _prompt(self) -> str:
        self.catch_up(wait=False)
        click.echo()
        try:
            return "incognito> " if ask("memory", "incognito")["incognito"] else "you> "
        except YantrikError:  # the next turn says what is wrong
            return "you> "


def _greet(found: Json) -> None:
    where = f" at {found['host']}" if found["host"] else " on this machine"
    model = f", with {found['model']}{where}" if found["model"] else ""
    click.echo(f"{paint('Yantrik', bold=True)}{plain(model)}. /help lists the commands.")
    if not found["model"]:
        click.echo(paint(_WITHOUT_A_MODEL, "dim"))
    _print_past(found)
    try:
        urges = ask("brain", "urges")["urges"]
    except YantrikError as error:
        warn(f"Notices and reminders are not available. {error}")
    else:
        if urges:
            warn(f"{counted(len(urges), 'thing needs', 'things need')} you: /urges")


def _print_past(found: Json) -> None:
    for exchange in found["exchanges"][-_EXCHANGES_SHOWN:]:
        click.echo(paint(f"\n{as_text(exchange)}", "dim"))


def _lend_key() -> None:
    try:
        vault_unlock.lend_model_key(overrides())
    except (YantrikError, click.Abort) as error:  # slash commands work without it
        warn(str(error) or "The model cannot answer until you run: !yantrik vault unlock")


def _run_command(command: str) -> None:
    if not sys.stdin.isatty():  # piped text is often not the person's own
        raise Refusal("A line that starts with ! runs only when it is typed at a terminal.")
    if not command:
        raise Refusal("Give a command after the !, such as: !df -h")
    earlier = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command
    try:
        done = subprocess.run([os.environ.get("SHELL") or "/bin/sh", "-c", command], check=False)
    except OSError as error:
        raise YantrikError(f"Cannot start {error.filename}: {error.strerror}. Set SHELL.") from None
    finally:
        signal.signal(signal.SIGINT, earlier)
    if done.returncode:
        click.echo(paint(f"· exit code {done.returncode}", "dim"), err=True)
