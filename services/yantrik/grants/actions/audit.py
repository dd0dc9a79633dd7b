"""Reading the arbiter's logs."""

from itertools import islice

from pydantic import Field

from yantrik.grants.audit import ALLOWED
from yantrik.grants.call import Call
from yantrik.host.auditlog import dated
from yantrik.host.settings import ZoneName
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json


class AuditListing(Arguments):
    id: str = Field("", description="Only changes to minds whose name starts with this")
    who: str | None = None
    allowed: bool = Field(False, description="Include the calls that were allowed")
    limit: int = Field(50, ge=1, le=100_000)
    zone: ZoneName = ""


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Changes of rights and refused calls, newest first."""
    wanted = (
        entry
        for entry in call.arbiter.audit.newest_first()
        if (args.allowed or entry["outcome"] != ALLOWED)
        and (entry["id"] or "").startswith(args.id.lower())
        and args.who in (None, entry["who"])
    )
    return {"entries": dated(islice(wanted, args.limit), args.zone)}
