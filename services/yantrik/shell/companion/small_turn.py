"""A turn with a small model: at most one tool, from the few that fit, and then an answer."""

import json
from dataclasses import replace

from yantrik.contracts.memory.talk import SortedPart
from yantrik.llm import constrained
from yantrik.llm.errors import ModelError
from yantrik.llm.replies import Reply
from yantrik.shell.companion import model_turn
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools import fitting
from yantrik.shell.companion.tools.box import Toolbox
from yantrik.surface.wire import Json

_TRIES = 2  # a refused call is explained, and may be made once more
_MAX_TOKENS = 600
_ASKS_AGAIN = "Using that result, answer my message briefly: {}"


def answer(scene: Scene, parts: list[SortedPart]) -> str:
    toolbox = Toolbox(scene)
    menu = fitting.menu_for(scene, toolbox, parts)
    messages, why = model_turn.begin(scene)
    why["tools"] = [tool["function"]["name"] for tool in menu.tools]
    results = _use_a_tool(scene, toolbox, menu, messages) if menu.tools else None
    if results is not None and (done := _without_words(*results)):
        scene.turn.emit("text", text=done)
        return done
    why["messages"] = messages = constrained.as_plain(messages)
    if results is not None:
        messages[-1]["content"] += f"\n\n{_ASKS_AGAIN.format(scene.exchange.said)}"
    reply = model_turn.ask(scene, messages, max_tokens=_MAX_TOKENS)
    if not reply.text.strip():
        raise ModelError(f"{scene.model.name} answered with nothing. Say it again.")
    return reply.text.strip()


def _use_a_tool(
    scene: Scene, toolbox: Toolbox, menu: fitting.Menu, messages: list[Json]
) -> tuple[Json, bool] | None:
    """Return the last call's event, and whether it only reads. `messages` gets the calls."""
    used = None
    for _ in range(_TRIES):
        reply = constrained.choose(
            scene.model,
            messages,
            menu.tools,
            may_decline=menu.may_decline,
            cancel=scene.turn.cancel,
        )
        if not reply.calls:
            break
        result = toolbox.run(_as_declared(reply, menu).calls[0])
        messages += reply.with_results([result])
        event = next(e for e in reversed(scene.turn.events) if e["type"] == "tool")
        used = event, reply.calls[0].name in menu.reads
        if event["outcome"] not in ("refused", "failed"):
            break
    return used


def _as_declared(reply: Reply, menu: fitting.Menu) -> Reply:
    """Turn the call of an app's action into one of os_act."""
    call = reply.calls[0]
    if not (found := menu.of_apps.get(call.name)):
        return reply
    arguments = json.dumps({"app": found[0], "action": found[1], "args": call.parsed()})
    return replace(reply, calls=[replace(call, name="os_act", arguments=arguments)])


def _without_words(event: Json, reads: bool) -> str | None:
    """Say what became of a call, unless its result is to be read. A small model would embroider."""
    if event["error"] or event["outcome"] in ("rejected", "session_only"):
        return f"I did not do that. {event['error']}".strip()
    if event["outcome"] == "proposed":
        return "That needs your confirmation."
    return None if reads else "Done."
