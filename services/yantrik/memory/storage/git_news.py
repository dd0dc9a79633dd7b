"""A repository's latest commits and changed files, as a caller has just read them. In RAM only."""

from pydantic import Field

from yantrik.memory.model.records import now
from yantrik.surface.actions import Arguments

_KEPT, _FRESH_SECONDS = 64, 3600


class Commit(Arguments):
    at: float
    hash: str = Field(pattern="^[0-9a-f]{40,64}$")
    subject: str = Field(max_length=2000)


class News(Arguments):
    current: str = Field("", max_length=1000, description="The branch that is checked out")
    commits: list[Commit] = Field([], max_length=100, description="Newest first")
    changed: list[str] = Field([], max_length=200, description="Files that are not committed")


class GitNews:
    """Each caller gets back only what it sent itself, which it could read from git anyway."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], tuple[float, News]] = {}

    def note(self, caller: str, project: str, news: News) -> None:
        others = [item for item in self._held.items() if item[0] != (caller, project)]
        self._held = dict([*others[-_KEPT:], ((caller, project), (now(), news))])

    def of(self, caller: str, project: str) -> News:
        at, news = self._held.get((caller, project), (0, News()))
        return news if now() - at < _FRESH_SECONDS else News()
