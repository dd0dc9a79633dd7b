"""Keeping the vault's values out. Only the vault knows them, so new text is shown to it."""

from collections.abc import Iterator, Sequence

from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.memory.scrubbing import Item, reworded
from yantrik.surface.client import Client, Unavailable

_BATCH_CHARACTERS = 70_000  # within a request's 1 MiB however they are escaped


class Concealer:
    def __init__(self, paths: Paths, patience: float) -> None:
        self._socket = paths.socket("vault")
        self._unlocked = paths.run / "vault" / "unlocked"
        self._patience = patience

    @property
    def active(self) -> bool:
        return self._unlocked.exists()

    def text(self, text: str) -> str:
        return self.texts([text])[text]

    def texts(self, texts: list[str]) -> dict[str, str]:
        same = {text: text for text in texts}
        return same | self._ask(list(same)) if self.active else same

    def records(self, items: Sequence[Item]) -> list[Item]:
        if not self.active:
            return list(items)
        texts: dict[str, str] = {}
        for item in items:
            reworded(item, lambda text: texts.setdefault(text, text))
        texts |= self._ask(list(texts))
        return [reworded(item, texts.__getitem__) for item in items]

    def _ask(self, texts: list[str]) -> dict[str, str]:
        answers: dict[str, str] = {}
        try:
            with Client(self._socket, timeout=self._patience) as vault:
                for batch in _batches(texts):
                    answers |= zip(batch, vault.act("conceal", texts=batch)["texts"], strict=True)
        except Unavailable as error:
            # A vault that is not running is locked. One that is stuck is not.
            if not isinstance(error.__cause__, FileNotFoundError | ConnectionRefusedError):
                raise YantrikError(
                    f"Nothing was kept, as it might hold a secret. {error}"
                ) from None
        return answers


def _batches(texts: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and (size + len(text) > _BATCH_CHARACTERS or len(batch) == 256):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    yield from [batch] * bool(batch)
