"""Checking another service's texts against the tombstones, the blocklist and the vault."""

from dataclasses import dataclass

from pydantic import Field

from yantrik.contracts.memory.upkeep import ScreenedText
from yantrik.memory.access.hashes import TombstoneMatcher
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.forget import topics
from yantrik.memory.ingest.classifier import Classifier
from yantrik.memory.ingest.vault_redaction import VaultRedactor
from yantrik.memory.model.records import PRIVATE, highest
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.surface.actions import Arguments
from yantrik.surface.callers import PERSON


class Words(Arguments):
    parts: list[str] = Field(description="Texts that stand or go together")
    writer: str


class SavedWords(Words):
    at: float = Field(description="When they were written, in seconds since 1970")


@dataclass(frozen=True)
class TextScreen:
    """Checks texts. `after` is the id of the last tombstone that the other service applied."""

    tombstones: Tombstones
    files: PersonFiles
    vault: VaultRedactor
    classifier: Classifier

    def screen(
        self, texts: list[Words], after: str, topic: str | None, *, classify: bool
    ) -> list[ScreenedText | None]:
        """Return each text as it may be kept, or None. With a topic, test for that alone."""
        if not texts:
            return []
        ruled_out = self._ruled_out(texts, after) if topic is None else self._about(texts, topic)
        redacted = self.vault.texts([part for words in texts for part in words.parts])
        kept = [[redacted[part] for part in words.parts] for words in texts]
        return [
            None if out else {"parts": parts, "class": self._class_of(parts) if classify else False}
            for parts, out in zip(kept, ruled_out, strict=True)
        ]

    def forgotten_since(self, texts: list[SavedWords], after: str) -> list[bool]:
        """Test a backup's texts. What the person said after forgetting it is to be kept."""
        newer, standing = self.tombstones.after(after), {t.id for t in self.tombstones.all()}

        def is_forgotten(text: str, saved: SavedWords) -> bool:
            covering = self.tombstones.covering(text, saved.writer)
            found = [t for t in covering if saved.writer != PERSON.name or saved.at <= t.at]
            found += [t for t in newer.covering(text, saved.writer) if t.id in standing]
            return any(tombstone.applies_to(saved.writer) for tombstone in found)

        return [any(is_forgotten(text, saved) for text in saved.parts) for saved in texts]

    def _ruled_out(self, texts: list[Words], after: str) -> list[bool]:
        """Flag the texts that must go. The person's own are blocked only by newer tombstones."""
        newer, every = self.tombstones.after(after), self.tombstones.matcher
        blocklist = self.files.blocklist()

        def is_blocked(words: Words) -> bool:
            return _covered(every, words) or any(map(blocklist.match, words.parts))

        return [_covered(newer, w) or (w.writer != PERSON.name and is_blocked(w)) for w in texts]

    def _about(self, texts: list[Words], topic: str) -> list[bool]:
        tombstone = self.tombstones.make(PERSON.name, "topic", [], topics.check(topic))
        matcher = self.tombstones.matcher_of(tombstone)
        return [_covered(matcher, words) for words in texts]

    def _class_of(self, parts: list[str]) -> str:
        said = " ".join(parts)
        text = said.replace("_", " ")
        found = self.classifier.of_text(text, self.classifier.embedder.passages(text)).classes
        return highest(*found, PRIVATE if self.vault.may_hold_a_value(said) else "")


def _covered(matcher: TombstoneMatcher, words: Words) -> bool:
    texts = {*words.parts, " ".join(words.parts)}
    return any(
        t.applies_to(words.writer) for text in texts for t in matcher.covering(text, words.writer)
    )
