"""Keeping the vault's values out. Only the vault knows them, so new text is shown to it."""

from collections.abc import Sequence

from yantrik.host.paths import Paths
from yantrik.memory.scrubbing import Item, reworded
from yantrik.surface.concealing import conceal, is_unlocked


class Concealer:
    def __init__(self, paths: Paths, patience: float) -> None:
        self._paths = paths
        self._patience = patience

    @property
    def active(self) -> bool:
        return is_unlocked(self._paths)

    def text(self, text: str) -> str:
        return self.texts([text])[text]

    def texts(self, texts: list[str]) -> dict[str, str]:
        return self._ask(list(dict.fromkeys(texts)))

    def records(self, items: Sequence[Item]) -> list[Item]:
        if not self.active:
            return list(items)
        texts: dict[str, str] = {}
        for item in items:
            reworded(item, lambda text: texts.setdefault(text, text))
        texts |= self._ask(list(texts))
        return [reworded(item, texts.__getitem__) for item in items]

    def _ask(self, texts: list[str]) -> dict[str, str]:
        concealed = conceal(texts, self._paths, self._patience, "Nothing was kept")
        return dict(zip(texts, concealed, strict=True))
