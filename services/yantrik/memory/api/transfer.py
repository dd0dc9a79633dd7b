"""Import and export."""

from pydantic import Field

from yantrik.contracts.memory.upkeep import ExportPage, Imported
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.ingest.pipeline import Pipeline
from yantrik.memory.transfer.exporter import Exporter
from yantrik.memory.transfer.importer import Importer
from yantrik.memory.transfer.loose_fields import tidied
from yantrik.memory.transfer.runs import RunId
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import Json


class Lines(Zoned):
    records: list[Json] = Field(max_length=256)
    run: RunId | None = Field(None, description="From `start_import`, so that it can be undone")


class Page(Zoned):
    after: int = Field(0, ge=0, le=1 << 62, description="The `next` of the page before")


@action(Grade.SENSITIVE)
def import_records(
    call: Call,
    args: Lines,
    gate: Gate,
    pipeline: Pipeline,
    tombstones: Tombstones,
    checker: ConflictChecker,
) -> Imported:
    """Keep `remember` arguments or exported records as history. Gives one outcome for each."""
    gate.refuse_in_incognito()
    with pipeline.intake(call) as intake:
        importer, outcomes = Importer(intake, tombstones), []
        intake.batch, ignored = args.run, set[str]()
        for record in args.records:
            with gate.turn():  # an import is in no hurry, so waiting readers go first
                pass
            outcomes.append(importer.take(tidied(record, ignored)))
    checker.await_import()
    return {"outcomes": outcomes, "ignored": sorted(ignored)}


@action(Grade.SENSITIVE)
def export_records(call: Call, args: Page, gate: Gate, exporter: Exporter) -> ExportPage:
    """A page of records: header, sources, every memory and passage, then all other sorts of record.

    The pages together show the store as it was at the first one, less what is forgotten meanwhile.
    """
    gate.refuse_in_incognito()
    return exporter.page(call, args.after)
