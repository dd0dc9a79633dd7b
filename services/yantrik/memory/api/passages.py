"""Searching and reading the sources, for the person."""

from pydantic import Field

from yantrik.contracts.memory.passages import Documents, Excerpt, FoundPassages
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.overview import passages
from yantrik.memory.search.completion import complete
from yantrik.memory.search.searcher import Searcher
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned


class SourcePage(Zoned):
    source: Label | None = Field(None, description="A source's whole id. Default: all of them")
    offset: int = Field(0, ge=0, le=1 << 30)
    limit: int = Field(20, ge=1, le=100)

    @property
    def page(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class PassageSearch(SourcePage):
    query: str = Field(max_length=4000, description="Its last word may be half typed")
    offset: int = Field(0, ge=0, le=1000)


class Reading(Zoned):
    id: str = Field(pattern="^[0-9a-f]{16}$", description="A passage's whole id")
    query: str = Field("", max_length=4000, description="The words to mark")
    start: int | None = Field(None, ge=0, description="Default: a little before that passage")
    count: int = Field(30, ge=1, le=300)


@action(Grade.SAFE)
def search_sources(call: Call, args: PassageSearch, searcher: Searcher) -> FoundPassages:
    """A page of the passages that are about a query, with the words that match."""
    return passages.search(searcher, call, args.query, passages.of_source(args.source), args.page)


@action(Grade.SAFE)
def read_around(call: Call, args: Reading, gate: Gate) -> Excerpt:
    """A passage among its neighbours in its file or conversation."""
    query, _ = complete(gate, call, args.query, passages.of_source())
    with gate.read(call, passages.of_source()) as view:
        return passages.around(view, args.id, query, args.start, args.count)


@action(Grade.SAFE)
def list_documents(call: Call, args: SourcePage, gate: Gate) -> Documents:
    """A page of a source's files and conversations, the latest first."""
    with gate.read(call, passages.of_source(args.source)) as view:
        return passages.documents(view, args.page)
