"""Sources. The memory service opens no file of theirs: `yantrik source` and the shell do."""

from dataclasses import replace

from pydantic import Field

from yantrik.contracts.memory.sources import (
    KnownFile,
    Refreshed,
    RemovedSource,
    ShownSource,
    SourceFiles,
    Sources,
)
from yantrik.contracts.memory.talk import SOURCE_PATH
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.requests import AnyCaseSensitivity, FilePath
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Source, derived_id, new_id, now
from yantrik.memory.sources import registry
from yantrik.memory.sources.judging import PassageJudge
from yantrik.memory.sources.refresh import Refresher
from yantrik.memory.sources.requests import FilePart, Name
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Label, Zoned
from yantrik.surface.wire import Denied, Refusal


class Sharing(Zoned):
    shared: bool | None = Field(None, description="Whether minds may see it")
    sensitivity: AnyCaseSensitivity | None = Field(None, description="Its text's least class")

    def applied_to(self, source: Source) -> Source:
        if self.shared and source.path == SOURCE_PATH:
            raise Refusal("Your conversations with the companion cannot be shared with agents.")
        shared = source.shared if self.shared is None else self.shared
        return replace(source, shared=shared, sensitivity=self.sensitivity or source.sensitivity)


class NewSource(Sharing):
    path: FilePath = Field(pattern="^/")
    agent: Label | None = Field(None, description="The agent whose sessions the path holds")
    namespace: Label | None = None
    project: FilePath | None = None


class OneSource(Zoned):
    source: Name = Field(description="Its id or path")


class SourceSharing(OneSource, Sharing):
    followed: bool | None = Field(None, description="Whether its files are still read")


class Files(OneSource):
    files: list[FilePart] = Field([])
    gone: list[Name] = Field([], description="The paths of files to take out")


@action(Grade.SENSITIVE)
def add_source(call: Call, args: NewSource, gate: Gate) -> ShownSource:
    """Note a path as a source, which the shell then reads. No mind sees it unless it is shared."""
    gate.refuse_in_incognito()
    namespace, project = inputs.namespace_for(call, args.namespace), inputs.as_project(args.project)
    new = Source(
        id=new_id(),
        path=args.path,
        agent=args.agent,
        namespace=namespace,
        project=project,
        recorded_at=now(),
    )
    with gate.write(call) as editor:
        known = registry.add(editor, args.applied_to(new))
        if (project and project != known.project) or (
            args.namespace and namespace != known.namespace
        ):
            raise Refusal(
                "That path is a source already, in another project or namespace. To move it, "
                f"first run: yantrik source remove {known.id[:8]}"
            )
        if (source := replace(args.applied_to(known), followed=True)) != known:
            editor.commit(Change(saved=[source]))
        return registry.shown(editor.unfiltered(), call, gate.rules, [source])[0]


@action(Grade.SENSITIVE)
def share_source(call: Call, args: SourceSharing, gate: Gate) -> ShownSource:
    """Say who may see a source. It applies at once."""
    if args.followed and call.caller.by_console:  # that would skip the shell's checks of the path
        raise Denied("the console has a source read only by adding it.")
    with gate.write(call) as editor:
        source = args.applied_to(registry.find(editor.unfiltered(), args.source))
        if args.followed is not None:
            source = replace(source, followed=args.followed and source.path != SOURCE_PATH)
        editor.commit(Change(saved=[source]))
        return registry.shown(editor.unfiltered(), call, gate.rules, [source])[0]


@action(Grade.SAFE)
def list_sources(
    call: Call, args: Zoned, gate: Gate, tombstones: Tombstones, judge: PassageJudge
) -> Sources:
    """The sources, with their counts and the files that could not be read."""
    with gate.read_unfiltered() as view:
        sources = [] if gate.incognito else sorted(view.links.sources, key=lambda one: one.path)
        shown = registry.shown(view, call, gate.rules, sources) if sources else []
    epoch = derived_id(gate.origin or "", str(tombstones.lifted))[:6]
    return {"sources": shown, "epoch": epoch, "failure": judge.failure, "incognito": gate.incognito}


@action(Grade.SAFE)
def source_files(call: Call, args: OneSource, gate: Gate) -> SourceFiles:
    """Each file of a source as it was last read."""
    gate.refuse_in_incognito()
    with gate.read_unfiltered() as view:
        found = view.links.documents.under(registry.find(view, args.source).id)
    files = {
        d.path: KnownFile(
            stamp=d.stamp, format=d.format, disk=d.disk, folder=d.folder, events=d.events
        )
        for d in found
    }
    return {"files": files}


@action(Grade.SENSITIVE)
def put_files(call: Call, args: Files, refresher: Refresher) -> Refreshed:
    """Bring a source's passages in line with these files. They can then be found by their words."""
    counts = refresher.put(call, args.source, args.files, args.gone)
    return {
        "added": counts["added"],
        "removed": counts["removed"],
        "kept_out": counts["kept_out"],
        "redacted": counts["redacted"],
        "fixes": counts["fixes"],
    }


@action(Grade.DANGEROUS)
def remove_source(call: Call, args: OneSource, gate: Gate, forgetter: Forgetter) -> RemovedSource:
    """Delete a source's passages, and the memories and fixes drawn from them. Its files stay."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        return registry.remove(editor, forgetter, registry.find(editor.unfiltered(), args.source))
