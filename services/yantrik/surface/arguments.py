"""Arguments that several services take."""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from yantrik.host.settings import ZoneName
from yantrik.policy import rights
from yantrik.surface.actions import Arguments
from yantrik.surface.wire import Json


def as_text(value: object) -> object:
    """Turn a number into text, since keys and times often arrive as JSON numbers."""
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


Id = Annotated[str, Field(max_length=64, description="An id, or its first 4 or more characters")]
Label = Annotated[str, Field(max_length=256), BeforeValidator(as_text)]
Time = Annotated[
    str, Field(max_length=100, description="ISO 8601, or words"), BeforeValidator(as_text)
]


class Zoned(Arguments):
    zone: ZoneName = Field("", description="The time zone in which to read and show times")


class AuditListing(Zoned):
    id: Label = Field("", description="Only entries whose id starts with this")
    who: Label | None = None
    limit: int = Field(50, ge=1, le=100_000)

    def select(self, entries: Iterable[Json]) -> list[Json]:
        wanted = (
            entry
            for entry in entries
            if (entry["id"] or "").startswith(self.id.lower()) and self.who in (None, entry["who"])
        )
        return list(islice(wanted, self.limit))


# The arguments of the actions that the purger and the vault call on every store.


class Erasing(Zoned):
    dry_run: bool = False


class Jobs(Zoned):
    jobs: list[str] = Field(description="As `erase` gave them")


class Texts(Jobs):
    texts: list[str]


class Values(Zoned):
    values: list[str]


def _valid_name(untrusted: str) -> str:
    if fault := rights.name_fault(name := rights.spell_name(untrusted)):
        raise ValueError(fault)
    return name


def _valid_flag(untrusted: str) -> str:
    if fault := rights.flag_fault(flag := rights.spell_flag(untrusted)):
        raise ValueError(fault)
    return flag


MindName = Annotated[str, AfterValidator(_valid_name)]
Flag = Annotated[str, AfterValidator(_valid_flag)]
