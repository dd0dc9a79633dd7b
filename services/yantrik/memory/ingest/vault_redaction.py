"""Keeping the vault's values out of memory, or at least away from agents.

New text is shown to the vault, which redacts its values. From a restart until the first unlock the
vault does not know them. A record that the hints match is then held as private, until the unlock.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from yantrik.host.files import write_whole
from yantrik.host.paths import Paths
from yantrik.memory.model.records import highest
from yantrik.memory.model.user_text import Item, map_texts, matchable_texts
from yantrik.purge.hints import Hints
from yantrik.redaction.values import is_random
from yantrik.surface.vault_redaction import Flag, ask_vault, flag_path, knows_its_values

_TOKEN = re.compile(r"(?<![\w/])(?![0-9a-f]+\b)\w{16,}")  # not a commit id, or part of a path


class VaultRedactor:
    def __init__(self, paths: Paths, timeout: float) -> None:
        self._paths = paths
        self._timeout = timeout
        self._hints_file = paths.state / "memory" / "vault.hints"
        self._held_file = paths.state / "memory" / "vault.held"
        self._hints: Hints | None = None
        with suppress(FileNotFoundError, ValueError):  # the next unlock writes them again
            self._hints = Hints.model_validate_json(self._hints_file.read_bytes())

    @property
    def active(self) -> bool:
        return knows_its_values(self._paths)

    def text(self, text: str) -> str:
        return self.texts([text])[text]

    def texts(self, texts: list[str]) -> dict[str, str]:
        return self._ask(texts) or {text: text for text in texts}

    def records(self, items: Sequence[Item]) -> list[Item]:
        """Redact the vault's values. If it cannot be asked, make suspect records private."""
        texts: dict[str, str] = {}
        for item in items if self.active else ():
            map_texts(item, lambda text: texts.setdefault(text, text))
        if answers := self._ask(list(texts)):
            return [map_texts(item, answers.__getitem__) for item in items]
        return list(map(self._held_if_suspect, items))

    def may_hold_a_value(self, text: str) -> bool:
        """Return whether a text that has been through `texts` must still be kept from agents."""
        return not self.active and self._is_suspect([text])

    def learn(self, hints: Hints) -> None:
        if hints != self._hints:
            write_whole(self._hints_file, hints.model_dump_json().encode())
            self._hints = hints

    def held(self) -> list[str]:
        """Return the ids of the records that are private only because they may hold a value."""
        listed = self._held_file.read_text(errors="replace") if self._held_file.exists() else ""
        return list(dict.fromkeys(re.findall(r"\b[0-9a-f]{16}\b", listed)))

    def release_all(self) -> None:
        self._held_file.unlink(missing_ok=True)

    def _held_if_suspect(self, item: Item) -> Item:
        record: Any = item
        is_open = "private" not in getattr(record, "sensitivity", "private")
        if not (is_open and self._is_suspect(matchable_texts(record))):
            return item
        with self._held_file.open("a") as held:  # if a crash loses the line, it stays private
            held.write(f"{item.id}\n")
        hidden: Item = replace(record, sensitivity=highest(record.sensitivity, "private"))
        return hidden

    def _is_suspect(self, texts: Iterable[str]) -> bool:
        if self._hints is not None:
            return any(map(self._hints.match, texts))
        # A vault from a backup or an earlier release has left no hints yet.
        tokens = (token for text in texts for token in _TOKEN.findall(text))
        return any(map(is_random, tokens)) and flag_path(self._paths, Flag.SEALED).exists()

    def _ask(self, texts: list[str]) -> dict[str, str]:
        """Map each text to its redacted form, or return {} if the vault cannot tell now."""
        texts = list(dict.fromkeys(texts))
        answers = texts and ask_vault(texts, self._paths, self._timeout, "Nothing was kept")
        return dict(zip(texts, answers, strict=True)) if answers else {}
