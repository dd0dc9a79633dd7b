"""The memory's purge jobs: what goes into one, and when its text is due to be scanned again."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from yantrik import redaction
from yantrik.erasure.jobs import Note
from yantrik.erasure.queue import JobQueue
from yantrik.host.files import write_whole
from yantrik.memory.records import Fix, Memory, Proposal, Triple
from yantrik.memory.scrubbing import Record, texts_of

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


class Erasures(JobQueue):
    def __init__(self, owner: Path) -> None:
        super().__init__(owner)
        self._scanned = self.folder / "scanned"
        self._rules = _rules()  # now, since an upgrade replaces the source under a running service

    @property
    def rescan_due(self) -> bool:
        """What came in under the present secret rules has passed them, and needs no second look."""
        return not self._scanned.exists() or self._scanned.read_bytes() != self._rules

    def note_rescan(self) -> None:
        write_whole(self._scanned, self._rules)

    def want_rescan(self) -> None:
        self._scanned.unlink(missing_ok=True)
        self.want_purge()


def _rules() -> bytes:
    """Taken from their source, so that no change to a rule can forget to bump a version."""
    sources = sorted(Path(redaction.__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest().encode()
