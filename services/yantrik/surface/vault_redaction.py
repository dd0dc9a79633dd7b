"""Redacting the vault's values from texts. Only the vault knows them, so it is sent the texts."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from yantrik.contracts.vault import RedactedTexts
from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.surface.client import Client, Unavailable

_REQUEST_CHARACTERS = 70_000  # within a request's 1 MiB however they are escaped
_REQUEST_TEXTS = 1000
_OVERLAP = 20_000  # the longest value that is found where two parts of a long text meet


class Flag(StrEnum):
    """The empty file by which a running vault shows its state. With no vault there is none."""

    UNLOCKED = "unlocked"
    LOCKED = "locked"  # locked after an unlock, so it still has fingerprints of its values
    SEALED = "sealed"  # not unlocked since the service started


def flag_path(paths: Paths, flag: Flag) -> Path:
    return paths.run / "vault" / flag


def knows_its_values(paths: Paths) -> bool:
    # UNLOCKED is checked twice, since the vault may be unlocked between the first two checks.
    flags = Flag.UNLOCKED, Flag.LOCKED, Flag.UNLOCKED
    return any(flag_path(paths, flag).exists() for flag in flags)


def redact_vault_values(
    texts: list[str], paths: Paths, timeout: float, otherwise: str
) -> list[str]:
    """Return the texts redacted. If the vault is stuck, raise an error starting `otherwise`."""
    return ask_vault(texts, paths, timeout, otherwise) or texts


def ask_vault(texts: list[str], paths: Paths, timeout: float, otherwise: str) -> list[str] | None:
    """Like `redact_vault_values`, but return None if the vault does not know its values now."""
    if not knows_its_values(paths):
        return None
    try:
        with Client(paths.socket("vault"), timeout=timeout) as vault:
            return [text for batch in _batches(texts) for text in _ask(vault, batch)]
    except Unavailable as error:
        # A stopped vault knows no values. A stuck one does, so the texts cannot be let through.
        if isinstance(error.__cause__, FileNotFoundError | ConnectionRefusedError):
            return None
        raise YantrikError(f"{otherwise}, as it might hold a secret. {error}") from None


def _ask(vault: Client, batch: list[str]) -> list[str]:
    if len(batch[0]) > _REQUEST_CHARACTERS:
        return [_in_parts(vault, batch[0])]
    return vault.act_typed(RedactedTexts, "conceal", texts=batch)["texts"]


def _in_parts(vault: Client, text: str) -> str:
    """Redact a long text. Each answer's end is sent again, to find a value that spans parts."""
    done, carried, step = [], "", _REQUEST_CHARACTERS - _OVERLAP
    for start in range(0, len(text), step):
        [answer] = _ask(vault, [carried + text[start : start + step]])
        done.append(answer[:-_OVERLAP])
        carried = answer[-_OVERLAP:]
    return "".join([*done, carried])


def _batches(texts: list[str]) -> Iterator[list[str]]:
    """Group the texts into requests. A text too long for one request is a batch of its own."""
    batch: list[str] = []
    size = 0
    for text in texts:
        if batch and (size + len(text) > _REQUEST_CHARACTERS or len(batch) == _REQUEST_TEXTS):
            yield batch
            batch, size = [], 0
        batch.append(text)
        size += len(text)
    if batch:
        yield batch
