"""A run of `yantrik import`: its files of notes, and undoing it."""

import re
from typing import Literal

from pydantic import Field

from yantrik.contracts.memory.imports import (
    ImportedNotes,
    OpenedFile,
    Removed,
    StartedImport,
    UndoneImport,
)
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.forget.forgetter import Forgetter
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.transfer import removal
from yantrik.memory.transfer.reimport import FileImport, FileOfNotes, Note
from yantrik.memory.transfer.runs import RunId, Runs, started_at
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned
from yantrik.surface.wire import NotFound, Refusal


class InRun(Zoned):
    run: RunId = Field(description="From `start_import`")


class Opening(InRun, FileOfNotes):
    pass


class Notes(InRun):
    notes: list[Note] = Field([], max_length=256)
    step: Literal["compare", "store", "close"] = Field(
        "store", description="Close only a file that was read to its end without a fault"
    )


class Undoing(Zoned):
    id: Id | None = Field(None, description="The import's whole id. Default: the last one")


@action(Grade.SENSITIVE)
def start_import(call: Call, args: Zoned, gate: Gate, runs: Runs) -> StartedImport:
    """Give an import the id by which it can be undone."""
    gate.refuse_in_incognito()
    with gate.write(call):
        return {"id": runs.start()}


@action(Grade.SENSITIVE)
def open_import_file(call: Call, args: Opening, gate: Gate, runs: Runs) -> OpenedFile:
    """Begin a file of notes, which `import_notes` then takes."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        file = runs.get(args.run).file = FileImport(editor, args)
        return {"compare": bool(file.earlier)}


@action(Grade.SENSITIVE)
def import_notes(
    call: Call, args: Notes, pipeline: Pipeline, runs: Runs, checker: ConflictChecker
) -> ImportedNotes:
    """Take the open file's notes: compare them all if asked to, store them all, then close it."""
    pipeline.gate.refuse_in_incognito()
    with pipeline.intake(call) as intake:
        run, intake.batch = runs.get(args.run), args.run
        if not (file := run.file):
            raise Refusal("No file is open. Call open_import_file first.")
        if args.step == "compare":
            file.compare(intake, args.notes)
            return {"outcomes": [], "triples": 0}
        result = file.take(intake, args.notes, pipeline.gate)
        if args.step == "close":
            run.file = None
            for item_id in file.close(intake.editor):
                run.left[item_id].add(file.id)
    checker.await_import()
    return result


@action(Grade.SENSITIVE)
def finish_import(call: Call, args: InRun, gate: Gate, runs: Runs, forgetter: Forgetter) -> Removed:
    """Remove the notes and triples that the run's files no longer hold. No text is blocked."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        return removal.drop_lines(forgetter, editor, runs.finish(args.run).left)


@action(Grade.SENSITIVE)
def undo_import(
    call: Call, args: Undoing, gate: Gate, runs: Runs, forgetter: Forgetter
) -> UndoneImport:
    """Remove the memories and triples that an import stored. No text is blocked."""
    gate.refuse_in_incognito()
    with gate.write(call) as editor:
        run = (args.id or runs.last or "").lower()
        view = editor.unfiltered()
        stored = view.count(view.having("batch", run)) or any(
            triple.batch == run for triple in view.links.triples
        )
        if not (re.fullmatch("[0-9a-f]{12}", run) and (stored or run == runs.last)):
            raise NotFound(
                "No import with that id has anything left here. Give the whole id that it printed."
                if args.id
                else "There is no import to undo."
            )
        return {"id": run, **removal.undo(forgetter, editor, run, started_at(run))}
