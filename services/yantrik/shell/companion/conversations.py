"""The conversations in progress, and their turns. transcript.py has what was said before."""

import secrets
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from yantrik.contracts.shell import Explanation
from yantrik.shell.companion.exchanges import Exchange, Keeping
from yantrik.shell.companion.turns import Turn
from yantrik.surface.wire import NotFound, Refusal

MAX_CONVERSATIONS = 32
MAX_RUNNING = 8
IDLE_SECONDS = 12 * 3600
_UNFOLLOWED_SECONDS = 600
_YIELD_SECONDS = 10
_MAX_HELD_CHARACTERS = 300_000
_MAX_HELD = 200


class NoisePreview(NamedTuple):
    ids: list[str]
    days: int
    examples: list[str]


class OpenQuestion(NamedTuple):
    """A request for a reminder that awaits the person's answer."""

    words: tuple[str, ...]  # the request, and the answers so far
    asked_at: float


class Offer(NamedTuple):
    """A change to a reminder that awaits the person's yes."""

    action: str
    reminder: str
    arguments: dict[str, str]
    made_at: float


@dataclass
class Conversation:
    name: str
    held: list[Exchange] = field(default_factory=list)  # the last one, and those not stored
    why: Explanation | None = None  # what went into the last exchange
    sent: dict[str, float] = field(default_factory=dict)  # the model's last history: id and time
    resumed: bool = False  # opened at a terminal
    mark: str = ""  # the latest tombstone that it was checked against
    machine_notes: str | None = None  # None until read
    noise: NoisePreview | None = None  # the last preview of purge_system_noise
    question: OpenQuestion | None = None
    offer: Offer | None = None
    reminder: str | None = None  # the id of the one that was last set or changed
    turn: Turn | None = None
    latest: Exchange | None = None  # that turn's, once it has one
    used_at: float = field(default_factory=time.time)
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def is_answering(self) -> bool:
        return bool(self.turn and not self.turn.answered.is_set())

    def add(self, exchange: Exchange) -> None:
        held = [one for one in self.held if one.keeping is not Keeping.KEPT][-_MAX_HELD:]
        while sum(len(one.said) + len(one.answer) for one in held) > _MAX_HELD_CHARACTERS:
            del held[0]
        self.held, self.latest, self.why = [*held, exchange], exchange, None

    def drop(self, exchanges: Collection[Exchange]) -> None:
        if self.turn and self.is_answering and self.latest in exchanges:
            self.turn.cancel.set()
        if exchanges:
            self.held = [one for one in self.held if one not in exchanges]
            self.latest = None if self.latest in exchanges else self.latest
            self.why = self.noise = self.question = None

    def waiting(self) -> list[Exchange]:
        """Return the ended exchanges that the memory should get."""
        with self.lock:
            running = self.latest if self.turn and self.turn.ended_at is None else None
            return [e for e in self.held if e.keeping is Keeping.WAITING and e is not running]


class Conversations:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[str, Conversation] = {}
        self._turns: dict[str, Turn] = {}

    def find(self, session: str) -> Conversation:
        with self._lock:
            return self._held.get(session) or Conversation(session)

    def resume(self, session: str) -> Conversation:
        with self._lock:
            conversation = self._held.setdefault(session, Conversation(session))
            conversation.resumed, conversation.used_at = True, time.time()
            self._make_room()
            return conversation

    def all(self) -> list[Conversation]:
        with self._lock:
            return list(self._held.values())

    def begin(self, session: str, turn: Turn) -> Conversation:
        """Start a turn. Without a session it gets a new conversation."""
        earlier = self.find(session).turn if session else None
        if earlier and earlier.abandoned and not earlier.answered.is_set():
            earlier.cancel.set()
            earlier.answered.wait(_YIELD_SECONDS)
        with self._lock:
            if sum(other.ended_at is None for other in self._turns.values()) >= MAX_RUNNING:
                raise Refusal(f"{MAX_RUNNING} turns are running. Wait for one to end.")
            conversation = (
                self._held.get(session, Conversation(session)) if session else self._new()
            )
            if conversation.is_answering:
                raise Refusal("The companion is still answering in this conversation. Wait for it.")
            conversation.turn, conversation.latest, conversation.used_at = turn, None, time.time()
            self._held.pop(session, None)
            self._held[session], self._turns[turn.id] = conversation, turn
            self._make_room()
            return conversation

    def _new(self) -> Conversation:
        """Single messages share no history, but the second can answer "When?" for the first."""
        last = self._held.get("", Conversation(""))
        return Conversation(
            f"chat-{secrets.token_hex(4)}", question=last.question, offer=last.offer
        )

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
                raise NotFound("That turn is over, or the shell has restarted.")
            return self._turns[turn_id]

    def release(self, turn: Turn) -> None:
        with self._lock:
            self._turns.pop(turn.id, None)

    def end(self, session: str) -> Conversation | None:
        with self._lock:
            conversation = self._held.pop(session, None)
        if conversation and conversation.turn and conversation.is_answering:
            conversation.turn.cancel.set()
            conversation.turn.answered.wait(_YIELD_SECONDS)
        return conversation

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
