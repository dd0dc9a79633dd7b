"""Reading a tool's arguments as models and their clients really send them."""

import re
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from yantrik.contracts.surface import Declaration
from yantrik.gateway.mcp.tools import outline
from yantrik.host.validation import suggest
from yantrik.surface.arguments import as_text
from yantrik.surface.wire import Json, Refusal

_MAX_NAME = 60
_SCALARS: dict[str, TypeAdapter[Any]] = {
    "integer": TypeAdapter(int),
    "number": TypeAdapter(float),
    "boolean": TypeAdapter(bool),
}
_CONTAINERS: dict[str, TypeAdapter[Any]] = {"array": TypeAdapter(list), "object": TypeAdapter(dict)}
# What a client says about a call itself, in lower_snake_case. It cannot change what the call means.
_ABOUT_THE_CALL = re.compile(
    r"_.*"  # its own bookkeeping
    r"|wait_for_previous.*|timeout.*|(run_)?in_background"  # when to run it
    r"|(tool|call|request|trace|correlation|conversation|client)_(\w+_)?id"  # which call it is
    r"|tool_.+|task_progress|chat_input|random_string"  # what it shows or must fill in
    r"|explanation|intent|justification|rationale|reasoning|thoughts?"  # why the model makes it
)


class Read(NamedTuple):
    args: Json
    ignored: list[str]  # unknown arguments, of which the model should be told


def read(action: Declaration, untrusted: Json, switches: tuple[str, ...] = ()) -> Read:
    """Convert each argument to its declared type, and drop those that say nothing.

    `switches` are the gateway's own boolean arguments. A value that cannot be converted is left
    for the service to refuse.
    """
    parameters = outline(action)["parameters"]
    known = {name: {"type": "boolean"} for name in switches} | parameters["properties"]
    args, ignored = {}, []
    for name, value in untrusted.items():
        if _is_blank(value) and name not in parameters.get("required", ()):
            continue
        if name in known:
            args[name] = _converted(value, known[name].get("type"))
        elif value not in ([], {}) and not _ABOUT_THE_CALL.fullmatch(_snake_case(name)):
            _check_harmless(action, name[:_MAX_NAME], known, untrusted)
            ignored.append(name[:_MAX_NAME])
    return Read(args, ignored)


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip() in ("", "null"))


def _converted(value: object, wanted: str | None) -> object:
    with suppress(ValidationError):
        if wanted in _SCALARS:
            text = value.strip() if isinstance(value, str) else value
            return _SCALARS[wanted].validate_python(text)
        if wanted in _CONTAINERS and isinstance(value, str):
            return _CONTAINERS[wanted].validate_json(value)
    return as_text(value) if wanted == "string" else value


def _check_harmless(action: Declaration, name: str, known: Json, given: Json) -> None:
    """Refuse an unknown argument if it is a real one misspelt, or if the call changes anything.

    A `dry_run` or a `private` that a write ignored could not be taken back.
    """
    spelt, missing = _snake_case(name), [real for real in known if real not in given]
    meant = get_close_matches(spelt, missing, n=1, cutoff=0.75)
    if meant := meant or [real for real in missing if real in spelt.split("_")]:
        raise Refusal(f"Unknown argument {name!r}. Did you mean {meant[0]!r}?")
    if not action["read_only"]:
        raise Refusal(f"Unknown argument {name!r}, so nothing was changed. {suggest(name, known)}")


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[- ]", "_", name[:_MAX_NAME]).lower()
