"""A turn with a small model: one tool from the few that fit, or else an answer."""

import json
import re
from dataclasses import replace

from yantrik.contracts.memory.talk import SortedPart
from yantrik.language.sentences import split_sentences
from yantrik.llm import constrained
from yantrik.llm.errors import ModelError
from yantrik.llm.formats import message
from yantrik.llm.replies import Reply, ToolCall
from yantrik.shell.companion import context as contexts
from yantrik.shell.companion import grounding, model_turn, small_prompts
from yantrik.shell.companion.context import Context
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools import fitting
from yantrik.shell.companion.tools.box import Toolbox
from yantrik.shell.listing import as_lines
from yantrik.surface.wire import Json

_MAX_TOKENS, _SHORT_TOKENS = 600, 100
_RESULT_CHARACTERS = 1500
_OF_THEIR_LIFE = re.compile(r"(?i)\b(?:my|our|(?:did|do|am|was|have|had) (?:i|we))\b")
_ASKS_FOR_ADVICE = re.compile(r"(?i)\b(?:how (?:do|can|to)|should|could|why)\b")
_NOT_TOLD = "I do not remember that."


def answer(scene: Scene, parts: list[SortedPart]) -> str:
    toolbox, said = Toolbox(scene), scene.exchange.said
    menu = fitting.menu_for(scene, toolbox, parts)
    if menu.tools and (reply := _choose(scene, menu)).calls:
        return _show(scene, _after_a_call(scene, toolbox, menu, reply))
    messages, why = model_turn.begin(scene, small_prompts.for_an_answer, contexts.build(scene))
    why["tools"] = menu.names
    is_personal = _OF_THEIR_LIFE.search(said) and not _ASKS_FOR_ADVICE.search(said)
    if is_personal and any(part["intent"] == "ask" for part in parts):
        return _show(scene, _checked(scene, messages) or _NOT_TOLD)
    return _streamed(scene, messages)


def _choose(scene: Scene, menu: fitting.Menu) -> Reply:
    messages, why = model_turn.begin(scene, small_prompts.for_a_call, Context())
    why |= {"tools": menu.names, "earlier_exchanges": 0}
    return constrained.choose(
        scene.model, messages, menu.tools, may_decline=menu.may_decline, cancel=scene.turn.cancel
    )


def _run(toolbox: Toolbox, menu: fitting.Menu, call: ToolCall) -> Json:
    if found := menu.of_apps.get(call.name):
        arguments = json.dumps({"app": found[0], "action": found[1], "args": call.parsed()})
        call = replace(call, name="os_act", arguments=arguments)
    return toolbox.result_of(call)


def _after_a_call(scene: Scene, toolbox: Toolbox, menu: fitting.Menu, reply: Reply) -> str:
    """Run the call and word its outcome in code. The model only sums up a text that was read."""
    said, result = scene.exchange.said, _run(toolbox, menu, reply.calls[0])
    was_refused = scene.turn.events[-1].get("outcome") == "refused"
    rest = menu.like(reply.calls[0].name)
    if was_refused and rest.tools and (second := _choose(scene, rest)).calls:
        reply, result = second, _run(toolbox, menu, second.calls[0])
    if "error" in result or result.get("outcome") in ("rejected", "session_only"):
        return f"I did not do that. {result.get('error') or result['reason']}"
    if reply.calls[0].name not in menu.reads:
        return "That needs your confirmation." if result.get("outcome") == "proposed" else "Done."
    fields = {key: value for key, value in result["result"].items() if value is not None}
    shown = "\n".join(as_lines(fields))
    if not (said.endswith("?") and "text" in fields):  # it mixes up the figures of a table
        return f"I found this:\n{shown}"
    told = [message("user", said), *reply.with_results([shown[:_RESULT_CHARACTERS]])]
    return f"{_checked(scene, constrained.for_an_answer(told)) or 'I found this:'}\n{shown}"


def _checked(scene: Scene, messages: list[Json]) -> str:
    """Return a short answer, less the sentences with a name or number that the model invented."""
    reply = scene.model.complete(messages, max_tokens=_SHORT_TOKENS, cancel=scene.turn.cancel)
    known = "\n".join(one["content"] for one in messages)
    whole = list(split_sentences(reply.text))[: -1 if reply.cut_off else None]
    return " ".join(sentence for sentence in whole if grounding.adds_nothing(sentence, known))


def _streamed(scene: Scene, messages: list[Json]) -> str:
    if not (text := model_turn.ask(scene, messages, max_tokens=_MAX_TOKENS).text.strip()):
        raise ModelError(f"{scene.model.name} answered with nothing. Say it again.")
    return text


def _show(scene: Scene, text: str) -> str:
    scene.turn.emit("text", text=text)
    return text
