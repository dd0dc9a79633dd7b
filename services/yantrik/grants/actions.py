"""The arbiter's actions."""

import time
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from pydantic import Field

from yantrik.grants import decisions
from yantrik.grants.arbiter import Arbiter
from yantrik.grants.audit import ALLOWED
from yantrik.grants.registry import LAST_SANDBOX_UID, Mind, Registry, boot_id, hash_token, new_token
from yantrik.host.settings import ZoneName
from yantrik.host.validation import suggest
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.policy import rights
from yantrik.policy.rights import NOTHING, Rights
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Flag, MindName
from yantrik.surface.callers import ANY_MIND, DECIDE, Caller, Request
from yantrik.surface.wire import Denied, Json, NotFound, Refusal

MAX_MINDS = 256
MAX_OPEN_RUNS = 64


@dataclass(frozen=True)
class Call:
    arbiter: Arbiter
    caller: Caller
    action: str
    enforced: bool  # under systemd, where the person's programs cannot touch the baseline

    def need_password(self) -> None:
        """Any program of the person's can use this socket. Only their password gives uid 0."""
        if self.enforced and not self.caller.is_root:
            raise Denied(f"{self.action} needs the person's password. Use the yantrik command.")

    def record(self, mind: str | None, outcome: str) -> None:
        self.arbiter.audit.change(self.caller.name, self.action, mind, outcome)


class OneMind(Arguments):
    name: MindName


class NewMind(OneMind):
    grants: list[Flag] = Field([], max_length=64)


class Question(Arguments):
    uid: int
    token: str | None = None
    token_hash: str | None = Field(None, max_length=64, description="For a spooled event")
    action: str | None = Field(None, max_length=100)
    needs: list[str] = Field([], max_length=64)
    app: str | None = Field(None, pattern=rights.APP_NAME, description="When the shell asks")


class Approval(Arguments):
    seen: str = Field(description="The `fingerprint` that show_grants gave with the difference")


class RunToken(Arguments):
    token: str


class AuditListing(Arguments):
    id: str = Field("", description="Only changes to minds whose name starts with this")
    who: str | None = None
    allowed: bool = Field(False, description="Include the calls that were allowed")
    limit: int = Field(50, ge=1, le=100_000)
    zone: ZoneName = ""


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
    if args.name not in _names(call.arbiter):
        raise NotFound(f"No mind is named {args.name}. See them with: yantrik mind list")
    return {"name": args.name} | call.arbiter.rights(args.name).as_json()


@action(Grade.SENSITIVE)
def companion_token(call: Call, args: Arguments) -> Json:
    """For the shell: a token of the mind `companion`, good until the arbiter stops."""
    return {"token": call.arbiter.companion_token}


@action(Grade.SAFE)
def show_grants(call: Call, args: Arguments) -> Json:
    """Each mind's grants, what waits for approval, and any fault in the file."""
    arbiter = call.arbiter
    return {
        "file": str(arbiter.file),
        "damage": arbiter.damage,
        "warnings": arbiter.policy.warnings,
        "advisory": not call.enforced,
        "fingerprint": arbiter.policy.fingerprint,
        "minds": [_standing(arbiter, name) for name in sorted(_names(arbiter))],
        "flags": rights.FLAGS,
    }


@action(Grade.SENSITIVE)
def approve(call: Call, args: Approval) -> Json:
    """Make all that the grants file says take effect."""
    call.need_password()
    arbiter = call.arbiter
    _need_sound_file(arbiter)
    if args.seen != arbiter.policy.fingerprint:
        raise Refusal("STALE: the grants file has changed meanwhile. Run: yantrik grants approve")
    gained = {name: found for name in arbiter.policy.minds if (found := arbiter.waiting(name))}
    with arbiter.changing() as registry:
        registry.approved = dict(arbiter.policy.minds)
        for name, found in gained.items():
            call.record(name, f"widened: {', '.join(found)}")
    return {"approved": gained}


@action(Grade.SENSITIVE)
def add_mind(call: Call, args: NewMind) -> Json:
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
    return _standing(arbiter, name) | {"token": token}


@action(Grade.SENSITIVE)
def rotate_token(call: Call, args: OneMind) -> Json:
    """Give a mind a new token. Its old one, and those of its runs, stop working."""
    call.need_password()
    token = new_token()
    with call.arbiter.changing() as registry:
        mind = _added(registry, args.name)
        mind.token_hash, mind.runs = hash_token(token), {}
        call.record(args.name, "new token")
    return {"name": args.name, "token": token}


@action(Grade.SENSITIVE)
def remove_mind(call: Call, args: OneMind) -> Json:
    """Take away a mind's tokens and all that was approved for it. What it wrote stays."""
    with call.arbiter.changing() as registry:
        if args.name not in _names(call.arbiter):
            raise NotFound(f"No mind is named {args.name}. See them with: yantrik mind list")
        registry.minds.pop(args.name, None)
        registry.approved.pop(args.name, None)
    call.record(args.name, "removed")
    return {"removed": args.name}


@action(Grade.SENSITIVE)
def open_run(call: Call, args: OneMind) -> Json:
    """A mind's own uid, and a token that lasts until close_run or a reboot."""
    call.need_password()
    token, boot = new_token(), boot_id()
    with call.arbiter.changing() as registry:
        mind = _added(registry, args.name)
        if mind.uid is None:
            if registry.next_uid > LAST_SANDBOX_UID:
                raise Refusal("Every sandbox uid has been given out. Run it as an earlier mind.")
            mind.uid, registry.next_uid = registry.next_uid, registry.next_uid + 1
        live = [hashed for hashed, opened in mind.runs.items() if opened == boot]
        mind.runs = dict.fromkeys([*live, hash_token(token)][-MAX_OPEN_RUNS:], boot)
        call.record(args.name, f"run as uid {mind.uid}")
    return {"uid": mind.uid, "token": token}


@action(Grade.STANDARD)
def close_run(call: Call, args: RunToken) -> Json:
    """End a run's token."""
    hashed = hash_token(args.token)
    with call.arbiter.changing() as registry:
        closed = [name for name, mind in registry.minds.items() if mind.runs.pop(hashed, None)]
    for name in closed:
        call.record(name, "run ended")
    return {"closed": bool(closed)}


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Changes of rights and refused calls, newest first."""
    zone = find_zone(args.zone or local_zone_name())
    wanted = (
        entry | {"at": datetime.fromtimestamp(entry["at"], zone).isoformat()}
        for entry in call.arbiter.audit.newest_first()
        if (args.allowed or entry["outcome"] != ALLOWED)
        and (entry["id"] or "").startswith(args.id.lower())
        and args.who in (None, entry["who"])
    )
    return {"entries": list(islice(wanted, args.limit))}


def _names(arbiter: Arbiter) -> set[str]:
    return {*arbiter.policy.minds, *arbiter.registry.approved, *arbiter.registry.minds}


def _standing(arbiter: Arbiter, name: str) -> Json:
    mind, wanted = arbiter.registry.minds.get(name), arbiter.policy.minds.get(name)
    return {
        "name": name,
        **arbiter.rights(name).as_json(),
        "waiting": arbiter.waiting(name),
        "in_file": wanted and wanted.as_json(),
        "approved": arbiter.registry.approved.get(name, NOTHING).as_json(),
        "has_token": mind is not None,
        "uid": mind and mind.uid,
    }


def _added(registry: Registry, name: str) -> Mind:
    if name not in registry.minds:
        hint = f"{suggest(name, registry.minds)} Or add" if registry.minds else "Add"
        raise NotFound(f"No mind named {name} has a token. {hint} it: yantrik mind add {name}")
    return registry.minds[name]


def _need_sound_file(arbiter: Arbiter) -> None:
    if arbiter.damage:
        raise Refusal(f"Mend the grants file first. {arbiter.damage}")
