"""Incognito and the audit log."""

from itertools import islice

from pydantic import Field

from yantrik.memory.actions.arguments import Label, Zoned
from yantrik.memory.core import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.wire import Json


class Switch(Zoned):
    on: bool | None = Field(None, description="Leave it out to only ask")


class AuditListing(Zoned):
    id: Label = Field("", description="Only entries whose id starts with this")
    who: Label | None = None
    limit: int = Field(50, ge=1, le=100_000)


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
    wanted = (
        entry | {"at": call.iso(entry["at"])}
        for entry in call.core.audit.newest_first()
        if (entry["id"] or "").startswith(args.id.lower()) and args.who in (None, entry["who"])
    )
    return {"entries": list(islice(wanted, args.limit))}
