"""Taking what is forgotten or secret out of the record of activity."""

import json
from collections.abc import Callable, Iterable, Sequence

from yantrik.memory.access.audit import Event
from yantrik.memory.core import Call, Core
from yantrik.memory.model.fields import sayings, texts_of
from yantrik.memory.model.records import Activity
from yantrik.memory.storage.activity_log import entry_of
from yantrik.purge.jobs import Note
from yantrik.purge.needles import Needles


def remove(call: Call, events: Sequence[Activity]) -> None:
    """Needs the writing lock."""
    if events:
        with call.core.erasures.adding(note_of(events)):
            call.core.activity.change(gone=events)
        call.record(*audited(events))


def note_of(events: Sequence[Activity]) -> Note:
    texts = (text for event in events for text in sayings(event))
    return Note({"activity": len(events)} if events else {}, texts=_spellings(texts))


def audited(events: Sequence[Activity]) -> list[Event]:
    return [(None, f"{len(events)} of the activity forgotten")] if events else []


def redact(call: Call, change: Callable[[Activity], Activity], secrets: Sequence[str] = ()) -> int:
    """Returns how many it changed. The slow first look holds no lock."""
    log = call.core.activity
    suspects = [event.id for event in log.stored() if change(event) is not event]
    with call.core.library.writing:
        pairs = [(old, change(old)) for old in map(log.get, suspects) if old]
        if pairs:
            texts = (text for old, new in pairs for text in {*texts_of(old)} - {*texts_of(new)})
            note = Note({"redacted": len(pairs)}, texts=_spellings(texts), secrets=list(secrets))
            call.core.erasures.add(note)
            log.change(new=[new for _, new in pairs])
    return len(pairs)


def still_held(core: Core, needles: Needles) -> set[str]:
    spelled = ((json.dumps(entry_of(e)), *texts_of(e)) for e in core.activity.stored())
    return needles.in_text("\0".join(text for texts in spelled for text in texts))


def _spellings(texts: Iterable[str]) -> list[str]:
    """As they are, and as the file and a spool have them."""
    return sorted({s for t in texts for s in (t, json.dumps(t)[1:-1], _unescaped_json(t))})


def _unescaped_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
