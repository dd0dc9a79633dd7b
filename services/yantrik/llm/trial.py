"""Testing a whole round: the model calls a tool, gets the result, and answers from it."""

from collections.abc import Callable
from typing import NamedTuple

from yantrik.llm import constrained
from yantrik.llm.client import Model
from yantrik.llm.errors import ConnectionBroken, ModelError
from yantrik.llm.formats import function_tool, message
from yantrik.llm.replies import Reply

MAX_TOKENS = 600  # leaves room for a model that thinks first

_CLOCK = function_tool("read_clock", "The time now.", {"type": "object", "properties": {}})
_QUESTION = [message("user", "What time is it? Use the tool.")]
_MINUTES = "47"  # the hour can be written in several ways
_RESULT = f"The time is 10:{_MINUTES}."


class Outcome(NamedTuple):
    works: bool
    small: bool  # it is to call tools by way of constrained.py
    fault: str = ""


def try_tools(model: Model) -> Outcome:
    """Try the server's own tool calls, unless the model is small, and then constrained ones."""
    if model.is_small:
        fault = _fault_in(_constrained_round, model)
        return Outcome(not fault, True, fault)
    if not (fault := _fault_in(_native_round, model)):
        return Outcome(True, False)
    if model.is_offered_tools and not _fault_in(_constrained_round, model):
        return Outcome(True, True)
    return Outcome(False, False, fault)


def _native_round(model: Model) -> Reply | None:
    asked = model.complete(_QUESTION, tools=[_CLOCK], max_tokens=MAX_TOKENS)
    if not asked.calls:
        return None
    told = _QUESTION + asked.with_results([_RESULT] * len(asked.calls))
    return model.complete(told, tools=[_CLOCK], max_tokens=MAX_TOKENS)


def _constrained_round(model: Model) -> Reply | None:
    asked = constrained.choose(model, _QUESTION, [_CLOCK])
    if not asked.calls:
        return None
    told = constrained.for_an_answer(_QUESTION + asked.with_results([_RESULT]))
    return model.complete(told, max_tokens=MAX_TOKENS)


def _fault_in(round_: Callable[[Model], Reply | None], model: Model) -> str:
    try:
        answer = round_(model)
    except ConnectionBroken:
        raise
    except ModelError as error:
        return f"Its test with a tool failed: {error}"
    if answer is None:
        return "It did not call a tool."
    return "" if _MINUTES in answer.text else "It called a tool, but did not use the result."
