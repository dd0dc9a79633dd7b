"""Reading the brain's audit log."""

from yantrik.brain.call import Call
from yantrik.host.auditlog import dated
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing
from yantrik.surface.wire import Json


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Reminders, answers and mutes, and who made them, newest first."""
    return {"entries": dated(args.select(call.parts.audit.newest_first()), call.zone)}
