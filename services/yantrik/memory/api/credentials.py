"""Moving a stored credential to the vault, or keeping it. These are the person's alone."""

from pydantic import Field

from yantrik.memory.access import revisions
from yantrik.memory.access.gate import TO_CHANGE
from yantrik.memory.api.backup import on_disk
from yantrik.memory.core import Call
from yantrik.memory.forget import activity as traces
from yantrik.memory.model import fields
from yantrik.memory.model.fields import Item, Record
from yantrik.memory.model.records import Activity, Memory
from yantrik.memory.purge import credentials
from yantrik.memory.purge.credentials import Offer
from yantrik.memory.purge.findings import Findings
from yantrik.memory.text import wording
from yantrik.purge.vault_values import VaultValues
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import Json, NotFound, Refusal

_SHOWN_CHARACTERS = 300


class Chosen(Zoned):
    id: str = Field(min_length=4, description="Of the offer or any of its records, or its start")


class Stored(Chosen):
    values: list[str] = Field(description="The values that the vault now holds")


@action(Grade.SAFE)
def stored_credentials(call: Call, args: Zoned) -> Json:
    """Texts that were stored with a credential in them, each shown as it would be redacted."""
    found = [] if call.core.incognito else credentials.offers(call.core)
    return {"credentials": [_shown(offer) for offer in found]}


@action(Grade.SENSITIVE)
def credential_values(call: Call, args: Chosen) -> Json:
    """One offer with its values, to put them in the vault."""
    return _shown(_find(call, args.id), with_values=True)


@action(Grade.DANGEROUS)
def redact_credential(call: Call, args: Stored) -> Json:
    """Redact an offer's records, and queue a purge of their bytes, backups included."""
    core, offer = call.core, _find(call, args.id)
    values = [secret.value for secret in offer.secrets]
    if not set(values) <= set(args.values):
        raise Refusal("The text holds a secret that is not among 'values'. Run: yantrik review")
    ids, known = {item.id for item in offer.records}, VaultValues(values)

    def redacted(item: Item) -> Item:
        """Within these records and their relatives, a value goes wherever it stands."""
        by_rules = fields.by_rules(item) if item.id in ids else item
        return fields.reworded(by_rules, known.redact)

    with on_disk("redact the credential"):
        with core.library.writing:
            found = Findings()
            found.take_redactions(
                _with_relatives(call, ids), lambda items: list(map(redacted, items))
            )
            if found:
                change = found.change(core)
                core.erasures.add(found.note())
                core.library.commit(change)
                call.record(*((old.id, "redacted") for old, _ in found.redacted))
        events = traces.redact(call, lambda event: redacted(event) if event.id in ids else event)
    return {"id": offer.id, "redacted": len(found.redacted) + events}


@action(Grade.STANDARD)
def keep_credential(call: Call, args: Chosen) -> Json:
    """Leave an offer's texts as they are, and private. It is not offered again."""
    offer = _find(call, args.id)
    with call.core.library.writing:
        classes = {item.id: item.sensitivity for item in offer.records}
        call.core.classes.note_ids(classes, chosen=True)
        call.record((offer.id, "kept private"))
    return {"id": offer.id, "outcome": "declined"}


def _find(call: Call, prefix: str) -> Offer:
    call.refuse_in_incognito()
    offers = credentials.offers(call.core)
    found = [one for one in offers if any(item.id.startswith(prefix) for item in one.records)]
    if len(found) != 1:
        raise NotFound("No one proposal or credential has that id. See: yantrik review --list")
    return found[0]


def _with_relatives(call: Call, ids: set[str]) -> list[Record]:
    """The records as they are now. A revision, triple or conflict may quote a memory's value."""
    view = call.view(TO_CHANGE)
    records = view.index.records(list(ids))
    memories = [item for item in records if isinstance(item, Memory)]
    versions = [version for memory in memories for version in revisions.versions(view, memory)]
    resting = (link for memory in versions for link in view.index.links.resting_on(memory.id))
    return list({item.id: item for item in (*records, *versions, *resting)}.values())


def _shown(offer: Offer, *, with_values: bool = False) -> Json:
    first = fields.by_rules(offer.records[0])
    text = f"{first.text} {first.error}" if isinstance(first, Activity) else first.text
    secrets = [
        {"kind": secret.kind, "name": offer.name_of(secret)}
        | {"common": credentials.is_common(secret.value)}
        | ({"value": secret.value} if with_values else {})
        for secret in offer.secrets
    ]
    return {
        "id": offer.id,
        "found_in": type(first).__name__.lower(),
        "text": wording.line(text, _SHOWN_CHARACTERS),
        "records": [item.id for item in offer.records],
        "secrets": secrets,
    }
