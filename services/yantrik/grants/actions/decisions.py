"""Who a caller is, and what it may do now."""

from pydantic import Field

from yantrik.contracts import grants as results
from yantrik.grants import decisions
from yantrik.grants.actions.minds import OneMind
from yantrik.grants.call import Call
from yantrik.policy import rights
from yantrik.policy.rights import Rights
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.callers import ANY_MIND, DECIDE, Caller, Request


class Question(Arguments):
    uid: int
    token: str | None = None
    token_hash: str | None = Field(None, max_length=64, description="For a spooled event")
    action: str | None = Field(None, max_length=100)
    needs: list[str] = Field([], max_length=64)
    app: str | None = Field(None, pattern=rights.APP_NAME, description="When the shell asks")


@action(Grade.SAFE, ANY_MIND)
def whoami(call: Call, args: Arguments) -> results.Identity:
    """Show the caller's name, and the grants that it has now."""
    caller = call.caller
    flags = frozenset(rights.FLAGS) if caller.is_person else caller.grants
    trouble = decisions.DAMAGED if call.arbiter.damage and not caller.is_person else None
    return {**_decision(caller, flags), "is_person": caller.is_person, "trouble": trouble}


@action(Grade.SAFE, DECIDE)
def decide(call: Call, args: Question) -> results.Decision:
    """For a service: name the mind that a uid and token stand for, if it has a needed grant."""
    # Else the person's programs could forge a service's decisions in the log.
    if call.caller.is_person and args.app is None:
        call.need_password()
    prefix = f"{args.app}." if args.app else ""
    request = Request(prefix + args.action, frozenset(args.needs)) if args.action else None
    mind = decisions.decide(call.arbiter, args.uid, args.token, request, args.token_hash)
    return _decision(mind, mind.grants)


@action(Grade.SAFE, DECIDE)
def rights_of(call: Call, args: OneMind) -> results.MindRights:
    """For a service: show what a mind may do now."""
    call.need_mind(args.name)
    return {"name": args.name, **call.arbiter.rights(args.name).as_json()}


@action(Grade.SENSITIVE)
def companion_token(call: Call, args: Arguments) -> results.Token:
    """For the shell: get a token of the mind `companion`, good until the arbiter stops."""
    return {"token": call.arbiter.companion_token}


def _decision(caller: Caller, flags: frozenset[str]) -> results.Decision:
    held = Rights(flags, caller.namespaces)
    return {"name": caller.name, "console": caller.by_console, **held.as_json()}
