"""The results of forgetting, and of moving stored credentials to the vault."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.common import Stay
from yantrik.contracts.memory.records import ShownTriple


class PlanRow(TypedDict):
    id: str
    text: str | None
    """Null if the caller may forget the memory but not recall it."""
    record: Literal["memory", "revision", "passage", "line"]
    at: str
    why: str
    namespace: str
    project: str | None
    writer: str


class OtherRecord(TypedDict):
    kind: str
    id: str
    text: str


class StayWithText(Stay):
    text: str | None


class Forgetting(TypedDict):
    """A preview lists what would go. Once it is confirmed, those texts are not given again."""

    confirmed: bool
    forgotten: int
    total: int
    passages: int
    """How many of the total are passages of a source."""
    lines: int
    """How many of those passages are lines of conversations with the companion."""
    revisions: int
    """How many of the total are superseded memories."""
    copies: int
    triples: int
    fixes: int
    activity: int
    returns: list[PlanRow]
    """Superseded memories that become current again."""
    stays: list[StayWithText]
    stays_total: int
    elsewhere: list[Literal["repeats", "mentions"] | None]
    warnings: list[str]
    ids: NotRequired[list[str]]
    matches: NotRequired[list[PlanRow]]
    matching_triples: NotRequired[list[ShownTriple]]
    others: NotRequired[list[OtherRecord]]
    fingerprint: NotRequired[str]
    topic: NotRequired[str]
    near: NotRequired[list[PlanRow]]
    """Memories that come close to the topic, and stay."""


class Forgotten(TypedDict):
    forgotten: int


class ForgottenFix(Forgotten):
    ids: list[str]


class ForgottenActivity(Forgotten):
    total: int


class Dropped(TypedDict):
    dropped: int


class ShownTombstone(TypedDict):
    id: str
    who: str
    subject: str
    only_from: str | None
    at: str
    records: int


class TombstoneList(TypedDict):
    tombstones: list[ShownTombstone]


class Lifted(TypedDict):
    lifted: str


class FoundSecret(TypedDict):
    kind: str
    name: str
    common: bool
    """Other texts may hold the value by chance."""
    value: NotRequired[str]


class Credential(TypedDict):
    id: str
    found_in: str
    text: str
    records: list[str]
    secrets: list[FoundSecret]


class Credentials(TypedDict):
    credentials: list[Credential]


class RedactedCredential(TypedDict):
    id: str
    redacted: int


class KeptCredential(TypedDict):
    id: str
    outcome: Literal["declined"]
