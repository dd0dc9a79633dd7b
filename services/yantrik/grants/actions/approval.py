"""Showing the grants file, and making it take effect."""

from pydantic import Field

from yantrik.grants.actions.minds import all_names, need_sound_file, standing
from yantrik.grants.call import Call
from yantrik.policy import rights
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json, Refusal


class Approval(Arguments):
    seen: str = Field(description="The `fingerprint` that show_grants gave with the difference")


@action(Grade.SAFE)
def show_grants(call: Call, args: Arguments) -> Json:
    """Each mind's grants, what waits for approval, and any fault in the file."""
    arbiter = call.arbiter
    return {
        "file": str(arbiter.file),
        "damage": arbiter.damage,
        "warnings": arbiter.policy.warnings,
        "advisory": not call.enforced,
        "fingerprint": arbiter.fingerprint,
        "minds": [standing(arbiter, name) for name in sorted(all_names(arbiter))],
        "flags": rights.FLAGS,
    }


@action(Grade.SENSITIVE)
def approve(call: Call, args: Approval) -> Json:
    """Make all that the grants file says take effect, and the restored tokens of its minds."""
    call.need_password()
    arbiter = call.arbiter
    need_sound_file(arbiter)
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
