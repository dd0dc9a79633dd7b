"""The result of a service's `audit` action."""

from collections.abc import Iterable
from typing import cast

from yantrik.contracts.common import AuditEntries, AuditEntry
from yantrik.host.appendlog import Entry
from yantrik.host.auditlog import dated


def audit_result(entries: Iterable[Entry], zone: str) -> AuditEntries:
    return {"entries": cast(list[AuditEntry], dated(entries, zone))}
