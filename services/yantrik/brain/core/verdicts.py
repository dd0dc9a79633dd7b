"""Applying what the memory has said about the texts in new pulses."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from yantrik.brain.core import texts
from yantrik.brain.core.records import MACHINE, Kind, Pulse, State, Subject
from yantrik.brain.core.texts import Words

RULED_OUT = "This is ruled out: it was forgotten, or is on the person's blocklist."

_NAMELESS = "A file system"  # stands in for a disk's name that was forgotten


class Verdict(NamedTuple):
    parts: tuple[str, ...]  # with the vault's values redacted
    sensitivity: str


Verdicts = dict[Words, Verdict | None]
"""None for words that may not be kept."""


def needed_for(state: State, pulses: list[Pulse]) -> list[Words]:
    """Return the words that need a verdict: the names of new subjects, and every line."""
    known = _known(state)
    names = (texts.words_of(pulse.subject) for pulse in pulses if pulse.subject.id not in known)
    lines = (texts.words_of_line(line) for pulse in pulses for line in pulse.lines)
    return [*filter(None, names), *lines]


def admitted(state: State, pulses: list[Pulse], verdicts: Verdicts) -> list[Pulse]:
    """Return the pulses redacted, and without the subjects and lines that may not be kept."""
    known, kept = _known(state), []
    for pulse in pulses:
        if about := known.get(pulse.subject.id) or _as_kept(pulse.subject, verdicts):
            said = (verdicts[texts.words_of_line(line)] for line in pulse.lines)
            lines = tuple(verdict.parts[0] for verdict in said if verdict)
            about = replace(about, every=pulse.subject.every)
            kept.append(replace(pulse, subject=about, lines=lines))
    return kept


def redactor(verdicts: Iterable[tuple[Words, Verdict]]) -> Callable[[str], str]:
    """Return a function that replaces each of these words with its redacted form."""
    pairs = (pair for w, verdict in verdicts for pair in zip(w.parts, verdict.parts, strict=True))
    changed = [(old, new) for old, new in pairs if old != new]
    return lambda text: reduce(lambda done, pair: done.replace(*pair), changed, text)


def _known(state: State) -> dict[str, Subject]:
    return {key: e.subject for key, e in state.entities.items() if e.subject.name != _NAMELESS}


def _as_kept(about: Subject, verdicts: Verdicts) -> Subject | None:
    if (words := texts.words_of(about)) is None:
        return about
    if verdict := verdicts[words]:
        about = texts.renamed(about, redactor([(words, verdict)]))
        return replace(about, sensitivity=verdict.sensitivity)
    # Forgetting "media" must not cost the critical notice about /media/backup.
    is_a_disk = (about.kind, about.writer) == (Kind.FILL, MACHINE)
    return replace(about, name=_NAMELESS) if is_a_disk else None
