"""Answering one JSON-RPC request line: parse it, identify the caller, and run the action."""

import json
import logging
import os
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NoReturn
from uuid import uuid4

from pydantic import Field

from yantrik import __version__
from yantrik.contracts.surface import Acted, Description
from yantrik.errors import Exit, YantrikError
from yantrik.host.validation import suggest
from yantrik.policy import console
from yantrik.surface import wire
from yantrik.surface.actions import App, Arguments, Gated, parse
from yantrik.surface.callers import Identify, Request, missing_grant
from yantrik.surface.turns import STALE
from yantrik.surface.wire import Denied, Json, NeedsApproval, Refusal

log = logging.getLogger(__name__)


class DescribeParams(Arguments):
    agent_token: str | None = None
    results: list[str] = Field(default_factory=list)  # the actions whose result schema is wanted


class ActParams(Arguments):
    agent_token: str | None = None
    action: str = Field(max_length=100)
    args: Json = Field(default_factory=dict)
    expect_revision: str | None = None
    grant: str | None = None


class ProtocolError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def error_line(
    code: int, message: str, request_id: Any = None, kind: Exit = Exit.USAGE, **data: str
) -> bytes:
    error = {"code": code, "message": message, "data": {"kind": kind.name.lower(), **data}}
    return _line({"id": request_id, "error": error})


def describe_fault(error: BaseException) -> str:
    """Return the error's type and stack, without its message, which may quote a memory."""
    return f"{type(error).__name__}\n{''.join(traceback.format_tb(error.__traceback__))}"


class Dispatcher:
    def __init__(self, app: App, identify: Identify) -> None:
        self._app = app
        self._identify = identify
        self._gate = app if isinstance(app, Gated) else None
        self._methods: dict[str, Callable[[Json, int], object]] = {
            "rpc.ping": self._ping,
            "rpc.health": self._health,
            "app.describe": self._describe,
            "app.act": self._act,
        }

    def answer(self, untrusted_line: bytes, uid: int) -> bytes:
        """Return the reply line, which is empty for a notification."""
        try:
            request = _decode(untrusted_line)
        except ProtocolError as error:
            return error_line(error.code, str(error))
        request_id = request.get("id")
        try:
            reply = _line({"id": request_id, "result": self._route(request, uid)})
        except ProtocolError as error:
            return error_line(error.code, str(error), request_id)
        except YantrikError as error:
            code = wire.REFUSED if isinstance(error, Refusal) else wire.INTERNAL_ERROR
            data = {"approval": error.approval} if isinstance(error, NeedsApproval) else {}
            reply = error_line(code, str(error), request_id, error.exit_code, **data)
        except Exception as error:  # noqa: BLE001 - one bad request must not stop the service
            log.error("A request failed: %s", describe_fault(error), extra={"YANTRIK_UID": uid})
            message = f"The {self._app.name} service hit a fault. Its log has the details."
            reply = error_line(wire.INTERNAL_ERROR, message, request_id, Exit.FAILED)
        return reply if "id" in request else b""

    def _route(self, request: Json, uid: int) -> object:
        method, params = request.get("method"), request.get("params")
        if request.get("jsonrpc") != "2.0" or not isinstance(method, str):
            raise ProtocolError(
                wire.INVALID_REQUEST, 'A request needs "jsonrpc": "2.0" and a "method".'
            )
        if method not in self._methods:
            hint = suggest(method[:100], self._methods)
            raise ProtocolError(wire.METHOD_NOT_FOUND, f"Unknown method. {hint}")
        if params not in (None, []) and not isinstance(params, dict):
            raise Refusal('"params" must be an object.')
        return self._methods[method](params or {}, uid)

    def _ping(self, params: Json, uid: int) -> Json:
        return {"service": self._app.name, "version": __version__, "pid": os.getpid()}

    def _health(self, params: Json, uid: int) -> Json:
        """Anyone may ask, so the answer does not say what is wrong."""
        return {"ok": self._app.health().ok}

    def _describe(self, params: Json, uid: int) -> Description:
        asked = parse(DescribeParams, params, "parameter")
        caller = self._identify(uid, asked.agent_token, None)
        if caller.by_console and (fault := console.fault(self._app.name)):
            raise Denied(fault)
        return {
            "protocol": wire.PROTOCOL,
            "app": self._app.name,
            "summary": self._app.summary,
            "revision": self._app.revision,
            "state": self._app.state(caller),
            "actions": [
                action.declaration_with_result if name in asked.results else action.declaration
                for name, action in self._app.actions.items()
                if caller.may(action.grant)
            ],
        }

    def _act(self, params: Json, uid: int) -> Acted:
        app = self._app
        call = parse(ActParams, params, "parameter")
        action = app.actions.get(call.action)
        if action is None:
            caller = self._identify(uid, call.agent_token, None)
            known = [name for name, other in app.actions.items() if caller.may(other.grant)]
            raise Refusal(f"Unknown action {call.action!r}. {suggest(call.action, known)}")
        request = Request(action.name, action.grant)
        caller = self._identify(uid, call.agent_token, request)
        if not caller.may(action.grant):
            raise missing_grant(request)
        if caller.by_console and (fault := console.fault(app.name, action.name, call.args)):
            raise Denied(fault)
        if call.grant is not None and self._gate is None:
            raise Denied(f"{action.name} takes no approval. Call it without 'grant'.")
        args = parse(action.arguments, call.args)
        with nullcontext() if call.expect_revision is None else app.frozen():
            if call.expect_revision is not None and call.expect_revision != app.revision:
                raise Refusal(STALE)
            if self._gate:
                self._gate.permit(action, caller, args, call.grant)
            result = app.run(action, caller, args)
        return {
            "app": app.name,
            "action_id": uuid4().hex,
            "accepted": True,
            "settled": True,
            "result": result,
            "revision": app.revision,
        }


def _decode(untrusted_line: bytes) -> Json:
    try:
        request = json.loads(
            untrusted_line.decode("utf-8-sig"),
            object_pairs_hook=_no_repeated_keys,
            parse_constant=_no_constants,
        )
    except RecursionError:
        raise ProtocolError(wire.PARSE_ERROR, "The request is nested too deeply.") from None
    except ValueError as error:
        message = f"The request is not valid JSON: {error}. Send one UTF-8 object a line."
        raise ProtocolError(wire.PARSE_ERROR, message) from None
    if not isinstance(request, dict):
        raise ProtocolError(wire.INVALID_REQUEST, "Send one JSON object a line, not a batch.")
    if not isinstance(request.get("id"), str | int | None):
        raise ProtocolError(wire.INVALID_REQUEST, '"id" must be a string or a whole number.')
    return request


def _no_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
    unique = dict(pairs)
    if len(unique) != len(pairs):
        raise ValueError("an object repeats a key")
    return unique


def _no_constants(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a number")


def _line(reply: Json) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **reply}, allow_nan=False).encode() + b"\n"
