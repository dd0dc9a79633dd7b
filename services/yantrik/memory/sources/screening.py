"""The checks that a passage passes on its way in, apart from the vault's."""

from dataclasses import dataclass, field, replace

from yantrik.host.blocklist import Blocklist
from yantrik.memory.access.hashes import MatchKind
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.forget.trimming import trimmed
from yantrik.memory.ingest import inputs
from yantrik.memory.model.records import IMPORTED, Passage
from yantrik.redaction import redact, strip_controls
from yantrik.redaction.echo import is_echo

# Lines that are secrets only under a heading that says so.
_BARE_VALUES = "Site: dandelion\n1a2b3-4c5d6\n7e8f9-0a1b2"


@dataclass
class Screening:
    """For one call: it caches what it has worked out about headings and labels."""

    tombstones: Tombstones
    blocklist: Blocklist
    _labels: dict[str | None, str | None] = field(default_factory=dict)
    _announces: dict[str, bool] = field(default_factory=dict)

    def label(self, untrusted: str | None) -> str | None:
        if untrusted not in self._labels:
            self._labels[untrusted] = inputs.as_label(untrusted)
        return self._labels[untrusted]

    def redacted(self, untrusted: str, heading: str | None) -> str:
        """Redact in context: "Netflix: dandelion" is a secret only under "Passwords"."""
        *outer, nearest = (heading or "").split(" > ")
        text = strip_controls(untrusted).strip()
        for lead in (*filter(self._announces_secrets, outer), nearest):
            whole = redact(f"{lead}:\n{text}" if lead else text).text
            text = whole.partition("\n")[2] if lead and "\n" in whole else whole
        return text

    def admitted(self, passage: Passage) -> Passage | None:
        """Return the passage less any forgotten sentence, or None if all of it is kept out."""
        if not passage.text or is_echo(passage.text) or self.blocklist.match(passage.in_context):
            return None
        if not self.tombstones.latest:
            return passage
        rest = trimmed(passage, self._matches)
        return rest and replace(rest, ref=None) if self._is_forgotten(passage.ref) else rest

    def _is_forgotten(self, label: str | None) -> bool:
        return bool(label and " " in label and self.tombstones.covering(label, IMPORTED))

    def _matches(self, text: str) -> set[MatchKind]:
        found = self.tombstones.matcher.matches(text)
        return {kind for stone, kind in found if kind is MatchKind.WHOLE or not stone.only_from}

    def _announces_secrets(self, heading: str) -> bool:
        if heading not in self._announces:
            self._announces[heading] = bool(redact(f"{heading}:\n{_BARE_VALUES}").kinds)
        return self._announces[heading]
