"""Reading secrets: from a hidden prompt on a terminal, else from stdin, never from arguments."""

import codecs
import os
import select
import sys
import termios
from contextlib import AbstractContextManager
from typing import Any

import click

from yantrik.host.files import closing_descriptor
from yantrik.surface import secret_limits as limits
from yantrik.surface.wire import Refusal

_MAX_INPUT_BYTES = 2 * limits.MAX_VALUE_BYTES + 8  # as UTF-16, with a BOM and CRLF
_MAX_TYPED_BYTES = 4095  # the kernel drops the rest of a longer line
_PASTE_SECONDS = 0.1
_LOCAL_MODES = 3  # their place in termios attributes

IN_ARGUMENTS = (
    "Secrets are never taken from arguments, so nothing was done. If you gave one, your shell's "
    "history now holds it: remove that line, and change the secret if you can. "
    "Leave it out to be asked for it, or pipe it in."
)


class NoSecretArguments(click.Command):
    """Refuses a stray argument itself, because click's error would repeat it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        params = self.get_params(ctx)
        options = {name for p in params if isinstance(p, click.Option) for name in p.opts}
        rest = [word for word in args if word not in {*options, "--"}]
        stray = len(rest) > sum(isinstance(p, click.Argument) for p in params)
        stray = stray or any("=" in word or word.startswith("-") for word in rest)
        if stray and not ctx.resilient_parsing:
            usage = " ".join([ctx.command_path, *self.collect_usage_pieces(ctx)])
            known = ", ".join(sorted(name for name in options if name.startswith("--")))
            raise Refusal(f"{IN_ARGUMENTS}\nUsage: {usage}\nOptions: {known}")
        return super().parse_args(ctx, args)


def typed() -> bool:
    """Return whether stdin is a terminal."""
    return os.isatty(0)


def attended() -> bool:
    """Return whether someone can answer a question, even though stdin may be a pipe."""
    if typed():
        return True
    try:
        return os.isatty(2) and os.tcgetpgrp(2) == os.getpgrp()
    except OSError:  # not this process's own terminal
        return False


def confirm(question: str) -> bool:
    with _terminal() as terminal:
        os.write(terminal, f"{question} [y/N] ".encode())
        return os.read(terminal, _MAX_TYPED_BYTES).strip().lower() in (b"y", b"yes")


def value(name: str) -> str:
    if typed():
        return hidden(f"Value of {name}: ", one_line=True)
    text = _piped()
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


def new_passphrase() -> str:
    passphrase = limits.checked_new_passphrase(hidden("New passphrase: "))
    if limits.checked_passphrase(hidden("Repeat it: ")) != passphrase:
        raise Refusal("The two passphrases differ, so nothing was changed. Try again.")
    return passphrase


def chosen_passphrase(what: str) -> str:
    """Return a new passphrase, typed twice or piped in. `what` names it in an error."""
    return new_passphrase() if typed() else limits.checked_new_passphrase(*piped_passphrases(what))


def piped_passphrases(*lines: str) -> list[str]:
    """Read one passphrase per line. The last may be repeated, as a prompt would ask."""
    given = [line for line in _piped().replace("\r\n", "\n").split("\n") if line]
    if len(given) == len(lines) + 1 and given[-1] == given[-2]:
        given.pop()
    if len(given) != len(lines):
        raise Refusal(
            f"Pipe in {', then '.join(lines)} on a line of its own, or use a terminal. "
            "One more line is accepted only if it repeats the last."
        )
    return given


def hidden(prompt: str, *, one_line: bool = False) -> str:
    """Prompt without echo. With `one_line`, refuse a longer paste and keep it from the shell."""
    with _terminal() as terminal:
        before = termios.tcgetattr(terminal)
        try:
            _turn_off(terminal, before, termios.ECHO)
            os.write(terminal, prompt.encode())
            line, more = os.read(terminal, _MAX_TYPED_BYTES + 1), b""
            if one_line:
                _turn_off(terminal, before, termios.ECHO | termios.ICANON)
                more = _rest_of_paste(terminal)
        finally:
            termios.tcsetattr(terminal, termios.TCSADRAIN, before)
            os.write(terminal, b"\n")
    if not line:
        raise click.Abort
    if more.strip() or len(line) > _MAX_TYPED_BYTES:
        raise Refusal(
            "A prompt takes one line of up to 4,000 bytes, so nothing was done. "
            "Give a longer value as a file: yantrik vault store NAME < FILE"
        )
    return _decoded(line).removesuffix("\n")


def _terminal() -> AbstractContextManager[int]:
    try:
        terminal = os.open("/dev/tty", os.O_RDWR)
    except OSError:  # stdin is a terminal, but not a controlling one
        terminal = os.dup(0)
    return closing_descriptor(terminal)


def _turn_off(terminal: int, attributes: list[Any], modes: int) -> None:
    changed = list(attributes)
    changed[_LOCAL_MODES] &= ~modes
    termios.tcsetattr(terminal, termios.TCSADRAIN, changed)


def _rest_of_paste(terminal: int) -> bytes:
    rest = b""
    while select.select([terminal], [], [], _PASTE_SECONDS)[0] and (
        part := os.read(terminal, 4096)
    ):
        rest += part
    return rest


def _piped() -> str:
    raw = sys.stdin.buffer.read(_MAX_INPUT_BYTES + 1) if sys.stdin else b""
    if len(raw) > _MAX_INPUT_BYTES:
        raise Refusal(limits.TOO_LARGE)
    return _decoded(raw)


def _decoded(raw: bytes) -> str:
    """Decode strictly, since a guessed encoding would change the secret."""
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(limits.NOT_TEXT) from None
