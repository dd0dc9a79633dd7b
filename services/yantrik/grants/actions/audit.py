"""Reading the arbiter's logs."""

from pydantic import Field

from yantrik.contracts.common import AuditEntries
from yantrik.grants.audit import ALLOWED
from yantrik.grants.call import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing
from yantrik.surface.audit import audit_result


class Listing(AuditListing):
    id: str = Field("", description="Only changes to minds whose name starts with this")
    allowed: bool = Field(False, description="Include the calls that were allowed")


@action(Grade.SAFE)
def audit(call: Call, args: Listing) -> AuditEntries:
    """List changes of rights and refused calls, newest first."""
    entries = call.arbiter.audit.newest_first()
    wanted = (entry for entry in entries if args.allowed or entry["outcome"] != ALLOWED)
    return audit_result(args.select(wanted), args.zone)
