"""What one server has refused or demanded, and the request that it would therefore accept."""

import re

from yantrik.llm import reasoning
from yantrik.llm.refusals import Refused
from yantrik.surface.wire import Json

EFFORT = "reasoning_effort"
_DEMANDED = "reasoning_content"


class Quirks:
    def __init__(self, *, takes_tools: bool) -> None:
        self.refused: set[str] = set() if takes_tools else {"tools"}
        self._no_thinking_with_tools = False
        self._reasoning_everywhere = False

    def acceptable(self, body: Json) -> Json:
        if "tools" in body and self._no_thinking_with_tools:
            body = body | {EFFORT: "none"}
        sent = self._without_refused(body)
        if "max_tokens" in body.keys() & self.refused:
            sent["max_completion_tokens"] = body["max_tokens"]
        if body:
            sent["messages"] = list(map(self._message, body["messages"]))
        return sent

    def learn(self, refused: Refused, sent: Json) -> bool:
        """Return whether the refusal taught something that makes another try worthwhile."""
        if not refused.may_be_about_a_field:
            return False
        named = set(re.findall(r"\w+", refused.message))
        replies = [one for one in sent.get("messages", ()) if one["role"] == "assistant"]
        parts = [*replies, *(call for one in replies for call in one.get("tool_calls", ()))]
        echoed = [name for name in reasoning.FIELDS if any(name in part for part in parts)]
        lacks = _DEMANDED not in self.refused and not all(one.get(_DEMANDED) for one in replies)
        if _DEMANDED in named and lacks:
            self._reasoning_everywhere = True
        elif unwanted := named.intersection(echoed):
            self.refused |= unwanted
        elif EFFORT in named and "tools" in sent and not self._no_thinking_with_tools:
            self._no_thinking_with_tools = True
        elif field := refused.field_in(sent):
            self.refused.add(field)
        else:
            return False
        return True

    def _message(self, message: Json) -> Json:
        if message["role"] != "assistant":
            return message
        if self._reasoning_everywhere and not message.get(_DEMANDED):
            # Earlier turns' reasoning is not kept, and Kimi refuses an empty string.
            message = message | {_DEMANDED: " "}
        if calls := message.get("tool_calls"):
            message = message | {"tool_calls": list(map(self._without_refused, calls))}
        return self._without_refused(message)

    def _without_refused(self, fields: Json) -> Json:
        return {name: value for name, value in fields.items() if name not in self.refused}
