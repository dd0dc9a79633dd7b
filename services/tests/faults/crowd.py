"""Clients that keep a ledger of what the service acknowledged, and the check of it afterwards."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

from tests.faults.effort import SEED
from yantrik.errors import Exit
from yantrik.surface.client import RemoteError, Unavailable
from yantrik.surface.wire import ARBITER_AWAY


def everything(memory):
    found = []
    while page := memory.list_memories(limit=1000, offset=len(found))["memories"]:
        found += page
    return found


class Writer:
    """Remembers, corrects and forgets its own parcels. A call with no answer may have happened."""

    def __init__(self, memory, number):
        self._memory, self._chance = memory, random.Random(f"{SEED}-{number}")
        self._labels = (f"zq{number}x{n}z" for n in count())
        self.kept, self.replaced, self.forgotten = {}, set(), set()
        self.calls = Counter()

    def step(self, most=None):
        roll, full = self._chance.random(), most is not None and len(self.kept) >= most
        try:
            if not self.kept or (roll < 0.7 and not full):
                self._remember()
            elif roll < 0.1 or roll > 0.9:
                self._correct(*self._take_one())
            else:
                self._forget(*self._take_one())
        except Unavailable:
            return False
        except RemoteError as error:
            if ARBITER_AWAY not in str(error) and error.exit_code != Exit.UNAVAILABLE:
                raise
            return False
        return True

    def _take_one(self):
        """From now on it may or may not be there, until the service answers."""
        memory_id = self._chance.choice(list(self.kept))
        return memory_id, self.kept.pop(memory_id)

    def _text(self):
        return f"Parcel {next(self._labels)} reached the depot by the harbour road"

    def _remember(self):
        text = self._text()
        self.kept[self._memory.store(text)] = text
        self.calls["remember"] += 1

    def _correct(self, memory_id, old):
        text = self._text()
        self.kept[self._memory.correct(id=memory_id, text=text)["id"]] = text
        self.replaced.add(old)
        self.calls["correct"] += 1

    def _forget(self, memory_id, text):
        self._memory.forget_memory(id=memory_id)
        self.forgotten.add(text)
        self.calls["forget"] += 1


class Crowd:
    """Half of them are minds, whose every call also needs the arbiter."""

    def __init__(self, machine, size=8):
        grants = ("recall_ordinary", "recall_health", "recall_finance", "remember", "forget")
        seats = (machine.mind(f"m{n}", *grants) if n % 2 else machine.memory for n in range(size))
        self.writers = [Writer(seat, number) for number, seat in enumerate(seats)]
        self._machine = machine

    @property
    def calls(self):
        return sum((writer.calls.copy() for writer in self.writers), Counter())

    @contextmanager
    def writing(self, *, pause=0.0, most=None):
        stop = threading.Event()

        def work(writer):
            while not stop.wait(pause if writer.step(most) else 0.1):
                pass

        with ThreadPoolExecutor(len(self.writers)) as pool:
            running = [pool.submit(work, writer) for writer in self.writers]
            try:
                yield
            finally:
                stop.set()
                for one in running:
                    one.result()

    def check(self):
        """Every acknowledged write is there once, and nothing corrected or forgotten is."""
        found = {memory["id"]: memory["text"] for memory in everything(self._machine.memory)}
        texts = set(found.values())
        assert len(texts) == len(found) == self._machine.memory.memory_stats()["active"]
        for writer in self.writers:
            assert writer.kept.items() - found.items() == set()
            assert texts & (writer.replaced | writer.forgotten) == set()

    def check_bytes(self):
        """After a purge."""
        files = (path for path in self._machine.home.rglob("*") if path.is_file())
        words = {word for path in files for word in path.read_bytes().split(b" ")}

        def on_disk(texts):
            return {text for text in texts if text.split()[1].encode() in words}

        for writer in self.writers:
            assert on_disk(writer.kept.values()) == set(writer.kept.values())
            assert on_disk(writer.forgotten) == set()
