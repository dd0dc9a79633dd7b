"""Credentials that were stored before a rule could find them, grouped into offers for the vault."""

import re
from dataclasses import dataclass

import numpy as np

from yantrik.memory.core import Core
from yantrik.memory.ingest.classifier import PRIVATE
from yantrik.memory.model import fields
from yantrik.memory.model.records import Activity, Fix, Memory, Triple
from yantrik.redaction import Secret
from yantrik.redaction.values import is_pronounceable
from yantrik.redaction.vocabulary import ACCOUNTS, DESCRIBING

Holder = Memory | Triple | Fix | Activity

_SAY_NOTHING = DESCRIBING | {"cvv", "cvc", "exp", "code", "codes", "seed", "phrase", "answer"}
_NAME_WORD = re.compile(r"(?<![\w@.-])[^\W\d_]{2,30}(?![@.]?[^\W_])")
_VARIABLE = re.compile(r"([A-Za-z]+(?:_[A-Za-z]+){1,4})[ =:\"']+$")
_clean: set[int] = set()


@dataclass(frozen=True)
class Offer:
    """A memory with its revisions and triples, and any other record that has the same secrets."""

    records: list[Holder]  # the most current first
    secrets: list[Secret]

    @property
    def id(self) -> str:
        return self.records[0].id

    def name_of(self, secret: Secret) -> str:
        """A name for the vault, from the words before the secret: "netflix-password"."""
        texts = (text for item in self.records for text in (item.text, *fields.texts_of(item)))
        before, _, after = next((t for t in texts if secret.value in t), "").partition(secret.value)
        for other in self.secrets:
            before, after = (part.replace(other.value, " ") for part in (before, after))
        if variable := _VARIABLE.search(before[-100:]):
            return variable[1].lower().replace("_", "-")
        near = [*_NAME_WORD.findall(before[-200:])[::-1], *_NAME_WORD.findall(after[:60])]
        names = [word for word in near if word.lower() not in _SAY_NOTHING]
        best = min(names, key=lambda w: (w.lower() not in ACCOUNTS, w.islower()), default="stored")
        kind = "cvv" if secret.kind == "card" and len(secret.value) <= 4 else secret.kind
        return f"{best.lower()}-{kind}"


def is_common(value: str) -> bool:
    """Whether other texts may hold it by chance, as they may "butterfly", "St Ives" or "737"."""
    if value.isdigit():
        return len(value) < 8
    words = value.replace("-", " ").split()
    return len(value) < 6 or (len(words) < 3 and all(map(is_pronounceable, words)))


def offers(core: Core) -> list[Offer]:
    """Such records were made private when the rules changed, so no other row is looked at."""
    with core.library.reading:
        index = core.library.index
        private = index.catalog.matching("sensitivity", lambda name: PRIVATE in name)
        rows = np.flatnonzero(private).tolist()
        memories = list(map(index.catalog.memory, rows))
        others: list[Holder] = [*index.links.triples, *index.links.fixes, *core.activity.stored()]
    memories.sort(key=lambda memory: (memory.superseded_by is not None, -memory.at))
    successors = {memory.id: memory.superseded_by for memory in memories}
    families: dict[str, Offer] = {}
    for item in (*memories, *(other for other in others if PRIVATE in other.sensitivity)):
        if item.id not in core.classes.chosen and (secrets := secrets_in(item)):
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
    if (key := hash((item.id, *fields.texts_of(item)))) not in _clean:
        fields.by_rules(item, taken)
    if not taken:
        _clean.add(key)
    return list({secret.value: secret for secret in taken}.values())


def _family(item: Holder, successors: dict[str, str | None]) -> str:
    """The id of the newest revision of the memory that the record is, or rests on."""
    newest = (item.memory_id if isinstance(item, Triple) else None) or item.id
    seen = {newest}
    while (successor := successors.get(newest)) and successor not in seen:
        seen.add(newest := successor)
    return newest
