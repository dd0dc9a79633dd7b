"""What the tools share."""

import json
from collections.abc import Callable, Collection

from pydantic import ConfigDict

from yantrik.policy.rights import COMPANION
from yantrik.shell import output
from yantrik.shell.approvals import Standing
from yantrik.shell.companion import lines
from yantrik.shell.companion.scene import Scene
from yantrik.surface.actions import Arguments
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, NeedsApproval, Refusal

BELIEVE, FORGET = "believe", "forget"
_POLL_SECONDS = 0.25
_SCHEMA_KEYS = ("type", "description", "enum", "items", "minimum", "maximum")


class ToolArguments(Arguments):
    """Models often send a number as text. An argument that is not declared is still refused."""

    model_config = ConfigDict(strict=False, coerce_numbers_to_str=True)


class Unapproved(Refusal):
    """`outcome` is for the audit log and the person; the message is for the model."""

    def __init__(self, outcome: str, message: str) -> None:
        super().__init__(message)
        self.outcome = outcome


def shown(scene: Scene, memories: Collection[Json]) -> list[str]:
    """Word memories for the model, and record their ids in the exchange."""
    scene.exchange.read.update(memory["id"] for memory in memories)
    return list(map(lines.of_memory, memories))


def with_approval(scene: Scene, attempt: Callable[[str | None], Json]) -> Json:
    """Try a call, and retry it once the person approves. The model never sees the approval."""
    try:
        return attempt(None)
    except (NeedsApproval, RemoteError) as error:
        if error.approval is None:
            raise
        request_id = error.approval
    asked = _put_to_the_person(scene, request_id)
    standing = _answer_to(scene, request_id)
    if standing is Standing.APPROVED:
        # Stored first, so that even a crash of the shell leaves word of what was run.
        scene.turn.emit("started", text=f"approved and started: {lines.shortened(asked)}")
        scene.save()
        return attempt(request_id)
    if standing is Standing.WAITING:
        raise Unapproved(
            "awaits approval",
            f"Not done. The person must first run `yantrik approve {request_id}`, then ask again.",
        )
    raise Unapproved(standing.value, f"Not done: the request for approval was {standing}.")


def _put_to_the_person(scene: Scene, request_id: str) -> str:
    """Show the request if it still waits, and return it in a line."""
    for request in scene.parts.approvals.waiting():
        if request.id == request_id:
            scene.turn.emit("approval", **(shown := request.as_json()))
            given = json.dumps(shown["args"], ensure_ascii=False)
            return output.clean(f"{shown['app']} {shown['action']} {given}", scene.parts.paths)
    return "what you had allowed"


def _answer_to(scene: Scene, request_id: str) -> Standing:
    approvals, turn = scene.parts.approvals, scene.turn
    while True:
        standing = approvals.wait(request_id, COMPANION, _POLL_SECONDS if turn.attended else 0)
        if turn.cancel.is_set():
            approvals.withdraw(request_id)
            return Standing.DECLINED
        if standing is not Standing.WAITING or not turn.attended:
            return standing


def compact(parameters: Json) -> Json:
    """Shorten an action's parameter schema, to save the model's context."""
    properties = {}
    for name, schema in parameters["properties"].items():
        # A nullable argument is shown as its other type, since it can simply be left out.
        other: Json = next((s for s in schema.get("anyOf", []) if s.get("type") != "null"), {})
        properties[name] = {k: v for k, v in (other | schema).items() if k in _SCHEMA_KEYS}
    required = {"required": parameters["required"]} if "required" in parameters else {}
    return {"type": "object", "properties": properties, **required}
