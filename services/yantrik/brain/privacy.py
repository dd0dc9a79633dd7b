"""Obeying the memory: incognito, what was forgotten, the vault's values, and classes.

The brain asks before it shows or keeps anything, so it cannot miss a forgetting by being down.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

from yantrik.brain.core import texts as wiping
from yantrik.brain.core.records import MACHINE, UNCLASSED, Kind, Pulse, State, Subject
from yantrik.brain.core.texts import Words
from yantrik.brain.keeper import Keeper
from yantrik.brain.storage import Screening
from yantrik.errors import YantrikError
from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.purge.jobs import Note
from yantrik.purge.queue import JobQueue
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

_PATIENCE_SECONDS = 3
_LONG_SECONDS = 30  # for a memory that has just answered, and has real work to do
_TEXTS_A_CALL = 50  # within a request's 1 MiB
_CLASSED_A_CALL = 10
_NAMELESS = "A file system"
_CLASS_RULES = 1  # raise it when the classifier finds more, and stored texts are classed again


class Verdict(NamedTuple):
    parts: tuple[str, ...]  # with the vault's values taken out
    sensitivity: str


class Privacy:
    def __init__(self, paths: Paths, keeper: Keeper, jobs: JobQueue, audit: Audit) -> None:
        self.lock = threading.RLock()  # taken before the keeper's
        self._socket, self._keeper, self._jobs = paths.socket("memory"), keeper, jobs
        self._audit = audit
        self._reached, self._missed_at = False, 0.0

    @property
    def incognito(self) -> bool:
        """As last heard, if the memory is away."""
        return self._keeper.screening.incognito

    @property
    def incognito_at(self) -> float:
        return self._keeper.screening.incognito_at

    def ask(self, action: str, /, patience: float = _PATIENCE_SECONDS, **args: Any) -> Json:
        with Client(self._socket, timeout=patience) as memory:
            return memory.act(action, **args)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Caught up, if the memory answers. Within it, nothing is forgotten under the caller."""
        asked_at = time.monotonic()
        with self.lock:
            self._reached = False
            if self._keeper.screening.classes < _CLASS_RULES:
                self._keeper.change(lambda state, now: wiping.to_class_again(state))
                self._keeper.note(replace(self._keeper.screening, classes=_CLASS_RULES))
            if self._missed_at < asked_at:  # or it has just waited through another's try
                try:
                    self.catch_up()
                except YantrikError:  # urges do not wait for the memory, whose status tells of it
                    self._missed_at = time.monotonic()
            yield

    def catch_up(self, patience: float = _PATIENCE_SECONDS) -> None:
        with self.lock:
            heard, keeper = self.ask("screen", patience), self._keeper
            keeper.note(_with_incognito(keeper.screening, heard))
            if keeper.screening.owed or keeper.screening.mark != heard["mark"]:
                self._screen_again()
                keeper.note(replace(keeper.screening, mark=heard["mark"], owed=False))
            self._reached = True
            self._class_some()

    def admit(self, texts: Iterable[Words]) -> dict[Words, Verdict | None]:
        """Within `current`. None for what may not be kept."""
        if not (new := list(dict.fromkeys(texts))):
            return {}
        if self._reached:
            with suppress(YantrikError):
                return self._verdicts(new, _PATIENCE_SECONDS, classify=True)
        self._keeper.owe_screening()
        return {w: Verdict(w.parts, "ordinary" if w.writer == MACHINE else UNCLASSED) for w in new}

    def admit_pulses(self, pulses: list[Pulse]) -> list[Pulse]:
        """Within `current`. Less those about what was forgotten, and less forgotten lines."""
        held = (entity.subject for entity in self._keeper.state.entities.values())
        known = {about.id: about for about in held if about.name != _NAMELESS}
        names = (wiping.words_of(p.subject) for p in pulses if p.subject.id not in known)
        lines = (wiping.words_of_line(line) for pulse in pulses for line in pulse.lines)
        verdicts, kept = self.admit([*filter(None, names), *lines]), []
        for pulse in pulses:
            given = pulse.subject
            if about := known.get(given.id) or _as_kept(given, verdicts):
                said = filter(None, (verdicts[wiping.words_of_line(line)] for line in pulse.lines))
                about, clean = replace(about, every=given.every), tuple(v.parts[0] for v in said)
                kept.append(replace(pulse, subject=about, lines=clean))
        return kept

    def quotes(self) -> dict[str, Json]:
        """Within `current`. The words for the ids that the state holds, which are never saved."""
        if not (self._reached and (ids := wiping.quoted(self._keeper.state))):
            return {}
        try:
            heard = self.ask("quote", ids=sorted(ids))
        except YantrikError:
            return {}
        if (gone := ids.difference(heard["quotes"])) and not heard["incognito"]:
            self._keeper.change(lambda state, now: wiping.unquoted(state, gone))
        return dict(heard["quotes"])

    def about(self, topic: str) -> Counter[str]:
        """What forgetting a topic would take by its words."""
        state = self._keeper.state
        verdicts = self._verdicts(list({*wiping.all_words(state)}), _LONG_SECONDS, topic=topic)
        return _losses(state, wiping.wiped(state, {w for w, v in verdicts.items() if not v}))

    def redact(self, conceal: Callable[[str], str]) -> int:
        """Returns how many texts it changed."""
        with self.lock:
            texts = {part for words in wiping.all_words(self._keeper.state) for part in words.parts}
            if changed := sorted(text for text in texts if conceal(text) != text):
                self._jobs.add(Note({"redacted": len(changed)}, texts=changed))
                self._keeper.commit(lambda state, now: wiping.reworded(state, conceal))
            return len(changed)

    def forget(self, gone: set[Words]) -> None:
        """Drop these words, and queue a search for their bytes. Hold the lock."""
        if gone:
            self._keeper.change(lambda state, now: self._wipe(state, gone))

    def _screen_again(self) -> None:
        verdicts = self._verdicts(list({*wiping.all_words(self._keeper.state)}), _LONG_SECONDS)
        kept = {words: verdict for words, verdict in verdicts.items() if verdict}
        self.forget(verdicts.keys() - kept.keys())
        pairs = [pair for w, v in kept.items() for pair in zip(w.parts, v.parts, strict=True)]
        self.redact(_swapping(pairs))

    def _class_some(self) -> None:
        """A few at each call, since the memory must embed them. The rest stay hidden from minds."""
        if texts := wiping.unclassed(self._keeper.state)[:_CLASSED_A_CALL]:
            verdicts = self._verdicts(texts, _LONG_SECONDS, classify=True)
            classes = {words: found.sensitivity for words, found in verdicts.items() if found}
            self._keeper.change(lambda state, now: wiping.classed(state, classes))

    def _wipe(self, state: State, gone: set[Words]) -> State:
        after = wiping.wiped(state, gone)
        texts = sorted({part for words in gone for part in words.parts})
        # On a full disk it must still leave every read. The memory's own job brings the purger.
        with suppress(YantrikError):
            self._jobs.add(Note(dict(_losses(state, after)), texts=texts))
        for urge_id in state.urges.keys() - after.urges.keys():
            self._audit.record("service", "forget", urge_id, "urge forgotten")
        return after

    def _verdicts(
        self, texts: list[Words], patience: float, *, classify: bool = False, **more: str
    ) -> dict[Words, Verdict | None]:
        verdicts: dict[Words, Verdict | None] = {}
        for by_machine in (True, False):  # what the machine says is ordinary
            some = [words for words in texts if (words.writer == MACHINE) == by_machine]
            args = {"after": self._keeper.screening.mark, "classify": classify and not by_machine}
            for start in range(0, len(some), _TEXTS_A_CALL):
                batch = some[start : start + _TEXTS_A_CALL]
                sent = [words._asdict() for words in batch]
                heard = self.ask("screen", patience, texts=sent, **args, **more)["texts"]
                verdicts |= zip(batch, map(_verdict, heard), strict=True)
        return verdicts


def _with_incognito(before: Screening, heard: Json) -> Screening:
    """A memory that has restarted no longer knows when it was switched."""
    now, switched = time.time(), heard["incognito"] != before.incognito
    at = heard["incognito_at"] or (now if switched else before.incognito_at)
    # Not later than now, or setting the clock back would hide the journal until then.
    return replace(before, incognito=heard["incognito"], incognito_at=min(at, now))


def _as_kept(about: Subject, verdicts: dict[Words, Verdict | None]) -> Subject | None:
    if (words := wiping.words_of(about)) is None:
        return about
    if verdict := verdicts[words]:
        about = wiping.renamed(about, _swapping(zip(words.parts, verdict.parts, strict=True)))
        return replace(about, sensitivity=verdict.sensitivity)
    # Forgetting "media" must not cost the critical notice about /media/backup.
    is_a_disk = (about.kind, about.writer) == (Kind.FILL, MACHINE)
    return replace(about, name=_NAMELESS) if is_a_disk else None


def _verdict(heard: Json | None) -> Verdict | None:
    return Verdict(tuple(heard["parts"]), heard["class"] or "ordinary") if heard else None


def _swapping(pairs: Iterable[tuple[str, str]]) -> Callable[[str], str]:
    changed = [(old, new) for old, new in pairs if old != new]
    return lambda text: reduce(lambda done, pair: done.replace(*pair), changed, text)


def _losses(before: State, after: State) -> Counter[str]:
    lost = (urge for key, urge in before.urges.items() if key not in after.urges)
    counts = Counter("reminders" if urge.is_reminder else "notices" for urge in lost)
    return counts + Counter(entities=len(before.entities) - len(after.entities))
