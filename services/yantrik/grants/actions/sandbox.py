"""The uid and token of a run in the sandbox."""

from yantrik.grants.actions.minds import OneMind, added
from yantrik.grants.call import Call
from yantrik.grants.registry import LAST_SANDBOX_UID, boot_id, hash_token, new_token
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json, Refusal

MAX_OPEN_RUNS = 64


class RunToken(Arguments):
    token: str


@action(Grade.SENSITIVE)
def open_run(call: Call, args: OneMind) -> Json:
    """A mind's own uid, and a token that lasts until close_run or a reboot."""
    call.need_password()
    token, boot = new_token(), boot_id()
    with call.arbiter.changing() as registry:
        mind = added(registry, args.name)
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
