"""Incognito and the audit log."""

from pydantic import Field

from yantrik.memory.core import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing, Zoned
from yantrik.surface.wire import Json


class Switch(Zoned):
    on: bool | None = Field(None, description="Leave it out to only ask")


@action(Grade.SENSITIVE)
def incognito(call: Call, args: Switch) -> Json:
    """While it is on, no caller reads anything from memory or leaves anything in it."""
    with call.core.library.writing:
        if args.on not in (None, call.core.incognito):
            call.core.set_incognito(bool(args.on))
            call.record((None, "on" if args.on else "off"))
    return {"incognito": call.core.incognito}


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Every change and who made it, newest first."""
    entries = args.select(call.core.audit.newest_first())
    return {"entries": [entry | {"at": call.iso(entry["at"])} for entry in entries]}
