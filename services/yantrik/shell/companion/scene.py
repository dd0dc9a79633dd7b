"""Everything that one of the person's turns works with."""

from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict

from yantrik.llm.client import Model
from yantrik.policy.rights import RECALL_ORDINARY
from yantrik.shell.companion.conversations import Conversation, Exchange
from yantrik.shell.companion.services import Services
from yantrik.shell.companion.turns import Turn
from yantrik.shell.parts import Parts
from yantrik.surface.wire import Json


class Written(TypedDict):
    outcome: str
    id: str | None
    reason: str | None


@dataclass(frozen=True)
class Scene:
    parts: Parts
    services: Services
    model: Model
    budget: int  # characters of context
    conversation: Conversation
    exchange: Exchange
    turn: Turn
    remembers: bool  # memory answers, and incognito is off
    shares: bool  # what is read on this machine may go to the model

    @property
    def earlier(self) -> list[Exchange]:
        """The answered exchanges before this one. A model does not get the personal ones."""
        answered = (e for e in self.conversation.exchanges if e.answer and e is not self.exchange)
        return [e for e in answered if not (e.personal and self.model.configured)]

    def read_own(self, service: str, action: str, /, **args: Any) -> Json:
        """Read for an answer that no model sees, and so with the person's rights.

        If the person has narrowed the companion's grants, those limits still apply.
        """
        caller = self.services.caller
        narrowed = not caller.may(RECALL_ORDINARY) or caller.namespaces is not None
        if self.model.configured or narrowed:
            return self.services.as_companion(service, action, **args)
        self.exchange.personal = True
        return self.services.as_person(service, action, **args)

    def wrote(self, outcome: Json) -> Written:
        """Record a write's id in the exchange, so that forgetting the memory removes both."""
        if outcome["id"]:
            self.exchange.written.add(outcome["id"])
        if outcome["outcome"] == "stored":
            self.exchange.stored.append(outcome["id"])
        return Written(outcome=outcome["outcome"], id=outcome["id"], reason=outcome["reason"])
