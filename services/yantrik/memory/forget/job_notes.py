"""The memory's purge jobs: what goes into one."""

from collections import Counter
from collections.abc import Iterable

from yantrik.memory.model.fields import Record, texts_of
from yantrik.memory.model.records import Fix, Memory, Proposal, Triple
from yantrik.purge.jobs import Note

_PLURALS = {Memory: "memories", Fix: "fixes"}


def note_of_removal(items: Iterable[Record]) -> Note:
    note, counts = Note(), Counter[str]()
    for item in items:
        note.ids.append(item.id)
        counts[_PLURALS.get(type(item), f"{type(item).__name__.lower()}s")] += 1
        if isinstance(item, Triple):
            note.texts += [item.subject, item.object]
        elif isinstance(item, Memory):
            note.texts += filter(None, (item.text, item.ref, item.metadata))
        elif isinstance(item, Proposal) and item.text:
            note.texts.append(item.text)
        elif isinstance(item, Fix):
            note.texts += filter(None, (item.error, item.attempt, item.command, item.committed))
    note.counts = dict(counts)
    return note


def note_of_redaction(pairs: Iterable[tuple[Record, Record]]) -> Note:
    """The old texts are searched for. What the new ones still hold is no hit."""
    note = Note()
    for old, new in pairs:
        note.absorb(Note({"redacted": 1}, texts=sorted({*texts_of(old)} - {*texts_of(new)})))
    return note
