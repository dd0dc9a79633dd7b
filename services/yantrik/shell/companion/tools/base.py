"""What the tools share."""

from collections.abc import Callable, Iterable

from pydantic import ConfigDict

from yantrik.policy.rights import COMPANION
from yantrik.shell.approvals import Standing
from yantrik.shell.companion import lines
from yantrik.shell.companion.scene import Scene
from yantrik.surface.actions import Arguments
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, NeedsApproval, Refusal

BELIEVE, FORGET = "believe", "forget"
_LOOK_SECONDS = 0.25


class ToolArguments(Arguments):
    """Models often send a number as text. An argument that is not declared is still refused."""

    model_config = ConfigDict(strict=False, coerce_numbers_to_str=True)


class Unapproved(Refusal):
    """`outcome` is for the audit log and the person; the message is for the model."""

    def __init__(self, outcome: str, message: str) -> None:
        super().__init__(message)
        self.outcome = outcome


def shown(scene: Scene, memories: Iterable[Json]) -> list[str]:
    """Memories as lines for the model. The exchange goes if one of them is forgotten."""
    memories = list(memories)
    scene.exchange.read.update(memory["id"] for memory in memories)
    return list(map(lines.of_memory, memories))


def proposed(scene: Scene, proposal: Json) -> Json:
    scene.turn.tell("proposal", id=proposal["id"])
    return {"outcome": "proposed", "note": "Nothing has changed yet. The person must confirm it."}


def with_approval(scene: Scene, attempt: Callable[[str | None], Json]) -> Json:
    """Try a call, and if it needs approval, again once that is given. The model never holds one."""
    try:
        return attempt(None)
    except (NeedsApproval, RemoteError) as error:
        if error.approval is None:
            raise
        request_id = error.approval
    standing = _answer_to(scene, request_id)
    if standing is Standing.APPROVED:
        return attempt(request_id)
    if standing is Standing.WAITING:
        raise Unapproved(
            "awaits approval",
            f"Not done. The person must first run `yantrik approve {request_id}`, then ask again.",
        )
    raise Unapproved(standing.value, f"Not done: the request for approval was {standing}.")


def _answer_to(scene: Scene, request_id: str) -> Standing:
    approvals, turn = scene.parts.approvals, scene.turn
    for request in approvals.waiting():
        if request.id == request_id:
            turn.tell("approval", **request.as_json())
    while True:
        standing = approvals.wait(request_id, COMPANION, _LOOK_SECONDS * turn.attended)
        if turn.cancel.is_set():
            approvals.withdraw(request_id)
            return Standing.DECLINED
        if standing is not Standing.WAITING or not turn.attended:
            return standing
