"""Finding what is forgotten or secret among activity and fixes, and taking it out of the record."""

import json
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from yantrik.erasure.jobs import Note
from yantrik.erasure.needles import Needles
from yantrik.memory.activity import commands, steps
from yantrik.memory.activity.log import entry_of
from yantrik.memory.core import Call, Core
from yantrik.memory.language import wording
from yantrik.memory.language.terms import fold, terms
from yantrik.memory.records import Activity, Fix
from yantrik.memory.scrubbing import sayings, texts_of
from yantrik.memory.tombstones import Marks

Trace = TypeVar("Trace", Activity, Fix)


def cues_of(texts: Iterable[str], topic: str) -> Needles:
    """What any repetition of these must contain. It spares most records the slow comparison."""
    parts = (part for text in texts for part in (text, *wording.sentences(text)))
    # A stem may end otherwise than its word.
    stems = sorted((term[: max(len(term) - 2, 3)] for term, _ in terms(topic)), key=len)
    return Needles([*(max(wording.words(part), key=len) for part in parts), *stems[-1:]])


def covered(items: Iterable[Trace], marks: Marks, cues: Needles) -> list[Trace]:
    def is_cued(item: Trace) -> bool:
        text = unicodedata.normalize("NFKC", "\n".join(sayings(item)))
        return bool(cues.in_text(fold(text)))

    return [item for item in items if is_cued(item) and marks.covering_record(item)]


def cut_from(fixes: Iterable[Fix], events: Sequence[Activity]) -> list[Fix]:
    """Those with a long step of these commands, cut where it no longer repeats a whole text."""
    long = (event.text for event in events if len(event.text) > steps.MAX_CHARACTERS)
    readings = (commands.read(line) for line in long)
    whole = {step for reading in readings for step in (reading.main, *reading.changes)}
    cut = set(map(steps.short, whole)) - whole
    return [fix for fix in fixes if cut and cut & {fix.command, *fix.attempt.split("\n")}]


def remove(call: Call, events: Sequence[Activity]) -> None:
    """Needs the writing lock."""
    if events:
        texts = (text for event in events for text in sayings(event))
        call.core.erasures.add(Note({"activity": len(events)}, texts=_spellings(texts)))
        call.core.activity.change(gone=events)
        call.record((None, f"{len(events)} of the activity forgotten"))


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
