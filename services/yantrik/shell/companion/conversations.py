"""Conversations. They live in RAM alone, so there is no transcript for a purge to miss."""

import threading
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from yantrik.contracts.shell import Explanation
from yantrik.shell.companion.turns import Turn
from yantrik.surface.wire import NotFound, Refusal

MAX_CONVERSATIONS = 32
MAX_RUNNING = 8
IDLE_SECONDS = 12 * 3600
_UNFOLLOWED_SECONDS = 600
_YIELD_SECONDS = 10


class NoisePreview(NamedTuple):
    ids: list[str]
    days: int
    examples: list[str]


@dataclass(eq=False)
class Exchange:
    said: str
    answer: str | None = None  # None if the turn failed
    read: set[str] = field(default_factory=set)  # ids of the memories that the model was shown
    written: set[str] = field(default_factory=set)  # ids stored, changed or found to be duplicates
    stored: list[str] = field(default_factory=list)  # ids of the new memories
    quoted: list[str] = field(default_factory=list)  # shown texts that are not memories
    personal: bool = False  # answered with the person's rights, so no model may see it


@dataclass
class Conversation:
    exchanges: list[Exchange] = field(default_factory=list)
    why: Explanation | None = None  # what went into the last exchange
    basis: object = None  # the companion's rights and the incognito state; a change clears it
    shared: bool = False  # whether its last model could see memories
    resumed: bool = False  # opened at a terminal
    mark: str = ""  # the latest tombstone that it was checked against
    machine_notes: str | None = None  # None until read
    noise: NoisePreview | None = None  # the last preview of purge_system_noise
    turn: Turn | None = None
    used_at: float = field(default_factory=time.time)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def remove_from(self, position: int) -> None:
        """Remove an exchange and all later ones, whose answers may repeat what it held."""
        del self.exchanges[position:]
        self.why = self.noise = None

    def clear(self) -> None:
        self.remove_from(0)
        self.machine_notes = None

    def set_basis(self, basis: object) -> None:
        if self.basis != basis:
            self.clear()
            self.basis = basis

    def trim(self, characters: int) -> None:
        """Remove the oldest exchanges until the rest fit. The next one inherits their ids."""
        sizes = [len(e.said) + len(e.answer or "") + 100 for e in self.exchanges]
        while len(sizes) > 1 and sum(sizes) > characters:
            oldest, successor = self.exchanges.pop(0), self.exchanges[0]
            if not oldest.personal:
                successor.read |= oldest.read
            successor.written |= oldest.written
            sizes.pop(0)


class Conversations:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[str, Conversation] = {}
        self._turns: dict[str, Turn] = {}

    def find(self, session: str) -> Conversation:
        with self._lock:
            return self._held.get(session) or Conversation()

    def resume(self, session: str) -> None:
        with self._lock:
            self._held.setdefault(session, Conversation()).resumed = True
            self._make_room()

    def begin(self, session: str, turn: Turn) -> Conversation:
        """Start a turn. Without a session it gets a new conversation, kept only for `why`."""
        earlier = self.find(session).turn if session else None
        if earlier and earlier.abandoned and not earlier.answered.is_set():
            earlier.cancel.set()
            earlier.answered.wait(_YIELD_SECONDS)
        with self._lock:
            if sum(other.ended_at is None for other in self._turns.values()) >= MAX_RUNNING:
                raise Refusal(f"{MAX_RUNNING} turns are running. Wait for one to end.")
            conversation = (self._held.get(session) if session else None) or Conversation()
            if conversation.turn and not conversation.turn.answered.is_set():
                raise Refusal("The companion is still answering in this conversation. Wait for it.")
            conversation.turn, conversation.used_at = turn, time.time()
            self._held.pop(session, None)
            self._held[session], self._turns[turn.id] = conversation, turn
            self._make_room()
            return conversation

    def _make_room(self) -> None:
        if len(self._held) > MAX_CONVERSATIONS:
            del self._held[next(iter(self._held))]

    def track(self, turn: Turn) -> None:
        """Let callers follow a turn that belongs to no conversation."""
        with self._lock:
            self._turns[turn.id] = turn

    def turn(self, turn_id: str) -> Turn:
        with self._lock:
            if turn_id not in self._turns:
                raise NotFound("That turn is over, or the shell has restarted. Say it again.")
            return self._turns[turn_id]

    def release(self, turn: Turn) -> None:
        with self._lock:
            self._turns.pop(turn.id, None)

    def end(self, session: str) -> bool:
        with self._lock:
            conversation = self._held.pop(session, None)
        if conversation and conversation.turn and not conversation.turn.answered.is_set():
            conversation.turn.cancel.set()
        return bool(conversation and conversation.exchanges)

    def sweep(self) -> None:
        with self._lock:
            idle, unfollowed = time.time() - IDLE_SECONDS, time.monotonic() - _UNFOLLOWED_SECONDS
            self._held = {name: c for name, c in self._held.items() if c.used_at > idle}
            self._turns = {
                key: turn
                for key, turn in self._turns.items()
                if turn.ended_at is None or turn.ended_at > unfollowed
            }

    def close(self) -> None:
        with self._lock:
            for turn in self._turns.values():
                turn.cancel.set()
