"""Obeying the memory: incognito, what was forgotten, the vault's values, and classes.

The brain asks before it shows or keeps anything, so it cannot miss a forget by being down. It asks
with no lock held, then takes the lock and checks that the answer still holds.

For example, the memory passes a new reminder, and the vault then stores a word of it as a secret.
If the reminder is in the state by then, `redact` finds it. If not, `current` sees that `redact` has
run, and asks the memory again.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from yantrik.brain.core import texts
from yantrik.brain.core.records import MACHINE, UNCLASSED, State
from yantrik.brain.core.texts import Words
from yantrik.brain.core.verdicts import Verdict, Verdicts, redactor
from yantrik.brain.keeper import Keeper
from yantrik.brain.storage import Screening
from yantrik.errors import YantrikError
from yantrik.host.auditlog import Audit
from yantrik.host.batches import batched
from yantrik.host.paths import Paths
from yantrik.purge.jobs import JobEntry
from yantrik.purge.queue import JobQueue
from yantrik.surface.client import Client
from yantrik.surface.wire import Json

TEXTS_A_CALL = 50  # within a request's 1 MiB

_TIMEOUT_SECONDS = 3
_LONG_SECONDS = 30  # for a memory that has just answered, and has real work to do
_CLASSED_A_CALL = 10
_CLASS_RULES = 2  # raise it when the classifier finds more, and stored texts are classed again

NewWords = Callable[[State], Iterable[Words]]


class Heard(NamedTuple):
    verdicts: Verdicts
    quotes: dict[str, Json]  # the memory's words for the ids in the state; never saved


class Privacy:
    """`forget` and `apply_class_rules` need the keeper's lock. Never ask the memory under it."""

    def __init__(self, paths: Paths, keeper: Keeper, jobs: JobQueue, audit: Audit) -> None:
        self._socket, self._keeper, self._jobs = paths.socket("memory"), keeper, jobs
        self._audit = audit
        self._asked_at = 0.0  # when the question behind `incognito` was sent
        self._redactions = 0
        self.apply_class_rules()

    @property
    def incognito(self) -> bool:
        """As last heard, if the memory is away."""
        return self._keeper.screening.incognito

    @property
    def incognito_at(self) -> float:
        return self._keeper.screening.incognito_at

    def ask(self, action: str, /, timeout: float = _TIMEOUT_SECONDS, **args: Any) -> Json:
        with Client(self._socket, timeout=timeout) as memory:
            return memory.act(action, **args)

    @contextmanager
    def current(self, new_words: NewWords = lambda state: ()) -> Iterator[Heard]:
        """Catch up with the memory, screen the words to be kept, and hold the lock for the block.

        If the memory is away, the new words are kept unscreened, and hidden from minds.
        """
        keeper = self._keeper
        while self._try_catching_up():
            version, asked = self._version, keeper.state
            try:
                verdicts = self._screen(new_words(asked), _TIMEOUT_SECONDS, classify=True)
            except YantrikError:
                break
            quotes = self.quotes(asked)
            with keeper.turn():
                if (
                    version == self._version
                    and not keeper.screening.owed
                    and verdicts.keys() >= set(new_words(keeper.state))
                    and texts.quoted(asked) >= texts.quoted(keeper.state)
                ):
                    yield Heard(verdicts, quotes)
                    return
        with keeper.turn():
            if unscreened := {words: _unscreened(words) for words in new_words(keeper.state)}:
                keeper.note(replace(keeper.screening, owed=True))
            yield Heard(unscreened, {})

    def catch_up(self, timeout: float = _TIMEOUT_SECONDS) -> None:
        """Learn whether incognito is on, and forget what the memory has. Raise if it is away."""
        keeper = self._keeper
        while True:
            mark, asked_at = keeper.screening.mark, time.monotonic()
            heard = self.ask("screen", timeout)
            with keeper.lock:
                if asked_at > self._asked_at:  # answers can overtake each other
                    self._asked_at = asked_at
                    keeper.note(_with_incognito(keeper.screening, heard))
                if keeper.screening.mark == heard["mark"] and not keeper.screening.owed:
                    return
            if self._screen_all(mark, heard["mark"]):
                return

    def quotes(self, state: State) -> dict[str, Json]:
        """Fetch the words for the state's ids, and forget what rested on an id that is gone."""
        if not (ids := texts.quoted(state)):
            return {}
        try:
            heard = self.ask("quote", ids=sorted(ids), dated=texts.dated(state))
        except YantrikError:
            return {}
        if (gone := ids.difference(heard["quotes"])) and not heard["incognito"]:
            self._keeper.change(lambda state, now: texts.without_quoted(state, gone))
        return dict(heard["quotes"])

    def about(self, topic: str) -> Counter[str]:
        """Count the reminders, notices and entities that forgetting a topic would take."""
        self._try_catching_up()
        state = self._keeper.state
        verdicts = self._screen(texts.all_words(state), _LONG_SECONDS, topic=topic)
        return _losses(state, texts.without_words(state, {w for w, v in verdicts.items() if not v}))

    def redact(self, redact: Callable[[str], str]) -> int:
        """Apply `redact` to every text in the state, and return how many it changed."""
        with self._keeper.lock:
            self._redactions += 1
            held = {part for words in texts.all_words(self._keeper.state) for part in words.parts}
            if changed := sorted(text for text in held if redact(text) != text):
                self._jobs.add(JobEntry({"redacted": len(changed)}, texts=changed))
                self._keeper.commit(lambda state, now: texts.reworded(state, redact))
            return len(changed)

    def forget(self, gone: set[Words]) -> None:
        """Take these words out of the state, and queue a search for their bytes."""
        before = self._keeper.state
        if not (gone := gone.intersection(texts.all_words(before))):
            return
        after = texts.without_words(before, gone)
        parts = sorted({part for words in gone for part in words.parts})
        # On a full disk they must still leave every read. The memory's own job brings the purger.
        with suppress(YantrikError):
            self._jobs.add(JobEntry(dict(_losses(before, after)), texts=parts))
        for urge_id in before.urges.keys() - after.urges.keys():
            self._audit.record("service", "forget", urge_id, "urge forgotten")
        self._keeper.change(lambda state, now: after)

    def apply_class_rules(self) -> None:
        """If older rules classed the texts, hide them from minds until they are classed again."""
        if self._keeper.screening.classes < _CLASS_RULES:
            self._keeper.change(lambda state, now: texts.to_class_again(state))
            self._keeper.note(replace(self._keeper.screening, classes=_CLASS_RULES))

    @property
    def _version(self) -> tuple[str, int]:
        """Changes when a forget or a new secret may have outdated an earlier verdict."""
        return self._keeper.screening.mark, self._redactions

    def _try_catching_up(self) -> bool:
        try:
            self.catch_up()
        except YantrikError:  # urges do not wait for the memory, whose own status tells of this
            return False
        with suppress(YantrikError):
            self._class_some()
        return True

    def _screen_all(self, mark: str, new_mark: str) -> bool:
        """Screen every word in the state. Return False if another thread moved the mark first."""
        keeper, verdicts = self._keeper, Verdicts()
        while True:
            with keeper.lock:
                if keeper.screening.mark != mark:
                    return False
                if not (unscreened := set(texts.all_words(keeper.state)) - verdicts.keys()):
                    self.forget({words for words, verdict in verdicts.items() if not verdict})
                    self.redact(redactor((words, v) for words, v in verdicts.items() if v))
                    keeper.note(replace(keeper.screening, mark=new_mark, owed=False))
                    return True
            verdicts |= self._screen(unscreened, _LONG_SECONDS)

    def _class_some(self) -> None:
        """Class only a few texts, since the memory must embed them. The rest stay hidden."""
        if some := texts.unclassed(self._keeper.state)[:_CLASSED_A_CALL]:
            verdicts = self._screen(some, _LONG_SECONDS, classify=True)
            classes = {words: found.sensitivity for words, found in verdicts.items() if found}
            self._keeper.change(lambda state, now: texts.classed(state, classes))

    def _screen(
        self, given: Iterable[Words], timeout: float, *, classify: bool = False, **more: str
    ) -> Verdicts:
        verdicts, unique = Verdicts(), set(given)
        for by_machine in (True, False):  # what the machine says is ordinary
            some = [words for words in unique if (words.writer == MACHINE) == by_machine]
            args = {"after": self._keeper.screening.mark, "classify": classify and not by_machine}
            for batch in batched(some, TEXTS_A_CALL):
                sent = [words._asdict() for words in batch]
                heard = self.ask("screen", timeout, texts=sent, **args, **more)["texts"]
                verdicts |= zip(batch, map(_verdict, heard), strict=True)
        return verdicts


def _with_incognito(before: Screening, heard: Json) -> Screening:
    """A memory that has restarted no longer knows when incognito was switched."""
    now, switched = time.time(), heard["incognito"] != before.incognito
    at = heard["incognito_at"] or (now if switched else before.incognito_at)
    # Not later than now, or setting the clock back would hide the journal until then.
    return replace(before, incognito=heard["incognito"], incognito_at=min(at, now))


def _verdict(heard: Json | None) -> Verdict | None:
    return Verdict(tuple(heard["parts"]), heard["class"] or "ordinary") if heard else None


def _unscreened(words: Words) -> Verdict | None:
    return Verdict(words.parts, "ordinary" if words.writer == MACHINE else UNCLASSED)


def _losses(before: State, after: State) -> Counter[str]:
    lost = (urge for key, urge in before.urges.items() if key not in after.urges)
    counts = Counter("reminders" if urge.is_reminder else "notices" for urge in lost)
    return counts + Counter(entities=len(before.entities) - len(after.entities))
