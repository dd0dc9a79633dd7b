"""Redacting a text from outside, and making one line of it."""

from yantrik.redaction import redact, strip_controls

_LINE_CHARACTERS = 300


def one_line(untrusted: str) -> str:
    return " ".join(redact(strip_controls(untrusted)).text.split())


def short_line(untrusted: str, characters: int = _LINE_CHARACTERS) -> str:
    """Redact and then shorten. Shortening first could leave the start of a secret."""
    line = one_line(untrusted)
    return line if len(line) <= characters else f"{line[: characters - 1]}…"
