"""What minds have asked the person for. Held in RAM only, so a restart voids every approval."""

import json
import secrets
import threading
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from yantrik.host.auditlog import Audit
from yantrik.host.uptime import since_boot
from yantrik.surface.wire import Denied, Json, NotFound, Refusal

MAX_REQUESTS_OF_A_MIND = 10
_LOOK_SECONDS = 0.25


class Standing(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DECLINED = "declined"
    EXPIRED = "expired"


class Wish(NamedTuple):
    """One exact call. An approval is good for an equal wish and no other."""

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
    wish: Wish
    seconds: float
    deadline: float
    standing: Standing = Standing.WAITING

    def as_json(self) -> Json:
        left = max(round(self.deadline - since_boot()), 0)
        shown = {"id": self.id, "args": json.loads(self.wish.args), "seconds_left": left}
        return self.wish._asdict() | shown | {"standing": self.standing.value}


class Approvals:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._changed = threading.Condition()
        self._requests: dict[str, Request] = {}

    def request(self, wish: Wish, seconds: float) -> Request:
        """Ask the person. Asking again gives the same request, so a retry does not nag."""
        with self._changed:
            theirs = [r for r in self._live().values() if r.wish.mind == wish.mind]
            if same := next((r for r in theirs if r.wish == wish), None):
                return same
            if len(theirs) >= MAX_REQUESTS_OF_A_MIND:
                self._audit.record(wish.mind, wish.name, None, "refused: too many requests")
                raise Denied(f"{len(theirs)} requests of this mind are open. Wait for them.")
            new = Request(secrets.token_hex(4), wish, seconds, since_boot() + seconds)
            self._requests[new.id] = new
            self._audit.record(wish.mind, wish.name, new.id, "asked for approval")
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
            self._audit.record("person", request.wish.name, request.id, request.standing)
            self._changed.notify_all()
            return request

    def spend(self, request_id: str, wish: Wish) -> Request:
        """The request, which is gone from now on if it was approved."""
        with self._changed:
            request = self._live().get(request_id)
            if request is None or request.wish.mind != wish.mind:
                self._audit.record(wish.mind, wish.name, None, "refused: no such approval")
                raise Denied("that approval is unknown, used or expired. Call without 'grant'.")
            if request.wish != wish:
                self._audit.record(wish.mind, wish.name, request.id, "refused: other arguments")
                raise Denied("that approval is for another call. Repeat the arguments exactly.")
            if request.standing is Standing.APPROVED:
                del self._requests[request.id]
            return request

    def wait(self, request_id: str, mind: str | None, seconds: float) -> Standing:
        """How a request stands once it is settled, or after that long. No mind: any request."""
        end = time.monotonic() + seconds
        with self._changed:
            while True:
                request = self._live().get(request_id)
                if request is None or mind not in (None, request.wish.mind):
                    return Standing.EXPIRED
                if request.standing is not Standing.WAITING or time.monotonic() >= end:
                    return request.standing
                self._changed.wait(_LOOK_SECONDS)

    def withdraw(self, request_id: str) -> None:
        with self._changed:
            if request := self._requests.pop(request_id, None):
                self._audit.record(request.wish.mind, request.wish.name, request.id, "withdrawn")
            self._changed.notify_all()

    def reopen(self, mind: str) -> None:
        """Let a mind ask again for what was declined."""
        with self._changed:
            self._requests = {
                key: request
                for key, request in self._requests.items()
                if (request.wish.mind, request.standing) != (mind, Standing.DECLINED)
            }

    def waiting(self) -> list[Request]:
        with self._changed:
            return [r for r in self._live().values() if r.standing is Standing.WAITING]

    def _live(self) -> dict[str, Request]:
        for request in [r for r in self._requests.values() if r.deadline <= since_boot()]:
            del self._requests[request.id]
            if request.standing is not Standing.DECLINED:
                wish = request.wish
                self._audit.record(wish.mind, wish.name, request.id, Standing.EXPIRED)
        return self._requests
