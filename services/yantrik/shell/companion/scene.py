"""Everything that one of the person's turns works with."""

from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict

from yantrik.errors import YantrikError
from yantrik.llm.client import Model
from yantrik.policy.rights import COMPANION, RECALL_ORDINARY, REMEMBER
from yantrik.shell.companion import transcript
from yantrik.shell.companion.conversations import Conversation
from yantrik.shell.companion.exchanges import Exchange, lines_of
from yantrik.shell.companion.lines import shortened
from yantrik.shell.companion.services import Services
from yantrik.shell.companion.turns import Turn
from yantrik.shell.parts import Parts
from yantrik.surface.wire import Json

_DETAIL = 400  # characters
_GRANTS = {
    **dict.fromkeys(("remember", "set_reminder", "edit_reminder"), REMEMBER),
    **dict.fromkeys(("skip_reminder", "cancel_reminder"), REMEMBER),
    "propose_forgetting": "forget",
}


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
    before: Exchange | None  # the last one of this conversation, if it is still in RAM
    earlier: list[Exchange]  # those that the model is sent

    def as_owner(self, service: str, action: str, /, **args: Any) -> Json:
        """Call on the person's own words, with the person's rights. No model may see the result.

        If the person has narrowed the companion's grants, those limits still apply.
        """
        caller = self.services.caller
        needed = _GRANTS.get(action, RECALL_ORDINARY)
        if caller.may(needed) and caller.namespaces is None:
            return self.services.as_person(service, action, **args)
        return self.services.as_companion(service, action, **args)

    def ran(self, name: str, outcome: str, what: str = "", item_id: str | None = None) -> None:
        """Record an action that was taken without a model."""
        self.parts.audit.record(COMPANION, f"tool.{name}", item_id, outcome)
        self.show_tool(name, outcome, what, item_id)

    def show_tool(
        self, name: str, outcome: str, what: str, item_id: str | None, error: str = ""
    ) -> None:
        """Tell the person, and store that at once: the turn may yet fail."""
        detail = error if outcome in ("refused", "failed") else what or (item_id or "")[:8]
        text = f"{name}: {outcome}" + (f" ({shortened(detail, _DETAIL)})" if detail else "")
        self.turn.emit("tool", name=name, outcome=outcome, id=item_id, error=error, text=text)
        self.save()

    def propose(self, proposal: Json) -> None:
        self.turn.emit("proposal", id=proposal["id"], text="Nothing changes until you confirm it.")

    def save(self, error: YantrikError | None = None) -> str | None:
        """Store the exchange so far, and return the cause if that failed."""
        ending = [{"type": "error", "text": str(error)}] if error else []
        self.exchange.lines = lines_of([*self.turn.events, *ending])
        return transcript.save(self.services, self.conversation, self.exchange)

    def wrote(self, outcome: Json) -> Written:
        """Record a write's id in the exchange, so that forgetting the memory removes both."""
        if outcome["id"]:
            self.exchange.written.add(outcome["id"])
        if outcome["outcome"] == "stored":
            self.exchange.stored.append(outcome["id"])
        return Written(outcome=outcome["outcome"], id=outcome["id"], reason=outcome["reason"])
