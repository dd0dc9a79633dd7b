"""Reading the shell's audit log."""

from yantrik.host.auditlog import dated
from yantrik.shell.parts import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing
from yantrik.surface.wire import Json


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Tool calls, uses of apps and approvals, newest first. It holds no arguments or text."""
    return {"entries": dated(args.select(call.parts.audit.newest_first()), args.zone)}
