"""Asking the arbiter who a caller is. Nothing is cached, so a change applies to the next call."""

import os

from yantrik.contracts.grants import Decision, MindRights
from yantrik.errors import Exit
from yantrik.host.paths import Paths
from yantrik.policy.rights import Rights
from yantrik.surface.callers import CONSOLE, Caller, Identify, Request, trusted_uids
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import ARBITER_AWAY, Denied


def ask_the_arbiter(
    paths: Paths, person_uid: int, timeout: float, app: str | None = None
) -> Identify:
    """Return a function that identifies callers. Only the shell passes `app`, the app called.

    The person is known by uid without asking, so no fault of the arbiter locks them out.
    """
    socket = paths.socket("grants")
    trusted = trusted_uids(person_uid, system=paths.system)
    # The gateway has no right to ask about a uid, and can only pass a token on.
    may_ask = os.getuid() in trusted

    def identify(uid: int, token: str | None, request: Request | None) -> Caller:
        if token is None and uid in trusted:
            return trusted[uid]
        asked = {"action": request.action, "needs": sorted(request.needs)} if request else {}
        try:
            if not may_ask:
                with Client(socket, timeout=timeout, token=token) as arbiter:
                    return as_caller(arbiter.act_typed(Decision, "whoami"))
            with Client(socket, timeout=timeout) as arbiter:
                mind = arbiter.act_typed(Decision, "decide", uid=uid, token=token, app=app, **asked)
                return as_caller(mind)
        except (RemoteError, Unavailable) as error:
            if error.exit_code == Exit.DENIED:
                raise Denied(str(error).removeprefix("GRANT: ")) from None
            raise Denied(f"{ARBITER_AWAY} {error}") from None

    return identify


def mind_named(paths: Paths, name: str, timeout: float) -> Caller:
    """Return the mind as a caller, with the rights that it has now."""
    with Client(paths.socket("grants"), timeout=timeout, hint="See: yantrik status") as arbiter:
        return as_caller(arbiter.act_typed(MindRights, "rights_of", name=name))


def as_caller(decided: MindRights) -> Caller:
    if decided.get("console"):
        return CONSOLE
    rights = Rights.from_json(decided)
    return Caller(decided["name"], grants=rights.flags, namespaces=rights.namespaces)
