"""Putting a reply together from its pieces, in each shape that servers send them."""

import codecs
import json
import secrets
from dataclasses import dataclass, field
from typing import Any, TypeVar

from yantrik.llm.errors import Malformed
from yantrik.llm.events import DONE
from yantrik.llm.formats import map_strings, message
from yantrik.llm.loops import LoopDetector
from yantrik.llm.reasoning import Reasoning
from yantrik.llm.think_blocks import ThinkFilter, after_unopened_block
from yantrik.surface.wire import Json

MAX_CHARACTERS = 200_000  # of text, thinking and calls together
MAX_CALLS = 32
_CALL_FIELDS = ("index", "id", "type", "function")
_CUT_OFF_REASONS = ("length", "content_filter", "max_tokens", "model_length", "abort")

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them: they may not be JSON
    extra: Json = field(default_factory=dict)  # what else the server put on it, such as a signature

    def parsed(self) -> Json | None:
        """Return the arguments, or None if they are not a JSON object."""
        try:
            untrusted = json.loads(self.arguments.strip() or "{}")
        except (ValueError, RecursionError):
            return None
        return untrusted if isinstance(untrusted, dict) else None

    def as_sent(self) -> Json:
        """Replace broken arguments with {}: a server would refuse the whole history for them."""
        function = {"name": self.name, "arguments": self.arguments if self.parsed() else "{}"}
        return {"id": self.id, "type": "function", "function": function} | self.extra


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[ToolCall] = field(default_factory=list)
    cut_off: bool = False  # it reached a limit; such a reply has no calls
    tools_refused: bool = False  # tools were offered, and the model did not get them
    notices: list[str] = field(default_factory=list)  # for the person
    reasoning: Json = field(default_factory=dict)  # see reasoning.py
    fingerprint: str = ""  # what the server calls its own software

    def with_results(self, results: list[str]) -> list[Json]:
        """Return the messages that give the model these results of its first calls."""
        calls = self.calls[: len(results)]
        asked = message("assistant", self.text) | {"tool_calls": [c.as_sent() for c in calls]}
        told = zip(calls, results, strict=True)
        return [
            asked | self.reasoning,
            *(message("tool", text) | {"tool_call_id": c.id} for c, text in told),
        ]


@dataclass
class _PartialCall:
    index: object
    id: str
    name: str = ""
    arguments: str = ""
    extra: Json = field(default_factory=dict)


class ReplyBuilder:
    def __init__(self) -> None:
        self.finish = ""
        self.is_over = False  # nothing more is worth reading
        self.size = 0
        self._text: list[str] = []
        self._drafts: list[_PartialCall] = []
        self._visible = ThinkFilter()
        self._loops = LoopDetector()
        self._reasoning = Reasoning()
        self._fingerprint = ""
        # Joins an emoji whose two JSON escapes (a surrogate pair) arrive in separate events.
        self._surrogates = codecs.getincrementaldecoder("utf-16-le")("replace")

    def add(self, event: Json) -> str:
        """Take one event, and return the visible text that it adds."""
        if event is DONE:
            self.finish, self.is_over = self.finish or "stop", True
            return ""
        self._fingerprint = str(event.get("system_fingerprint") or self._fingerprint)
        if not (choices := _typed(event.get("choices"), list)):
            return ""
        choice = _typed(choices[0], dict)
        piece = _typed(choice.get("delta") or choice.get("message"), dict)
        self.finish = _typed(choice.get("finish_reason"), str) or self.finish
        if "message" in choice and "delta" not in choice:
            self.finish = self.finish or "stop"
        for position, call in enumerate(_typed(piece.get("tool_calls"), list)):
            self._add_call(_typed(call, dict), follows_another=position > 0)
        content = _text_of(piece.get("content") or piece.get("refusal"))
        thought = self._reasoning.add(piece)
        self.size += len(content) + len(thought)
        loops = not self.finish and self._loops.feed(thought + content)
        if loops or self.size > MAX_CHARACTERS or len(self._drafts) > MAX_CALLS:
            self.finish, self.is_over = "length", True
        whole = self._surrogates.decode(
            content[:MAX_CHARACTERS].encode("utf-16-le", "surrogatepass")
        )
        self._text.append(self._visible.feed(whole))
        return self._text[-1]

    def rest(self) -> str:
        self._text.append(self._visible.rest())
        return self._text[-1]

    def reply(self) -> Reply:
        cut_off = self.finish in _CUT_OFF_REASONS
        text = after_unopened_block("".join(self._text))[:MAX_CHARACTERS]
        reasoning = map_strings(self._reasoning.fields, _join_surrogates)
        calls = [] if cut_off else self._calls()
        return Reply(text, calls, cut_off, reasoning=reasoning, fingerprint=self._fingerprint)

    def _add_call(self, call: Json, *, follows_another: bool) -> None:
        function = _typed(call.get("function"), dict)
        name, arguments = _typed(function.get("name"), str), function.get("arguments")
        if not isinstance(arguments, str):
            arguments = "" if arguments is None else json.dumps(arguments)
        piece = _PartialCall(call.get("index"), str(call.get("id") or ""), name, arguments)
        piece.extra = {
            key: value for key, value in call.items() if value and key not in _CALL_FIELDS
        }
        self.size += len(name) + len(arguments) + len(piece.id)
        draft = next((d for d in reversed(self._drafts) if _goes_with(piece, d)), None)
        if draft is None or _starts_another(piece, draft, follows_another):
            self._drafts.append(piece)
            return
        draft.id = draft.id or piece.id
        draft.name += name if name != draft.name else ""
        draft.arguments += arguments
        draft.extra |= piece.extra

    def _calls(self) -> list[ToolCall]:
        calls: list[ToolCall] = []
        for draft in self._drafts:
            if not draft.name:
                raise Malformed
            usable = draft.id and all(draft.id != call.id for call in calls)
            parts = (draft.id if usable else f"call{secrets.token_hex(4)}", draft.name)
            id_, name, arguments = map(_join_surrogates, (*parts, draft.arguments.strip() or "{}"))
            calls.append(ToolCall(id_, name, arguments, map_strings(draft.extra, _join_surrogates)))
        return calls


def _goes_with(piece: _PartialCall, draft: _PartialCall) -> bool:
    if piece.index is not None:
        return piece.index == draft.index
    return not piece.id or piece.id == draft.id


def _starts_another(piece: _PartialCall, draft: _PartialCall, follows_another: bool) -> bool:
    """Some servers give every call index 0, or none, and some repeat the name in each piece."""
    if not (piece.name and draft.name):
        return False
    if piece.id and draft.id and piece.id != draft.id:
        return True
    if piece.index is None and (follows_another or piece.name != draft.name):
        return True
    is_opening = piece.name != draft.name or piece.arguments.lstrip().startswith("{")
    return (is_opening or not piece.id) and _is_json(draft.arguments)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _text_of(content: object) -> str:
    if not isinstance(content, list):
        return _typed(content, str)
    parts = (_typed(part, dict) for part in content)
    return "".join(_typed(part.get("text"), str) for part in parts if part.get("type") == "text")


def _join_surrogates(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _typed(value: Any, kind: type[Kind]) -> Kind:
    """Return a field's value, or an empty one for null. Another type is malformed."""
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise Malformed
    return value
