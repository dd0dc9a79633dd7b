"""Showing and approving grants, adding and removing minds, and their runs in the sandbox."""

import time

from pydantic import Field

from yantrik.contracts import grants as results
from yantrik.grants.arbiter import Arbiter
from yantrik.grants.call import Call
from yantrik.grants.registry import LAST_SANDBOX_UID, Mind, Registry, boot_id, hash_token, new_token
from yantrik.host.validation import suggest
from yantrik.policy.rights import FLAGS, NOTHING, Rights
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Flag, MindName
from yantrik.surface.wire import NotFound, Refusal

MAX_MINDS = 256
MAX_OPEN_RUNS = 64


class OneMind(Arguments):
    name: MindName


class NewMind(OneMind):
    grants: list[Flag] = Field([], max_length=64)


class Approval(Arguments):
    seen: str = Field(description="The `fingerprint` that show_grants gave with the difference")


class RunToken(Arguments):
    token: str


@action(Grade.SAFE)
def show_grants(call: Call, args: Arguments) -> results.GrantsStatus:
    """Show each mind's grants, what waits for approval, and any fault in the file."""
    arbiter = call.arbiter
    return {
        "file": str(arbiter.file),
        "damage": arbiter.damage,
        "warnings": arbiter.policy.warnings,
        "advisory": not call.enforced,
        "fingerprint": arbiter.fingerprint,
        "minds": [_status(arbiter, name) for name in sorted(arbiter.names)],
        "flags": FLAGS,
    }


@action(Grade.SENSITIVE)
def approve(call: Call, args: Approval) -> results.Approved:
    """Make all that the grants file says take effect, and the restored tokens of its minds."""
    call.need_password()
    arbiter = call.arbiter
    _need_sound_file(arbiter)
    if args.seen != arbiter.fingerprint:
        raise Refusal("STALE: the grants file has changed meanwhile. Run: yantrik grants approve")
    gained = {name: found for name in arbiter.policy.minds if (found := arbiter.waiting(name))}
    with arbiter.changing() as registry:
        registry.approved = dict(arbiter.policy.minds)
        for name, found in gained.items():
            if name in registry.minds:
                registry.minds[name].approved = True
            call.record(name, f"widened: {', '.join(found)}")
    return {"approved": gained}


@action(Grade.SENSITIVE)
def add_mind(call: Call, args: NewMind) -> results.AddedMind:
    """Give a mind a token, and approve those of the given grants that its entry in the file has."""
    call.need_password()
    arbiter, name, token = call.arbiter, args.name, new_token()
    _need_sound_file(arbiter)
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
    return {**_status(arbiter, name), "token": token}


@action(Grade.SENSITIVE)
def rotate_token(call: Call, args: OneMind) -> results.RotatedToken:
    """Give a mind a new token. Its old one, and those of its runs, stop working."""
    call.need_password()
    token, old = new_token(), _with_token(call.arbiter.registry, args.name)
    successor = Mind(token_hash=hash_token(token), added_at=old.added_at, uid=old.uid)
    call.arbiter.revoke(args.name, successor)
    call.record_if_possible(args.name, "new token")
    return {"name": args.name, "token": token}


@action(Grade.SENSITIVE)
def remove_mind(call: Call, args: OneMind) -> results.RemovedMind:
    """Take away a mind's tokens and all that was approved for it. What it wrote stays."""
    call.need_mind(args.name)
    call.arbiter.revoke(args.name)
    call.record_if_possible(args.name, "removed")
    return {"removed": args.name}


@action(Grade.SENSITIVE)
def open_run(call: Call, args: OneMind) -> results.OpenedRun:
    """Start a sandboxed run: get the mind's uid, and a token good until close_run or a reboot."""
    call.need_password()
    token, boot = new_token(), boot_id()
    with call.arbiter.changing() as registry:
        mind = _with_token(registry, args.name)
        if mind.uid is None:
            if registry.next_uid > LAST_SANDBOX_UID:
                raise Refusal("Every sandbox uid has been given out. Run it as an earlier mind.")
            mind.uid, registry.next_uid = registry.next_uid, registry.next_uid + 1
        live = [hashed for hashed, opened in mind.runs.items() if opened == boot]
        mind.runs = dict.fromkeys([*live, hash_token(token)][-MAX_OPEN_RUNS:], boot)
        call.record(args.name, f"run as uid {mind.uid}")
    return {"uid": mind.uid, "token": token}


@action(Grade.STANDARD)
def close_run(call: Call, args: RunToken) -> results.ClosedRun:
    """End a run's token."""
    hashed = hash_token(args.token)
    with call.arbiter.changing() as registry:
        closed = [name for name, mind in registry.minds.items() if mind.runs.pop(hashed, None)]
    for name in closed:
        call.record(name, "run ended")
    return {"closed": bool(closed)}


def _status(arbiter: Arbiter, name: str) -> results.MindStatus:
    mind, wanted = arbiter.registry.minds.get(name), arbiter.policy.minds.get(name)
    return {
        "name": name,
        **arbiter.rights(name).as_json(),
        "waiting": arbiter.waiting(name),
        "in_file": wanted.as_json() if wanted else None,
        "approved": arbiter.registry.approved.get(name, NOTHING).as_json(),
        "has_token": mind is not None,
        "uid": mind.uid if mind else None,
    }


def _with_token(registry: Registry, name: str) -> Mind:
    if name not in registry.minds:
        hint = f"{suggest(name, registry.minds)} Or add" if registry.minds else "Add"
        raise NotFound(f"No mind named {name} has a token. {hint} it: yantrik mind add {name}")
    return registry.minds[name]


def _need_sound_file(arbiter: Arbiter) -> None:
    if arbiter.damage:
        raise Refusal(f"Mend the grants file first. {arbiter.damage}")
