"""What the vault's actions return."""

from typing import Literal

from typing_extensions import TypedDict


class Redaction(TypedDict):
    """What came of searching the memory and the brain for copies of secrets."""

    sought: int
    redacted: int
    pending: bool
    """Whether the copies' bytes wait for a purge."""
    problem: str | None
    """Why a store was not searched. The vault tries it again by itself."""


class Created(TypedDict):
    unlocked: bool
    secrets: int
    idle_minutes: float


class Unlocked(Created):
    memory: Redaction


class NowLocked(TypedDict):
    unlocked: bool
    was_unlocked: bool


class ChangedPassphrase(TypedDict):
    changed: bool
    unlocked: bool


class NamedSecret(TypedDict):
    name: str
    id: str


StoreOutcome = Literal["stored", "unchanged", "replaced"]


class StoredSecret(NamedSecret):
    outcome: StoreOutcome
    memory: Redaction


class GeneratedSecret(StoredSecret):
    length: int


class DeletedSecret(NamedSecret):
    outcome: Literal["deleted"]


class ListedSecret(NamedSecret):
    created: str
    changed: str
    redact: bool
    """Whether its value is kept out of memory."""


class Secrets(TypedDict):
    secrets: list[ListedSecret]


class SecretValue(TypedDict):
    name: str
    value: str


class RedactedTexts(TypedDict):
    texts: list[str]


class VaultBackup(TypedDict):
    data: str | None


class RestoredVault(TypedDict):
    outcome: Literal["restored", "unchanged", "kept"]
    set_aside: str | None
    """Where the vault that was replaced is now."""
