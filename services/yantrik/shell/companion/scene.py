"""Everything that one of the person's turns works with."""

from dataclasses import dataclass
from typing import Any

from yantrik.llm.client import Model
from yantrik.policy.rights import RECALL_ORDINARY
from yantrik.shell.companion.conversations import Conversation, Exchange
from yantrik.shell.companion.reach import Reach
from yantrik.shell.companion.turns import Turn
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
        held = (
            e for e in self.conversation.exchanges if not (e.personal and self.model.configured)
        )
        return [e for e in held if e is not self.exchange and e.answer is not None]

    def read_own(self, service: str, action: str, /, **args: Any) -> Json:
        """Read for an answer that only the person sees, so that it can be of any class.

        If the person has narrowed the companion's grants, those still hold.
        """
        caller = self.reach.caller
        if (
            self.model.configured
            or not caller.may(RECALL_ORDINARY)
            or caller.namespaces is not None
        ):
            return self.reach.as_companion(service, action, **args)
        self.exchange.personal = True
        return self.reach.as_person(service, action, **args)

    def wrote(self, outcome: Json) -> Json:
        """Pass on what a write came to, and tie the exchange to what it stored."""
        if outcome["id"]:
            self.exchange.written.add(outcome["id"])
        if outcome["outcome"] == "stored":
            self.exchange.stored.append(outcome["id"])
        return {key: outcome[key] for key in ("outcome", "id", "reason")}
