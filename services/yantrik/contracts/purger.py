"""The receipt that each run of the purger writes."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.common import Stay

Outcome = Literal["idle", "clean", "held", "hits", "failed"]
"""`held`: something that was kept has the text. `hits`: a file has it, and should not."""


class CheckedFile(TypedDict):
    path: str
    bytes: int


class Hit(TypedDict):
    path: str
    pieces: int


class Receipt(TypedDict):
    format: NotRequired[int]
    id: str
    started_at: str
    finished_at: str
    ok: bool
    outcome: Outcome
    summary: str
    jobs: dict[str, list[str]]
    """The jobs' ids, by store."""
    erased: dict[str, int]
    rewritten: list[str]
    unreadable: list[str]
    checked: list[CheckedFile]
    sought: int
    """How many pieces of text were searched for."""
    too_short: int
    still_held: int
    """How many pieces were found only because a kept record has them too."""
    hits: list[Hit]
    out_of_reach: list[str]
    stays: list[Stay]
    stays_total: int
