"""Tool calls for a small model, as JSON that the server holds to the tools' schemas.

Chat templates put the tools at the start of the prompt, and many have no place for them at all.
Here they go at the end, so any model can call them and the server can reuse its work on the rest.
"""

import json
import secrets
import threading
from collections.abc import Sequence

from yantrik.llm.client import Model
from yantrik.llm.formats import json_in, message, object_schema
from yantrik.llm.replies import Reply, ToolCall
from yantrik.surface.wire import Json

_NONE = "none"
_MAX_TOKENS = 400
_ANSWER = "Now answer me from that, in a sentence or two."


def choose(
    model: Model,
    messages: list[Json],
    tools: Sequence[Json],
    *,
    may_decline: bool = False,
    cancel: threading.Event | None = None,
) -> Reply:
    """Have the model call one of the tools. The reply has no text, and no call if it declined."""
    functions = [tool["function"] for tool in tools]
    if may_decline:
        functions.append({"name": _NONE, "description": "No tool fits. Just answer."})
    *earlier, last = messages
    asked = [*earlier, message("user", f"{last['content']}\n\n{_menu(functions)}")]
    schema = {"anyOf": list(map(_schema, functions))}
    reply = model.complete(asked, schema=schema, max_tokens=_MAX_TOKENS, cancel=cancel)
    chosen = json_in(reply.text) or {}
    if reply.cut_off or chosen.get("tool", _NONE) == _NONE:
        return Reply("", cut_off=reply.cut_off)
    arguments = json.dumps(chosen.get("arguments", {}), ensure_ascii=False)
    return Reply("", [ToolCall(f"call{secrets.token_hex(4)}", str(chosen["tool"]), arguments)])


def for_an_answer(messages: list[Json]) -> list[Json]:
    """Fold a tool's result into the message that called for it, or the model would call again."""
    asked = max(at for at, one in enumerate(messages) if one["role"] == "user")
    found = f"You looked, and found this:\n{messages[-1]['content']}\n\n{_ANSWER}"
    return [*messages[:asked], message("user", f"{messages[asked]['content']}\n\n{found}")]


def _menu(functions: list[Json]) -> str:
    lines = ['Choose a tool for that. Reply with JSON: {"tool": NAME, "arguments": {...}}']
    for function in functions:
        arguments = function.get("parameters", {}).get("properties", {})
        lines.append(f"- {function['name']}({', '.join(arguments)}): {function['description']}")
        hints = ((name, schema.get("description")) for name, schema in arguments.items())
        lines += [f"    {name}: {hint}" for name, hint in hints if hint]
    return "\n".join(lines)


def _schema(function: Json) -> Json:
    arguments = function.get("parameters", object_schema()) | {"additionalProperties": False}
    return object_schema(tool={"const": function["name"]}, arguments=arguments)
