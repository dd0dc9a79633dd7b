"""Incognito and the audit log."""

from typing import cast

from pydantic import Field

from yantrik.contracts.common import AuditEntries, AuditEntry
from yantrik.contracts.memory.records import Read
from yantrik.host.auditlog import AuditLog
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.storage.incognito import Incognito
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import AuditListing, Zoned


class Switch(Zoned):
    on: bool | None = Field(None, description="Leave it out to only ask")


@action(Grade.SENSITIVE)
def incognito(call: Call, args: Switch, gate: Gate, switch: Incognito) -> Read:
    """While it is on, no caller reads anything from memory or leaves anything in it."""
    with gate.write(call) as editor:
        if args.on is not None and args.on != switch.on:
            switch.switch(args.on)
            editor.record((None, "on" if args.on else "off"))
    return {"incognito": switch.on}


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing, log: AuditLog) -> AuditEntries:
    """Every change and who made it, newest first."""
    entries = args.select(log.newest_first())
    return {
        "entries": [cast(AuditEntry, entry | {"at": call.iso(entry["at"])}) for entry in entries]
    }
