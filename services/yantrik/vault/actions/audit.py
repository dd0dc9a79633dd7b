"""Reading the vault's audit log."""

from itertools import islice

from pydantic import Field

from yantrik.contracts.common import AuditEntries
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing
from yantrik.surface.audit import audit_result
from yantrik.vault.call import Call


class Listing(AuditListing):
    id: str = Field("", description="Only about secrets whose name or id starts with this")


@action(Grade.SAFE)
def audit(call: Call, args: Listing) -> AuditEntries:
    """List who did what, newest first. A deleted or locked secret is shown by its id."""
    with call.turn() as keeper:
        held = keeper.contents.secrets if keeper.contents else {}
    names = {secret.id: name for name, secret in held.items()}
    wanted = (
        entry | {"id": names.get(entry["id"], entry["id"])}
        for entry in keeper.audit.newest_first()
        if args.who in (None, entry["who"])
        if (entry["id"] or "").startswith(args.id) or names.get(entry["id"], "").startswith(args.id)
    )
    return audit_result(islice(wanted, args.limit), args.zone)
