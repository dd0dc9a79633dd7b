"""Who a caller is, and what it may do now."""

from pydantic import Field

from yantrik.grants import decisions
from yantrik.grants.actions.minds import OneMind, all_names
from yantrik.grants.call import Call
from yantrik.policy import rights
from yantrik.policy.rights import Rights
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.callers import ANY_MIND, DECIDE, Request
from yantrik.surface.wire import Json, NotFound


class Question(Arguments):
    uid: int
    token: str | None = None
    token_hash: str | None = Field(None, max_length=64, description="For a spooled event")
    action: str | None = Field(None, max_length=100)
    needs: list[str] = Field([], max_length=64)
    app: str | None = Field(None, pattern=rights.APP_NAME, description="When the shell asks")


@action(Grade.SAFE, ANY_MIND)
def whoami(call: Call, args: Arguments) -> Json:
    """The caller's name, and the grants that it has now."""
    caller = call.caller
    held = Rights(frozenset(rights.FLAGS) if caller.is_person else caller.grants, caller.namespaces)
    trouble = decisions.DAMAGED if call.arbiter.damage and not caller.is_person else None
    who = {"name": caller.name, "is_person": caller.is_person, "console": caller.by_console}
    return who | {"trouble": trouble} | held.as_json()


@action(Grade.SAFE, DECIDE)
def decide(call: Call, args: Question) -> Json:
    """For a service: which mind a uid and token stand for, if it has one of the needed grants."""
    # Else the person's programs could forge a service's decisions in the log.
    if call.caller.is_person and args.app is None:
        call.need_password()
    prefix = f"{args.app}." if args.app else ""
    request = Request(prefix + args.action, frozenset(args.needs)) if args.action else None
    mind = decisions.decide(call.arbiter, args.uid, args.token, request, args.token_hash)
    held = Rights(mind.grants, mind.namespaces)
    return {"name": mind.name, "console": mind.by_console} | held.as_json()


@action(Grade.SAFE, DECIDE)
def rights_of(call: Call, args: OneMind) -> Json:
    """For a service: what a mind may do now."""
    if args.name not in all_names(call.arbiter):
        raise NotFound(f"No mind is named {args.name}. See them with: yantrik mind list")
    return {"name": args.name} | call.arbiter.rights(args.name).as_json()


@action(Grade.SENSITIVE)
def companion_token(call: Call, args: Arguments) -> Json:
    """For the shell: a token of the mind `companion`, good until the arbiter stops."""
    return {"token": call.arbiter.companion_token}
