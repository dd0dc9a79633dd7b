"""Deciding which mind is calling, and whether it may make its request."""

from yantrik.grants.arbiter import Arbiter
from yantrik.grants.audit import ALLOWED
from yantrik.grants.registry import boot_id, hash_token
from yantrik.policy.rights import COMPANION, FLAGS
from yantrik.surface.callers import (
    CONSOLE,
    CONSOLE_LINK,
    OPEN_CONSOLE,
    Caller,
    Request,
    missing_grant,
)
from yantrik.surface.wire import Denied

# The cause stays out of it: it may quote the file, which is not a mind's to read.
DAMAGED = "the grants file is damaged, so every mind is refused. See: yantrik grants check"


def decide(
    arbiter: Arbiter,
    uid: int,
    token: str | None,
    request: Request | None,
    spooled: str | None = None,
) -> Caller:
    """Return the caller, or raise Denied. Each decision about a mind is logged.

    `spooled` is the hash of the token with which a hook left an event.
    """
    action = request.action if request else "describe"
    with arbiter.lock:
        if token is not None and (person := _at_the_console(arbiter, uid, token, request)):
            return person
        arbiter.refresh()
        try:
            name = _mind_name(arbiter, uid, None if token is None else hash_token(token), spooled)
        except Denied:
            cause = "no token" if token is None and not spooled else "bad token"
            arbiter.audit.decision(f"uid {uid}", action, f"denied: {cause}")
            raise
        rights = arbiter.rights(name)
        mind = Caller(name, grants=rights.flags, namespaces=rights.namespaces)
        if request and not mind.may(request.needs):
            cause, refusal = _refusal(arbiter, name, request)
            arbiter.audit.decision(name, action, f"denied: {cause}")
            raise refusal
        arbiter.audit.decision(name, action, ALLOWED)
        return mind


def _at_the_console(
    arbiter: Arbiter, uid: int, token: str, request: Request | None
) -> Caller | None:
    """Return the person if the token is the console's. A sandboxed mind cannot use such a token."""
    if any(mind.uid == uid for mind in arbiter.registry.minds.values()):
        return None
    if request and request.needs == {OPEN_CONSOLE} and arbiter.consoles.is_link(token):
        return CONSOLE_LINK
    return CONSOLE if arbiter.consoles.use(token) else None


def _mind_name(arbiter: Arbiter, uid: int, hashed: str | None, spooled: str | None) -> str:
    minds = arbiter.registry.minds
    sandboxed = next((name for name, mind in minds.items() if mind.uid == uid), None)
    if spooled and not sandboxed:  # a run's token may have ended since, and its uid is enough
        hashed = spooled
    if hashed is None:
        if sandboxed is None:
            raise Denied(f"uid {uid} is not the account that the 'person' setting names.")
        return sandboxed
    if sandboxed is None and hashed == hash_token(arbiter.companion_token):
        return COMPANION
    for name, mind in minds.items():
        if hashed == mind.token_hash and not mind.approved:
            raise Denied("this token was restored, and waits for: yantrik grants approve")
        valid = hashed == mind.token_hash or (
            hashed in mind.runs and mind.runs[hashed] == boot_id()
        )
        if valid and sandboxed in (None, name):
            return name
    raise Denied("this token belongs to no known mind. Get one with: yantrik mind add NAME")


def _refusal(arbiter: Arbiter, name: str, request: Request) -> tuple[str, Denied]:
    """Return the cause for the log, and the error for the mind."""
    if request.needs.isdisjoint(FLAGS):
        return "for the person", missing_grant(request._replace(needs=frozenset()))
    if arbiter.damage:
        return "damaged file", Denied(DAMAGED)
    if waiting := request.needs.intersection(arbiter.waiting(name)):
        flag = min(waiting)
        return f"{flag} awaits approval", Denied(
            f"{request.action} needs the grant {flag!r}, which waits for the person to run: "
            "yantrik grants approve"
        )
    return "no grant", missing_grant(request)
