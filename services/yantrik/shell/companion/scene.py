"""Everything that one of the person's turns works with."""

from dataclasses import dataclass

from yantrik.shell.companion.conversations import Conversation, Exchange
from yantrik.shell.companion.reach import Reach
from yantrik.shell.companion.turns import Turn
from yantrik.shell.model.client import Model
from yantrik.shell.parts import Parts
from yantrik.surface.wire import Json


@dataclass(frozen=True)
class Scene:
    parts: Parts
    reach: Reach
    model: Model
    budget: int  # characters of context
    conversation: Conversation
    exchange: Exchange
    turn: Turn
    remembers: bool  # memory answers, and incognito is off
    shares: bool  # what is read on this machine may go to the model

    @property
    def earlier(self) -> list[Exchange]:
        held = self.conversation.exchanges
        return [e for e in held if e is not self.exchange and e.answer is not None]

    def wrote(self, outcome: Json) -> Json:
        """Pass on what a write came to, and tie the exchange to what it stored."""
        if outcome["id"]:
            self.exchange.written.add(outcome["id"])
        if outcome["outcome"] == "stored":
            self.exchange.stored.append(outcome["id"])
        return {key: outcome[key] for key in ("outcome", "id", "reason")}
