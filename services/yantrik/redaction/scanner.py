"""Running every finder over a text: "my password is hunter2" ends in "[redacted: password]"."""

from typing import NamedTuple

from yantrik.redaction import codes, commands, fields, logins, pipes, prose, shapes, tables, web
from yantrik.redaction.patterns import MASK, Finding, Lazy

# Of two findings that start together, the earlier finder names the kind.
_FINDERS = (shapes, web, codes, commands, pipes, fields, prose, logins, tables)
_MARKER = Lazy(
    r"\[redacted: (?:password|secret|vault|token|cookie|webhook|jwt|card"
    r"|[a-z]{3,12}-(?:key|token|code|seed|phrase|answer))\]"
)
# Replacing one secret can uncover its neighbour. Real text settles in two rounds.
_MAX_ROUNDS = 6


class Redacted(NamedTuple):
    """The safe text, and each kind of secret taken out of it, in order of appearance."""

    text: str
    kinds: tuple[str, ...]


class Secret(NamedTuple):
    kind: str
    value: str


def redact(text: str, taken: list[Secret] | None = None) -> Redacted:
    """Replace each secret by `[redacted: KIND]`, and add it to `taken` if that is given.

    Call `strip_controls` first: an invisible character inside a key hides its shape.
    """
    kinds: dict[str, None] = {}
    for _ in range(_MAX_ROUNDS):
        findings = _scan(text)
        if not findings:
            break
        kinds.update((finding.kind, None) for finding in findings)
        if taken is not None:
            taken += (Secret(kind, text[start:end]) for start, end, kind in findings)
        text = _replace(text, findings)
    return Redacted(text, tuple(kinds))


def _scan(text: str) -> list[Finding]:
    if "[redacted: " in text:
        text = _MARKER().sub(lambda marker: MASK * len(marker[0]), text)
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    found = [finding for finder in _FINDERS for finding in finder.find(text, lowered)]
    merged: list[Finding] = []
    for finding in sorted(found, key=lambda finding: finding.start):
        if merged and finding.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, finding.end))
        elif not _is_redacted(text[finding.start : finding.end]):
            merged.append(finding)
    return merged


def _is_redacted(value: str) -> bool:
    return MASK in value and not any(map(str.isalnum, value))


def _replace(text: str, findings: list[Finding]) -> str:
    pieces = []
    position = 0
    for start, end, kind in findings:
        pieces += [text[position:start], f"[redacted: {kind}]"]
        position = end
    return "".join([*pieces, text[position:]])
