"""Minds' requests for approval. They are held in RAM only, so a restart voids them all."""

import json
import secrets
import threading
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from yantrik.contracts.shell import ApprovalRequest
from yantrik.host.auditlog import Audit
from yantrik.host.uptime import since_boot
from yantrik.surface.wire import Denied, NotFound, Refusal

MAX_REQUESTS_OF_A_MIND = 10
_POLL_SECONDS = 0.25


class Standing(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DECLINED = "declined"
    EXPIRED = "expired"


class ExactCall(NamedTuple):
    """One call with its exact arguments. An approval is good only for an equal call."""

    mind: str
    app: str
    action: str
    grade: str
    args: str  # canonical JSON

    @property
    def name(self) -> str:
        return f"{self.app}.{self.action}"


@dataclass
class Request:
    id: str
    call: ExactCall
    seconds: float
    deadline: float
    standing: Standing = Standing.WAITING

    def as_json(self) -> ApprovalRequest:
        return {
            "mind": self.call.mind,
            "app": self.call.app,
            "action": self.call.action,
            "grade": self.call.grade,
            "args": json.loads(self.call.args),
            "id": self.id,
            "seconds_left": max(round(self.deadline - since_boot()), 0),
            "standing": self.standing.value,
        }


class Approvals:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._changed = threading.Condition()
        self._requests: dict[str, Request] = {}

    def request(self, call: ExactCall, seconds: float) -> Request:
        """Ask the person. Asking again gives the same request, so a retry does not nag."""
        with self._changed:
            theirs = [r for r in self._live().values() if r.call.mind == call.mind]
            if same := next((r for r in theirs if r.call == call), None):
                return same
            if len(theirs) >= MAX_REQUESTS_OF_A_MIND:
                self._audit.record(call.mind, call.name, None, "refused: too many requests")
                raise Denied(f"{len(theirs)} requests of this mind are open. Wait for them.")
            new = Request(secrets.token_hex(4), call, seconds, since_boot() + seconds)
            self._requests[new.id] = new
            self._audit.record(call.mind, call.name, new.id, "asked for approval")
            return new

    def settle(self, request_id: str, *, approved: bool) -> Request:
        with self._changed:
            request = self._live().get(request_id.strip().lower())
            if request is None:
                raise NotFound("No request has that id; it may have expired. Run: yantrik approve")
            if request.standing is Standing.DECLINED or (
                approved and request.standing is Standing.APPROVED
            ):
                raise Refusal(
                    f"That request is already {request.standing}. See: yantrik approve --list"
                )
            request.standing = Standing.APPROVED if approved else Standing.DECLINED
            request.deadline = since_boot() + request.seconds
            self._audit.record("person", request.call.name, request.id, request.standing)
            self._changed.notify_all()
            return request

    def spend(self, request_id: str, call: ExactCall) -> Request:
        """Return the request that a mind cites for this call. An approved request is used up."""
        with self._changed:
            request = self._live().get(request_id)
            if request is None or request.call.mind != call.mind:
                self._audit.record(call.mind, call.name, None, "refused: no such approval")
                raise Denied("that approval is unknown, used or expired. Call without 'grant'.")
            if request.call != call:
                self._audit.record(call.mind, call.name, request.id, "refused: other arguments")
                raise Denied("that approval is for another call. Repeat the arguments exactly.")
            if request.standing is Standing.APPROVED:
                del self._requests[request.id]
            return request

    def wait(self, request_id: str, mind: str | None, seconds: float) -> Standing:
        """Wait for the person's answer. `mind` sees only its own requests; None sees all."""
        end = time.monotonic() + seconds
        with self._changed:
            while True:
                request = self._live().get(request_id)
                if request is None or mind not in (None, request.call.mind):
                    return Standing.EXPIRED
                if request.standing is not Standing.WAITING or time.monotonic() >= end:
                    return request.standing
                self._changed.wait(_POLL_SECONDS)

    def withdraw(self, request_id: str) -> None:
        with self._changed:
            if request := self._requests.pop(request_id, None):
                self._audit.record(request.call.mind, request.call.name, request.id, "withdrawn")
            self._changed.notify_all()

    def reopen(self, mind: str) -> None:
        """Let a mind ask again for what was declined."""
        with self._changed:
            self._requests = {
                key: request
                for key, request in self._requests.items()
                if (request.call.mind, request.standing) != (mind, Standing.DECLINED)
            }

    def waiting(self) -> list[Request]:
        with self._changed:
            return [r for r in self._live().values() if r.standing is Standing.WAITING]

    def _live(self) -> dict[str, Request]:
        """Remove the expired requests, and return the rest."""
        for request in [r for r in self._requests.values() if r.deadline <= since_boot()]:
            del self._requests[request.id]
            if request.standing is not Standing.DECLINED:
                call = request.call
                self._audit.record(call.mind, call.name, request.id, Standing.EXPIRED)
        return self._requests
