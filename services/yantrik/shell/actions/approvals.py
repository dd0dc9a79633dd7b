"""The person's answers to minds' requests, and the audit log that records them."""

from pydantic import Field

from yantrik.contracts.common import AuditEntries
from yantrik.contracts.shell import ApprovalRequest, ApprovalRequests, ApprovalStanding
from yantrik.policy.rights import ACT
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import AuditListing
from yantrik.surface.audit import audit_result


class OneRequest(Arguments):
    id: str = Field(max_length=64, description="The request's whole id")


class Waiting(OneRequest):
    seconds: float = Field(45, ge=0, le=120, description="How long to wait at most")


@action(Grade.SAFE)
def approvals(call: Call, args: Arguments) -> ApprovalRequests:
    """The calls that wait for the person, each with its exact arguments."""
    return {"approvals": [request.as_json() for request in call.parts.approvals.waiting()]}


@action(Grade.DANGEROUS)
def approve(call: Call, args: OneRequest) -> ApprovalRequest:
    """Let a mind make the call that it asked for, once."""
    return call.parts.approvals.settle(args.id, approved=True).as_json()


@action(Grade.STANDARD)
def decline(call: Call, args: OneRequest) -> ApprovalRequest:
    """Refuse a request, or take back an approval that has not been used."""
    return call.parts.approvals.settle(args.id, approved=False).as_json()


@action(Grade.SAFE, ACT)
def await_approval(call: Call, args: Waiting) -> ApprovalStanding:
    """Wait for the person's answer to a request: waiting, approved, declined or expired."""
    mind = None if call.caller.is_person else call.caller.name
    return {"standing": call.parts.approvals.wait(args.id, mind, args.seconds).value}


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> AuditEntries:
    """Tool calls, uses of apps and approvals, newest first. It holds no arguments or text."""
    return audit_result(args.select(call.parts.audit.newest_first()), args.zone)
