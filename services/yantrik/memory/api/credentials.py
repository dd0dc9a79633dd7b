"""Moving a stored credential to the vault, or keeping it. These are the person's alone."""

from pydantic import Field

from yantrik.contracts.memory.forget import (
    Credential,
    Credentials,
    KeptCredential,
    RedactedCredential,
)
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.api.disk import on_disk
from yantrik.memory.purge.credentials import StoredCredentials
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned


class OfferId(Zoned):
    id: str = Field(min_length=4, description="Of the offer or any of its records, or its start")


class VaultedOffer(OfferId):
    values: list[str] = Field(description="The values that the vault now holds")


@action(Grade.SAFE)
def stored_credentials(
    call: Call, args: Zoned, gate: Gate, stored: StoredCredentials
) -> Credentials:
    """Texts that were stored with a credential in them, each shown as it would be redacted."""
    return {"credentials": [] if gate.incognito else [offer.shown() for offer in stored.offers()]}


@action(Grade.SENSITIVE)
def credential_values(call: Call, args: OfferId, stored: StoredCredentials) -> Credential:
    """One stored credential with its secret values, to put them in the vault."""
    return stored.find(args.id).shown(with_values=True)


@action(Grade.DANGEROUS)
def redact_credential(
    call: Call, args: VaultedOffer, stored: StoredCredentials
) -> RedactedCredential:
    """Redact a stored credential, and queue a purge of its bytes, backups included."""
    offer = stored.find(args.id)
    with on_disk("redact the credential"):
        return {"id": offer.id, "redacted": stored.redact(call, offer, args.values)}


@action(Grade.STANDARD)
def keep_credential(call: Call, args: OfferId, stored: StoredCredentials) -> KeptCredential:
    """Leave a stored credential as it is, and private. It is not offered again."""
    stored.keep(call, offer := stored.find(args.id))
    return {"id": offer.id, "outcome": "declined"}
