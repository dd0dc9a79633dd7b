"""Taking a turn, and showing it as it happens."""

import sys
from contextlib import suppress

import click

from yantrik.cli import approve, review
from yantrik.cli.connection import ask, connect
from yantrik.cli.model_choice import overrides
from yantrik.errors import YantrikError
from yantrik.host.zones import local_zone_name
from yantrik.surface.wire import Json
from yantrik.terminal.output import paint, plain, warn

_WAITING, _ERASE = "…", "\r\x1b[K"


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


class Turn:
    """One turn with the companion. The answer goes to stdout, and all else to stderr."""

    def __init__(self, text: str, session: str | None, *, quiet: bool = False) -> None:
        self._quiet = quiet
        self._attended = is_attended() and not quiet
        choice = {"llm": overrides(), "zone": local_zone_name(), "attended": self._attended}
        self._id = ask("shell", "chat", text=text, session=session, wait=False, **choice)["turn"]
        self._seen = 0
        self._mid_line = self._marked = self._done = False
        self.result: Json = {}

    def show_answer(self) -> None:
        """Print the answer as it arrives, then ask the person about anything it proposed."""
        try:
            while not self.result:
                self._show_waiting()
                self._follow(seconds=1)
        except (KeyboardInterrupt, click.Abort):
            with suppress(YantrikError):  # it has ended by itself
                ask("shell", "stop", turn=self._id)
            raise
        finally:
            self._end_line()
        if self._attended:
            review.go_through(self.result["proposals"], ask=True)
        elif self.result["proposals"] and not self._quiet:
            warn("Nothing has changed yet. Confirm or decline it with: yantrik review")
        if "failed" in self.result and not self._quiet:
            raise YantrikError(self.result["failed"])

    def show_learned(self, *, wait: bool) -> None:
        """Print what was learned from the turn, which the model works out after answering."""
        while not self._done:
            self._follow(seconds=1 if wait else 0)
            if not wait:
                break

    def _follow(self, seconds: float) -> None:
        with connect("shell") as shell:
            news = shell.act("follow", turn=self._id, after=self._seen, seconds=seconds)
        self._seen += len(news["events"])
        self._done, self.result = news["done"], news["result"] or {}
        for event in [] if self._quiet else news["events"]:
            self._show(event)

    def _show(self, event: Json) -> None:
        if event["type"] == "text":
            self._hide_waiting()
            # After a line of its own, the text needs no blank lines before it.
            text = event["text"] if self._mid_line else event["text"].removeprefix("\n\n")
            click.echo(plain(text.replace("\r", "")), nl=False)
            self._mid_line = True
            return
        self._end_line()
        if event["type"] == "approval":
            self._approval(event)
        elif event["type"] == "notice":
            warn(event["text"])
        elif event["type"] == "learned":
            _aside(f"noted {event['id'][:8]}: {event['text']}")
        elif event["type"] in ("started", "tool"):
            _aside(event["text"])
        elif event["type"] == "private":
            click.echo(plain(event["text"]))

    def _approval(self, request: Json) -> None:
        if self._attended:
            approve.ask_about(request)
            return
        click.echo(approve.card(request), err=True)
        warn(f"To allow it, run `yantrik approve {request['id']}` and then ask again.")

    def _show_waiting(self) -> None:
        if self._attended and not (self._mid_line or self._marked):
            click.echo(paint(_WAITING, "dim"), nl=False, err=True)
            self._marked = True

    def _hide_waiting(self) -> None:
        if self._marked:
            click.echo(_ERASE, nl=False, err=True)
            self._marked = False

    def _end_line(self) -> None:
        self._hide_waiting()
        if self._mid_line:
            click.echo()
            self._mid_line = False


def _aside(text: str) -> None:
    click.echo(paint(f"· {text}", "dim"), err=True)
