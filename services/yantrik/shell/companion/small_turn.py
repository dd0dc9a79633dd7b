"""A turn with a small model: at most one tool, from the few that fit, and then an answer."""

import json
import re
from dataclasses import replace

from yantrik.contracts.memory.talk import SortedPart
from yantrik.language.sentences import split_sentences
from yantrik.llm import constrained
from yantrik.llm.errors import ModelError
from yantrik.llm.formats import parse_object
from yantrik.llm.replies import Reply
from yantrik.shell.companion import grounding, model_turn, small_prompts
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools import fitting
from yantrik.shell.companion.tools.box import Toolbox
from yantrik.surface.wire import Json

_MAX_TOKENS = 600
_RESULT_CHARACTERS = 1500
_OF_THEIR_LIFE = re.compile(r"(?i)\b(?:my|our|(?:did|do|am|was|have|had) (?:i|we))\b")
_ASKS_FOR_ADVICE = re.compile(r"(?i)\b(?:how (?:do|can|to)|should|could|why)\b")
_NOT_TOLD = "I do not remember that."


def answer(scene: Scene, parts: list[SortedPart]) -> str:
    toolbox = Toolbox(scene)
    menu = fitting.menu_for(scene, toolbox, parts)
    calling = small_prompts.for_a_call(scene)
    if menu.tools:
        reply = constrained.choose(
            scene.model, calling, menu.tools, may_decline=menu.may_decline, cancel=scene.turn.cancel
        )
        if reply.calls:
            return _after_a_call(scene, toolbox, menu, reply)
    messages, why = model_turn.begin(scene, small_prompts.for_an_answer)
    why["tools"] = menu.names
    said = scene.exchange.said
    is_personal = _OF_THEIR_LIFE.search(said) and not _ASKS_FOR_ADVICE.search(said)
    if is_personal and any(part["intent"] == "ask" for part in parts):
        return _show(scene, _checked(scene, messages))
    return _streamed(scene, messages)


def _after_a_call(scene: Scene, toolbox: Toolbox, menu: fitting.Menu, reply: Reply) -> str:
    """Code says what became of a change, since a small model would embroider."""
    messages, why = model_turn.begin(scene, small_prompts.for_an_answer)
    why["tools"], call = menu.names, reply.calls[0]
    if found := menu.of_apps.get(call.name):
        arguments = json.dumps({"app": found[0], "action": found[1], "args": call.parsed()})
        result = toolbox.run(replace(call, name="os_act", arguments=arguments))
    else:
        result = toolbox.run(call)
    event = next(one for one in reversed(scene.turn.events) if one["type"] == "tool")
    if event["error"] or event["outcome"] in ("rejected", "session_only"):
        return _show(scene, f"I did not do that. {event['error']}".strip())
    if call.name not in menu.reads:
        return _show(
            scene, "That needs your confirmation." if event["outcome"] == "proposed" else "Done."
        )
    told = json.dumps((parse_object(result) or {}).get("result", result), ensure_ascii=False)
    why["messages"] = constrained.for_an_answer(
        messages + reply.with_results([told[:_RESULT_CHARACTERS]])
    )
    return _streamed(scene, why["messages"])


def _checked(scene: Scene, messages: list[Json]) -> str:
    """Keep only the sentences whose names and numbers the model was told. It invents others."""
    reply = scene.model.complete(messages, max_tokens=_MAX_TOKENS, cancel=scene.turn.cancel)
    known = "\n".join(one["content"] for one in messages)
    sentences = (one for one in split_sentences(reply.text) if grounding.adds_nothing(one, known))
    return " ".join(sentences) or _NOT_TOLD


def _streamed(scene: Scene, messages: list[Json]) -> str:
    if not (text := model_turn.ask(scene, messages, max_tokens=_MAX_TOKENS).text.strip()):
        raise ModelError(f"{scene.model.name} answered with nothing. Say it again.")
    return text


def _show(scene: Scene, text: str) -> str:
    scene.turn.emit("text", text=text)
    return text
