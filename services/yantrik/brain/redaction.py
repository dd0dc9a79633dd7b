"""Making a text from outside fit to keep."""

from yantrik.redaction import redact, strip_controls

_LINE_CHARACTERS = 300


def one_line(untrusted: str) -> str:
    return " ".join(redact(strip_controls(untrusted)).text.split())


def short_line(untrusted: str, characters: int = _LINE_CHARACTERS) -> str:
    """Cut after it is redacted, or the cut could leave the start of a secret."""
    line = one_line(untrusted)
    return line if len(line) <= characters else f"{line[: characters - 1]}…"
