"""The person's overview: browsing, as themselves or as a mind would see it; and who read what."""

from dataclasses import replace
from typing import cast

from pydantic import Field

from yantrik.contracts.memory.reads import (
    Browsed,
    Facets,
    Graph,
    GraphMemories,
    Inspected,
    RecentRead,
    RecentReads,
    Timeline,
)
from yantrik.contracts.memory.writes import LoadedSamples, RemovedSamples
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.reads import MAX_READS, Reads
from yantrik.memory.access.visibility import ANY_ROW, Scope
from yantrik.memory.api.arguments import ById, WholeIds
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.inputs import as_namespace
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.ingest.requests import AnyCaseKind, AnyCaseSensitivity, FilePath
from yantrik.memory.overview import demo, entities, finding, lists
from yantrik.memory.overview.minds import Minds
from yantrik.memory.overview.timeline import count_by_period
from yantrik.memory.search.searcher import Searcher
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, MindName, Time, Zoned
from yantrik.surface.callers import SAMPLE_NAMESPACE
from yantrik.surface.wire import Refusal

_FACETS = ("writer", "project", "kind", "namespace", "domain", "sensitivity")
_MOST_BROWSED = 1000


class ViewAs(Zoned):
    view_as: Label | None = Field(None, description="Only what this mind may recall now")


class Filter(ViewAs):
    writer: Label | None = None
    project: FilePath | None = Field(None, description="Only this one, as `facets` spells it")
    kind: AnyCaseKind | None = None
    namespace: Label | None = None
    domain: Label | None = None
    sensitivity: AnyCaseSensitivity | None = None
    since: Time | None = Field(None, description="By when it was said")
    until: Time | None = None


class Browsing(Filter):
    query: str = Field("", max_length=4000, description="Its last word may be half typed")
    passages: bool = Field(False, description="Let the query find passages of sources too")
    ids: WholeIds | None = Field(
        None, max_length=_MOST_BROWSED, description="Just these, as they now stand; no filter"
    )
    limit: int = Field(50, ge=1, le=_MOST_BROWSED)
    offset: int = Field(0, ge=0, le=1 << 30, description="Counts only with no query")


class Inspection(ViewAs, ById):
    pass


class Neighbourhood(ViewAs):
    namespace: Label | None = None
    focus: Label | None = Field(None, description="Part of a name. Default: the best connected")
    limit: int = Field(40, ge=2, le=200, description="Of entities")


class GraphPart(ViewAs):
    namespace: Label | None = None
    entity: Label | None = None
    triple: Label | None = Field(None, description="Its whole id")
    limit: int = Field(20, ge=1, le=200)
    offset: int = Field(0, ge=0, le=1 << 30)


class ReadListing(Zoned):
    mind: MindName | None = Field(None, description="Default: every mind")
    limit: int = Field(20, ge=1, le=MAX_READS, description="For each mind")


@action(Grade.SAFE)
def browse(call: Call, args: Browsing, gate: Gate, searcher: Searcher, minds: Minds) -> Browsed:
    """A page of memories, newest first; or a query's hits. Unlike recall, it counts no use."""
    call = minds.as_seen_by(call, args.view_as)
    if args.ids is not None:
        with gate.read(call, finding.BY_ID) as view:
            rows = view.rows_of(args.ids)
            found = finding.latest(view, [view.memory(rows[i]) for i in args.ids if i in rows])
        page = found[args.offset : args.offset + args.limit]
        return {"memories": [*page], "total": len(found), "incognito": view.incognito}
    if args.query.strip():
        scope = replace(_scope(call, args), passages=args.passages, talk="none")
        return finding.as_typed(searcher, call, args.query, scope, args.limit)
    with gate.read(call, _scope(call, args)) as view:
        return cast(Browsed, lists.newest(view, args.offset, args.limit))


@action(Grade.SAFE)
def inspect_memory(call: Call, args: Inspection, gate: Gate, minds: Minds) -> Inspected:
    """A memory's revisions, oldest first, and the triples of the newest."""
    call = minds.as_seen_by(call, args.view_as)
    with gate.read(call, ANY_ROW) as view:
        chain, current = view.lineage.chain(view.find(args.id)), view.under()
        return {
            "revisions": [presentation.memory(current, memory) for memory in chain],
            "triples": [presentation.triple(call, t) for t in view.triples_of([chain[-1].id])],
        }


@action(Grade.SAFE)
def facets(call: Call, args: Filter, gate: Gate, minds: Minds) -> Facets:
    """Each filter's commonest values, with their counts of memories under the other filters."""
    counts = {}
    with gate.read(minds.as_seen_by(call, args.view_as)) as everything:
        for column in _FACETS:
            view = everything.under(_scope(call, args.model_copy(update={column: None})))
            is_class = column == "sensitivity"
            counts[column] = lists.classes(view) if is_class else lists.commonest(view, column)
    return cast(Facets, counts)


@action(Grade.SAFE)
def timeline(call: Call, args: Filter, gate: Gate, minds: Minds) -> Timeline:
    """How many memories were said in each day, week, month or year."""
    with gate.read(minds.as_seen_by(call, args.view_as), _scope(call, args)) as view:
        moments = view.values("at", view.rows())
    return count_by_period(moments, call.zone)


@action(Grade.SAFE)
def entity_graph(call: Call, args: Neighbourhood, gate: Gate, minds: Minds) -> Graph:
    """Entities as `nodes`, and the triples between them as `edges`."""
    scope = Scope(namespace=as_namespace(args.namespace))
    with gate.read(minds.as_seen_by(call, args.view_as), scope) as view:
        matches = entities.named(view, args.focus, args.limit) if args.focus else []
        found = entities.near(view, matches) if args.focus else entities.best_connected(view)
    names, edges = entities.choose(found, args.limit)
    return {
        "nodes": [{"key": k, "name": name, "match": k in matches} for k, name in names.items()],
        "edges": [{**presentation.triple(call, t), "from": a, "to": b} for a, b, t in edges],
        "more": len(edges) < len(found),
        "incognito": view.incognito,
    }


@action(Grade.SAFE)
def graph_memories(call: Call, args: GraphPart, gate: Gate, minds: Minds) -> GraphMemories:
    """An entity's memories, newest first; or a triple's `source` and those that name both ends."""
    if (args.entity is None) == (args.triple is None):
        raise Refusal("Give either an entity or a triple's id.")
    scope = Scope(namespace=as_namespace(args.namespace))
    with gate.read(minds.as_seen_by(call, args.view_as), scope) as view:
        if args.entity is not None:
            return entities.memories_of_entity(view, args.entity, args.offset, args.limit)
        return entities.memories_of_triple(view, args.triple or "", args.offset, args.limit)


@action(Grade.SAFE)
def recent_reads(call: Call, args: ReadListing, gate: Gate, log: Reads) -> RecentReads:
    """The memories and fixes that minds were given since the service started, newest first."""
    reads = log.latest(args.mind, args.limit)
    with gate.read(call, ANY_ROW) as view:
        texts = lists.openings(view, list({key for read in reads for key in read.ids}))
    shown = [
        RecentRead(
            mind=read.mind,
            at=call.iso(read.at),
            action=read.action,
            total=read.total,
            records=[texts[key] for key in read.ids if key in texts],
        )
        for read in reads
    ]
    return {"reads": shown if view.is_open else [], "incognito": view.incognito}


@action(Grade.STANDARD)
def load_samples(
    call: Call, args: Zoned, gate: Gate, pipeline: Pipeline, checker: ConflictChecker
) -> LoadedSamples:
    """Store made-up memories, triples and fixes in the namespace `yantrik-demo`, once."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        if not (already := bool(demo.marked(editor.view(demo.EVERY_SAMPLE)))):
            demo.load(pipeline, call)
        count = sum(
            m.superseded_by is None for m in demo.with_merges(editor.view(demo.EVERY_SAMPLE))
        )
    checker.check_batch()
    return {"namespace": SAMPLE_NAMESPACE, "memories": count, "already": already}


@action(Grade.SENSITIVE)
def remove_samples(call: Call, args: Zoned, gate: Gate, forgetter: Forgetter) -> RemovedSamples:
    """Delete the sample data and nothing else. This leaves no tombstone."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        removed = sum(memory.superseded_by is None for memory in demo.remove(forgetter, editor))
        kept = editor.view(Scope(namespace=SAMPLE_NAMESPACE)).count()
    return {"namespace": SAMPLE_NAMESPACE, "removed": removed, "kept": kept}


def _scope(call: Call, args: Filter) -> Scope:
    since, until = call.start_of("since", args.since), call.end_of("until", args.until)
    if since is not None and until is not None and since > until:
        raise Refusal("The period ends before it starts. Swap its two dates.")
    labels = tuple((column, label) for column in _FACETS if (label := getattr(args, column)))
    namespace = as_namespace(args.namespace)
    return Scope(namespace=namespace, since=since, until=until, by_event=False, labels=labels)
