"""What the arbiter's actions return."""

from typing import Literal

from typing_extensions import TypedDict


class Granted(TypedDict):
    grants: list[str]
    namespaces: list[str] | None
    """Null for every namespace but the household's."""


class MindRights(Granted):
    name: str


class Decision(MindRights):
    console: bool
    """Whether the caller is the person at the web console."""


class Identity(Decision):
    is_person: bool
    trouble: str | None


class MindStatus(MindRights):
    waiting: list[str]
    """What the person has yet to approve."""
    in_file: Granted | None
    approved: Granted
    has_token: bool
    uid: int | None
    """The mind's account in the sandbox, once it has run there."""


class GrantsStatus(TypedDict):
    file: str
    damage: str | None
    warnings: list[str]
    advisory: bool
    """True without systemd, where nothing enforces the grants."""
    fingerprint: str
    minds: list[MindStatus]
    flags: dict[str, str]
    """Every grant, with what it allows."""


class Approved(TypedDict):
    approved: dict[str, list[str]]
    """What each mind has gained."""


class Token(TypedDict):
    token: str


class AddedMind(MindStatus, Token):
    pass


class RotatedToken(Token):
    name: str


class RemovedMind(TypedDict):
    removed: str


class OpenedRun(Token):
    uid: int


class ClosedRun(TypedDict):
    closed: bool


class ConsoleLink(TypedDict):
    link: str
    seconds: int


class ClosedConsoles(TypedDict):
    closed: int


class BackedUpMind(TypedDict):
    name: str
    token_hash: str
    added_at: float


class MindsBackup(TypedDict):
    minds: list[BackedUpMind]
    approved: dict[str, Granted]
    revoked: list[str]


RestoreOutcome = Literal["restored", "unchanged", "kept", "revoked"]


class RestoredMinds(TypedDict):
    minds: dict[str, RestoreOutcome]
