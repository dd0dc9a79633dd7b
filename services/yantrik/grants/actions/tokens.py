"""Adding and removing minds, and replacing their tokens."""

import time

from pydantic import Field

from yantrik.grants.actions.minds import OneMind, added, all_names, need_sound_file, standing
from yantrik.grants.call import Call
from yantrik.grants.registry import Mind, hash_token, new_token
from yantrik.policy.rights import NOTHING, Rights
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Flag
from yantrik.surface.wire import Json, NotFound, Refusal

MAX_MINDS = 256


class NewMind(OneMind):
    grants: list[Flag] = Field([], max_length=64)


@action(Grade.SENSITIVE)
def add_mind(call: Call, args: NewMind) -> Json:
    """Give a mind a token, and approve those of the given grants that its entry in the file has."""
    call.need_password()
    arbiter, name, token = call.arbiter, args.name, new_token()
    need_sound_file(arbiter)
    if name in arbiter.registry.minds:
        raise Refusal(f"{name} is already added. For a new token run: yantrik mind rotate {name}")
    if len(arbiter.registry.minds) >= MAX_MINDS:
        raise Refusal(f"There are {MAX_MINDS} minds. Remove one first: yantrik mind remove NAME")
    had = arbiter.rights(name)
    given = Rights(had.flags.union(args.grants), had.namespaces)
    with arbiter.changing() as registry:
        registry.minds[name] = Mind(token_hash=hash_token(token), added_at=time.time())
        registry.approved[name] = given & arbiter.policy.minds.get(name, NOTHING)
        call.record(name, f"added: {', '.join(registry.approved[name].beyond(had)) or 'no grants'}")
    return standing(arbiter, name) | {"token": token}


@action(Grade.SENSITIVE)
def rotate_token(call: Call, args: OneMind) -> Json:
    """Give a mind a new token. Its old one, and those of its runs, stop working."""
    call.need_password()
    token, old = new_token(), added(call.arbiter.registry, args.name)
    successor = Mind(token_hash=hash_token(token), added_at=old.added_at, uid=old.uid)
    call.arbiter.revoke(args.name, successor)
    call.record_if_possible(args.name, "new token")
    return {"name": args.name, "token": token}


@action(Grade.SENSITIVE)
def remove_mind(call: Call, args: OneMind) -> Json:
    """Take away a mind's tokens and all that was approved for it. What it wrote stays."""
    if args.name not in all_names(call.arbiter):
        raise NotFound(f"No mind is named {args.name}. See them with: yantrik mind list")
    call.arbiter.revoke(args.name)
    call.record_if_possible(args.name, "removed")
    return {"removed": args.name}
