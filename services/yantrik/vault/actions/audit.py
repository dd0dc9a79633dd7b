"""Reading the vault's audit log."""

from itertools import islice

from pydantic import Field

from yantrik.host.auditlog import dated
from yantrik.host.settings import ZoneName
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json
from yantrik.vault.call import Call


class AuditListing(Arguments):
    zone: ZoneName = ""
    id: str = Field("", description="Only about secrets whose name or id starts with this")
    who: str | None = None
    limit: int = Field(50, ge=1, le=100_000)


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Who did what, newest first. Secrets go by id when deleted, or while the vault is locked."""
    with call.turn() as keeper:
        held = keeper.contents.secrets if keeper.contents else {}
    names = {secret.id: name for name, secret in held.items()}
    wanted = (
        entry | {"id": names.get(entry["id"], entry["id"])}
        for entry in keeper.audit.newest_first()
        if args.who in (None, entry["who"])
        if (entry["id"] or "").startswith(args.id) or names.get(entry["id"], "").startswith(args.id)
    )
    return {"entries": dated(islice(wanted, args.limit), args.zone)}
