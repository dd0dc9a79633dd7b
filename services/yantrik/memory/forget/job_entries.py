"""Building a purge job's entry, which lists the removed texts to look for in the files' bytes."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from yantrik.memory.model.records import (
    Activity,
    Decision,
    Fix,
    Memory,
    Passage,
    Proposal,
    Record,
    Triple,
)
from yantrik.memory.model.user_text import matchable_texts, texts_of
from yantrik.purge.jobs import JobEntry

_PLURALS = {Memory: "memories", Fix: "fixes"}
_MOST_PASSAGES = 5000


def of_removal(items: Iterable[Record]) -> JobEntry:
    items = [item for item in items if not isinstance(item, Decision)]  # which has no text
    entry, counts = JobEntry(texts=_of_passages(items)), Counter[str]()
    for item in items:
        entry.ids.append(item.id)
        counts[_PLURALS.get(type(item), f"{type(item).__name__.lower()}s")] += 1
        if isinstance(item, Triple):
            entry.texts += [item.subject, item.object]
        elif type(item) is Memory:
            entry.texts += filter(None, (item.text, item.ref, item.metadata))
        elif isinstance(item, Proposal) and item.text:
            entry.texts.append(item.text)
        elif isinstance(item, Fix):
            entry.texts += filter(
                None, (item.error, item.attempt, item.command, item.committed, item.patch)
            )
    entry.counts = dict(counts)
    return entry


def _of_passages(items: Sequence[Record]) -> list[str]:
    """Return the passages' texts; of very many, an even sample. One rewrite removes them all."""
    texts = [item.text for item in items if isinstance(item, Passage)]
    return texts[:: len(texts) // _MOST_PASSAGES + 1]


def of_redaction(pairs: Iterable[tuple[Record, Record]]) -> JobEntry:
    """Return a note of the texts that changed. Each pair is a record before and after redaction."""
    entry = JobEntry()
    for old, new in pairs:
        entry.absorb(JobEntry({"redacted": 1}, texts=sorted({*texts_of(old)} - {*texts_of(new)})))
    return entry


def of_activity(events: Sequence[Activity]) -> JobEntry:
    texts = (text for event in events for text in (*matchable_texts(event), event.diff) if text)
    return JobEntry({"activity": len(events)} if events else {}, texts=json_spellings(texts))


def json_spellings(texts: Iterable[str]) -> list[str]:
    """Return each text plain and JSON-escaped, as the activity log and the spools store it."""
    escaped = ((t, json.dumps(t)[1:-1], json.dumps(t, ensure_ascii=False)[1:-1]) for t in texts)
    return sorted({spelling for spellings in escaped for spelling in spellings})
