"""The person's overview: browsing, as themselves or as a mind would see it; and who read what."""

from dataclasses import replace

import numpy as np
from pydantic import Field

from yantrik.memory.access import presentation
from yantrik.memory.access.gate import WITH_REVISIONS, Scope, View
from yantrik.memory.access.reads import MAX_READS
from yantrik.memory.api.arguments import AnyCaseKind, FilePath
from yantrik.memory.api.memories import newest
from yantrik.memory.conflicts import checker
from yantrik.memory.core import Call
from yantrik.memory.ingest.drafts import clean_namespace
from yantrik.memory.overview import entities
from yantrik.memory.overview import timeline as timelines
from yantrik.memory.search import query as queries
from yantrik.memory.search.completion import complete
from yantrik.memory.search.relevance import is_about, keep
from yantrik.memory.search.searcher import real_then_samples, search
from yantrik.memory.text.wording import line
from yantrik.surface.actions import Grade, action
from yantrik.surface.arbitration import mind_named
from yantrik.surface.arguments import Label, MindName, Time, Zoned
from yantrik.surface.wire import Json, Refusal

_NEAREST = 5
_MAX_CHOICES = 200
_FACETS = ("writer", "project", "kind", "namespace")


class Vantage(Zoned):
    view_as: Label | None = Field(None, description="Only what this mind may recall now")


class Filter(Vantage):
    writer: Label | None = None
    project: FilePath | None = Field(None, description="Only this one, as `facets` spells it")
    kind: AnyCaseKind | None = None
    namespace: Label | None = None
    since: Time | None = Field(None, description="By when it was said")
    until: Time | None = None


class Browsing(Filter):
    query: str = Field("", max_length=4000, description="Its last word may be half typed")
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=1 << 30, description="Counts only with no query")


class Neighbourhood(Vantage):
    namespace: Label | None = None
    focus: Label | None = Field(None, description="An entity. Default: the best connected ones")
    limit: int = Field(40, ge=2, le=200, description="Of entities")


class Reader(Zoned):
    mind: MindName | None = Field(None, description="Default: every mind")
    limit: int = Field(20, ge=1, le=MAX_READS, description="For each mind")


@action(Grade.SAFE)
def browse(call: Call, args: Browsing) -> Json:
    """A page of memories, newest first; or a query's hits. Unlike recall, it counts no use."""
    call = _as_seen_by(call, args)
    scope = _scope(call, args)
    if not args.query.strip():
        return newest(call, scope, args.offset, args.limit)
    checker.settle(call.core)
    text, completed = complete(call, args.query, scope)
    query = queries.read(call, text, scope)
    parts = real_then_samples(call, scope)
    hits = [hit for part in parts for hit in search(call, query, part, args.limit, deep=False)]
    words = set(completed)  # any one of them is what was meant
    about = keep(hits, lambda hit: is_about(hit, query) or words.difference(hit.ranked.lacking))
    del about[args.limit :]
    return {
        "memories": [hit.as_json() for hit in about or hits[:_NEAREST]],
        "total": len(about),
        "completed": completed,
        "incognito": call.core.incognito,
    }


@action(Grade.SAFE)
def facets(call: Call, args: Vantage) -> Json:
    """The commonest writers, projects, kinds and namespaces, each with its count of memories."""
    with_rights = _as_seen_by(call, args)
    with call.core.library.reading:
        view = with_rights.view()
        return {column: _commonest(view, column) for column in _FACETS}


@action(Grade.SAFE)
def timeline(call: Call, args: Filter) -> Json:
    """How many memories were said in each day, week, month or year."""
    call = _as_seen_by(call, args)
    scope = _scope(call, args)
    with call.core.library.reading:
        view = call.view(scope)
        moments = view.index.catalog["at"][view.mask]
    return timelines.count(moments, call.zone)


@action(Grade.SAFE)
def entity_graph(call: Call, args: Neighbourhood) -> Json:
    """Entities as `nodes`, and the triples between them as `edges`."""
    call = _as_seen_by(call, args)
    with call.core.library.reading:
        view = call.view(Scope(namespace=clean_namespace(args.namespace)))
        triples = entities.nearby(view, args.focus)
    names, edges = entities.choose(triples, args.focus, args.limit)
    return {
        "nodes": [{"key": key, "name": name} for key, name in names.items()],
        "edges": [presentation.record(call, t) | {"from": a, "to": b} for a, b, t in edges],
        "more": len(edges) < len(triples),
        "incognito": call.core.incognito,
    }


@action(Grade.SAFE)
def recent_reads(call: Call, args: Reader) -> Json:
    """The memories and fixes that minds were given since the service started, newest first."""
    reads = call.core.reads.latest(args.mind, args.limit)
    with call.core.library.reading:
        view = call.view(WITH_REVISIONS)
        texts = _texts(view, list({key for read in reads for key in read.ids}))
    shown = [
        {"mind": read.mind, "at": call.iso(read.at), "action": read.action, "total": read.total}
        | {"records": [texts[key] for key in read.ids if key in texts]}
        for read in reads
    ]
    return {"reads": shown if view.open else [], "incognito": call.core.incognito}


def _as_seen_by(call: Call, args: Vantage) -> Call:
    """The same gate as the mind's own calls pass, with the rights that the arbiter gives it."""
    if args.view_as is None:
        return call
    patience = call.core.settings.surface.stall_seconds
    return replace(call, caller=mind_named(call.core.paths, args.view_as, patience))


def _scope(call: Call, args: Filter) -> Scope:
    since, until = call.start_of("since", args.since), call.end_of("until", args.until)
    if since is not None and until is not None and since > until:
        raise Refusal("The period ends before it starts. Swap its two dates.")
    labels = tuple((column, label) for column in _FACETS if (label := getattr(args, column)))
    namespace = clean_namespace(args.namespace)
    return Scope(namespace=namespace, since=since, until=until, by_event=False, labels=labels)


def _commonest(view: View, column: str) -> dict[str, int]:
    catalog = view.index.catalog
    counts = catalog.tally(column, view.mask & ~catalog.having(column, None))
    return dict(sorted(counts.items(), key=lambda item: -item[1])[:_MAX_CHOICES])


def _texts(view: View, ids: list[str]) -> dict[str, Json]:
    """Of those that are not forgotten."""
    rows = np.fromiter(view.index.catalog.positions(ids).values(), np.intp)
    fixes = view.fixes(filter(None, map(view.index.links.fixes.get, ids)))
    found = [("memory", memory.id, memory.text) for memory in view.memories(rows)]
    found += [("fix", fix.id, fix.text) for fix in fixes]
    return {key: {"id": key, "record": sort, "text": line(text, 200)} for sort, key, text in found}
