"""Credentials that were stored before a rule could find them, grouped into offers for the vault."""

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
            secrets.append(
                FoundSecret(
                    kind=secret.kind, name=self.name_of(secret), common=is_common(secret.value)
                )
            )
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
        """A name for the vault, from the words before the secret: "netflix-password"."""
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
    """Whether other texts may hold it by chance, as they may "butterfly", "St Ives" or "737"."""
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
        """Such records were made private when the rules changed, so no other row is looked at."""
        with self.gate.read_unfiltered() as view:
            memories = view.memories(
                view.rows(view.matching("sensitivity", lambda name: PRIVATE in name))
            )
            others: list[Holder] = [*view.links.triples, *view.links.fixes, *self.activity.stored()]
        return _grouped(memories, others, self.classes.chosen)

    def find(self, untrusted_id: str) -> Offer:
        def starting_with(prefix: str) -> list[Offer]:
            return [
                o for o in self.offers() if any(item.id.startswith(prefix) for item in o.records)
            ]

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
            """Within these records and their relatives, a value goes wherever it stands."""
            item = user_text.redact_by_rules(item) if item.id in ids else item
            return user_text.map_texts(item, known.redact)

        with self.gate.write(call) as writer:
            count = self.redactor.redact_records(
                writer, _with_relatives(writer.unfiltered(), ids), redacted
            )
        return count + self.redactor.redact_activity(
            call, lambda e: redacted(e) if e.id in ids else e
        )

    def keep(self, call: Call, offer: Offer) -> None:
        with self.gate.write(call) as writer:
            self.classes.note_ids(
                {item.id: item.sensitivity for item in offer.records}, chosen=True
            )
            writer.record((offer.id, "kept private"))


def _with_relatives(view: UnfilteredView, ids: set[str]) -> list[Record]:
    """A revision, triple or conflict may quote a memory's value."""
    records = view.records(list(ids))
    memories = [item for item in records if isinstance(item, Memory)]
    revisions = [revision for memory in memories for revision in view.lineage.revisions(memory)]
    resting = (link for memory in revisions for link in view.links.resting_on(memory.id))
    return list({item.id: item for item in (*records, *revisions, *resting)}.values())


def _grouped(memories: list[Memory], others: list[Holder], chosen: set[str]) -> list[Offer]:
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
    # A review asks again after every answer, so the clean ones are remembered, by a hash alone.
    if (key := hash((item.id, *user_text.texts_of(item)))) not in _without_secrets:
        user_text.redact_by_rules(item, taken)
    if not taken:
        _without_secrets.add(key)
    return list({secret.value: secret for secret in taken}.values())


def _family(item: Holder, successors: dict[str, str | None]) -> str:
    """The id of the newest revision of the memory that the record is, or rests on."""
    newest = (item.memory_id if isinstance(item, Triple) else None) or item.id
    seen = {newest}
    while (successor := successors.get(newest)) and successor not in seen:
        seen.add(newest := successor)
    return newest
