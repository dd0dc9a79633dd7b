"""Finding credentials that were stored before a rule could detect them.

The records that share a secret form an offer. The person either moves its secrets to the vault,
which redacts the records, or keeps the records as they are, and private.
"""

import re
from dataclasses import dataclass

from yantrik.contracts.memory.forget import Credential, FoundSecret
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.model import user_text
from yantrik.memory.model.records import PRIVATE, Activity, Fix, Memory, Record, Triple
from yantrik.memory.model.user_text import Item
from yantrik.memory.purge.secrets import SecretRedactor
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.text import wording
from yantrik.purge.vault_values import VaultValues
from yantrik.redaction import Secret
from yantrik.redaction.values import is_pronounceable
from yantrik.redaction.vocabulary import ACCOUNTS, DESCRIBING
from yantrik.surface.ids import find_by_prefix
from yantrik.surface.wire import Refusal

Holder = Memory | Triple | Fix | Activity

_GENERIC_WORDS = DESCRIBING | {"cvv", "cvc", "exp", "code", "codes", "seed", "phrase", "answer"}
_NAME_WORD = re.compile(r"(?<![\w@.-])[^\W\d_]{2,30}(?![@.]?[^\W_])")
_VARIABLE = re.compile(r"([A-Za-z]+(?:_[A-Za-z]+){1,4})[ =:\"']+$")
_SHOWN_CHARACTERS = 300
_without_secrets: set[int] = set()


@dataclass(frozen=True)
class Offer:
    """A memory with its revisions and triples, and any other record that has the same secrets."""

    records: list[Holder]  # the most current first
    secrets: list[Secret]

    @property
    def id(self) -> str:
        return self.records[0].id

    def shown(self, *, with_values: bool = False) -> Credential:
        first = user_text.redact_by_rules(self.records[0])
        text = f"{first.text} {first.error}" if isinstance(first, Activity) else first.text
        secrets = []
        for secret in self.secrets:
            name, common = self.name_of(secret), is_common(secret.value)
            secrets.append(FoundSecret(kind=secret.kind, name=name, common=common))
            if with_values:
                secrets[-1]["value"] = secret.value
        return {
            "id": self.id,
            "found_in": type(first).__name__.lower(),
            "text": wording.line(text, _SHOWN_CHARACTERS),
            "records": [item.id for item in self.records],
            "secrets": secrets,
        }

    def name_of(self, secret: Secret) -> str:
        """Suggest a name for the vault from the words near the secret, like "netflix-password"."""
        texts = (text for item in self.records for text in (item.text, *user_text.texts_of(item)))
        before, _, after = next((t for t in texts if secret.value in t), "").partition(secret.value)
        for other in self.secrets:
            before, after = (part.replace(other.value, " ") for part in (before, after))
        if variable := _VARIABLE.search(before[-100:]):
            return variable[1].lower().replace("_", "-")
        near = [*_NAME_WORD.findall(before[-200:])[::-1], *_NAME_WORD.findall(after[:60])]
        names = [word for word in near if word.lower() not in _GENERIC_WORDS]
        best = min(names, key=lambda w: (w.lower() not in ACCOUNTS, w.islower()), default="stored")
        kind = "cvv" if secret.kind == "card" and len(secret.value) <= 4 else secret.kind
        return f"{best.lower()}-{kind}"


def is_common(value: str) -> bool:
    """Return whether other texts may hold the value by chance, like "butterfly" or "737"."""
    if value.isdigit():
        return len(value) < 8
    words = value.replace("-", " ").split()
    return len(value) < 6 or (len(words) < 3 and all(map(is_pronounceable, words)))


@dataclass(frozen=True)
class StoredCredentials:
    gate: Gate
    classes: ClassLog
    activity: ActivityLog
    redactor: SecretRedactor

    def offers(self) -> list[Offer]:
        """Return the offers. The upgrade made their records private, so no others are read."""
        with self.gate.read_unfiltered(passages=False) as view:
            private = view.matching("sensitivity", lambda name: PRIVATE in name)
            memories = view.memories(view.rows(private))
            others: list[Holder] = [*view.links.triples, *view.links.fixes, *self.activity.stored()]
        return _grouped(memories, others, self.classes.chosen)

    def find(self, untrusted_id: str) -> Offer:
        def starting_with(prefix: str) -> list[Offer]:
            return [o for o in self.offers() if any(r.id.startswith(prefix) for r in o.records)]

        self.gate.refuse_in_incognito()
        return find_by_prefix(
            untrusted_id, starting_with, "proposal or credential", "yantrik review --list"
        )

    def redact(self, call: Call, offer: Offer, in_the_vault: list[str]) -> int:
        """Redact an offer's records, and return how many changed."""
        values = [secret.value for secret in offer.secrets]
        if not set(values) <= set(in_the_vault):
            raise Refusal("The text holds a secret that is not among 'values'. Run: yantrik review")
        ids, known = {item.id for item in offer.records}, VaultValues(values)

        def redacted(item: Item) -> Item:
            """Apply the rules to the offer's own records, and redact its values in any record."""
            item = user_text.redact_by_rules(item) if item.id in ids else item
            return user_text.map_texts(item, known.redact)

        with self.gate.write(call) as editor:
            records = _with_relatives(editor.unfiltered(), ids)
            count = self.redactor.redact_records(editor, records, redacted)
        return count + self.redactor.redact_activity(
            call, lambda e: redacted(e) if e.id in ids else e
        )

    def keep(self, call: Call, offer: Offer) -> None:
        """Log the records' classes as the person's choice, so that they are not offered again."""
        with self.gate.write(call) as editor:
            self.classes.note_ids(
                {item.id: item.sensitivity for item in offer.records}, chosen=True
            )
            editor.record((offer.id, "kept private"))


def _with_relatives(view: UnfilteredView, ids: set[str]) -> list[Record]:
    """Return these records with their revisions and links, which may quote the same secret."""
    records = view.records(list(ids))
    memories = [item for item in records if isinstance(item, Memory)]
    revisions = [revision for memory in memories for revision in view.lineage.revisions(memory)]
    dependent = (link for memory in revisions for link in view.links.depending_on(memory.id))
    return list({item.id: item for item in (*records, *revisions, *dependent)}.values())


def _grouped(memories: list[Memory], others: list[Holder], chosen: set[str]) -> list[Offer]:
    """Group the records that hold secrets by memory, then join the groups with equal secrets."""
    memories.sort(key=lambda memory: (memory.superseded_by is not None, -memory.at))
    successors = {memory.id: memory.superseded_by for memory in memories}
    families: dict[str, Offer] = {}
    for item in (*memories, *(other for other in others if PRIVATE in other.sensitivity)):
        if item.id not in chosen and (secrets := secrets_in(item)):
            family = families.setdefault(_family(item, successors), Offer([], []))
            family.records.append(item)
            family.secrets.extend(secret for secret in secrets if secret not in family.secrets)
    merged: dict[frozenset[str], Offer] = {}
    for family in families.values():
        values = frozenset(secret.value for secret in family.secrets)
        merged.setdefault(values, Offer([], family.secrets)).records.extend(family.records)
    return list(merged.values())


def secrets_in(item: Holder) -> list[Secret]:
    taken: list[Secret] = []
    # A review asks again after every answer, so cache a hash of each record that has no secret.
    if (key := hash((item.id, *user_text.texts_of(item)))) not in _without_secrets:
        user_text.redact_by_rules(item, taken)
    if not taken:
        _without_secrets.add(key)
    return list({secret.value: secret for secret in taken}.values())


def _family(item: Holder, successors: dict[str, str | None]) -> str:
    """Return the id of the newest revision of the record, or of a triple's memory."""
    newest = (item.memory_id if isinstance(item, Triple) else None) or item.id
    seen = {newest}
    while (successor := successors.get(newest)) and successor not in seen:
        seen.add(newest := successor)
    return newest
