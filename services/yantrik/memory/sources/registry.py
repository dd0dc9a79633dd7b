"""Adding, showing and removing sources."""

from dataclasses import replace

from yantrik.contracts.memory.sources import FileProblem, RemovedSource, ShownSource
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.classifier import with_class
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import PRIVATE, Fix, Memory, Passage, Source
from yantrik.surface.ids import find_among
from yantrik.surface.wire import Refusal

MAX_SOURCES = 200

_MAX_PROBLEMS = 100


def find(view: UnfilteredView, id_or_path: str) -> Source:
    sources = view.links.sources
    if known := sources.get(id_or_path) or next(iter(sources.under(id_or_path)), None):
        return known
    return find_among(id_or_path, list(sources), "source", "yantrik source list")


def add(editor: Editor, new: Source) -> Source:
    """Store the source, unless its path is one already. Return the stored one."""
    sources = editor.unfiltered().links.sources
    if known := next(iter(sources.under(new.path)), None):
        return known
    if len(sources) >= MAX_SOURCES:
        raise Refusal(
            f"There are {MAX_SOURCES} sources, which is the most. Add folders, not files."
        )
    editor.commit(Change(saved=[new]))
    return new


def shown(view: UnfilteredView, call: Call, rules: str, sources: list[Source]) -> list[ShownSource]:
    is_passage, unclassed = view.having_passages(), ~view.having("judged_by", rules)
    masks = is_passage, view.awaiting_vectors(), unclassed, ~view.having("sensitivity", "ordinary")
    counts = [view.tally("source_id", mask & is_passage) for mask in masks]
    return [_shown(view, call, one, [some.get(one.id, 0) for some in counts]) for one in sources]


def _shown(view: UnfilteredView, call: Call, source: Source, counts: list[int]) -> ShownSource:
    passages, waiting, unclassed, hidden = counts
    documents = view.links.documents.under(source.id)
    problems = [
        FileProblem(path="/".join(filter(None, (source.path, one.path))), problem=one.problem)
        for one in documents
        if one.problem
    ]
    talks = source.agent or (documents and all(one.format for one in documents))
    return {
        "id": source.id,
        "path": source.path,
        "kind": "conversation" if talks else "document",
        "agent": source.agent,
        "namespace": source.namespace,
        "project": source.project,
        "followed": source.followed,
        "shared": source.shared,
        "sensitivity": source.sensitivity,
        "added_at": call.iso(source.recorded_at),
        "files": len(documents),
        "passages": passages,
        "waiting": waiting,
        "unclassed": unclassed,
        "hidden": hidden,
        "problems": sorted(problems, key=lambda one: one["path"])[:_MAX_PROBLEMS],
        "problems_total": len(problems),
    }


def remove(editor: Editor, forgetter: Forgetter, source: Source) -> RemovedSource:
    """Remove a source with all that came from it, except the memories that the person confirmed."""
    belongings = editor.unfiltered().belongings(source)
    kept = [item for item in belongings if type(item) is Memory and not item.provisional]
    # What no mind could see while it belonged to the source must not appear now.
    least = source.sensitivity if source.shared else PRIVATE
    freed = [with_class(replace(one, source_id=None, drawn_from=None), least) for one in kept]
    editor.commit(Change(updated=freed))
    going = [source, *editor.unfiltered().belongings(source)]
    forgetter.remove_source(editor, source, forgetter.plan_removal(editor, going))
    return {
        "id": source.id,
        "path": source.path,
        "passages": sum(type(item) is Passage for item in going),
        "memories": sum(type(item) is Memory for item in going),
        "fixes": sum(type(item) is Fix for item in going),
        "kept": [memory.id for memory in kept],
    }
