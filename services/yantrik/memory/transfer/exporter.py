"""Writing the store out as records, a page at a time."""

from dataclasses import dataclass, field, replace
from datetime import UTC

from yantrik.contracts.memory.upkeep import ExportPage
from yantrik.memory.access import presentation
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.view import View
from yantrik.memory.model.records import Link, Record
from yantrik.memory.review import forget_proposals
from yantrik.memory.storage.class_log import ClassLog
from yantrik.memory.transfer.lines import FORMAT
from yantrik.memory.transfer.snapshots import Snapshots
from yantrik.surface.wire import Json


@dataclass(frozen=True)
class Exporter:
    gate: Gate
    classes: ClassLog
    _snapshots: Snapshots = field(default_factory=Snapshots)

    def page(self, call: Call, after: int) -> ExportPage:
        call, gate = replace(call, zone=UTC), self.gate
        records: list[Json] = [] if after else [{"record": "header", "format": FORMAT}]
        with gate.read_unfiltered() as view:
            cursor = after or self._snapshots.start(view, gate.revision, gate.origin)
            snapshot, offset, following = self._snapshots.find(cursor, gate.origin)
            memories = snapshot.page(view, offset)
            # First, as passages and drawn memories point to them.
            files: list[Link] = (
                [] if after else [*view.links.checkouts, *view.links.sources, *view.links.documents]
            )
            links = [] if following else snapshot.as_they_were(_links(view))
        records += [_line(call, link) for link in files]
        for memory, why in memories:
            chosen = memory.id in self.classes.chosen or None
            records.append(_line(call, memory, superseded_why=why, class_chosen=chosen))
        return {"records": records + [_line(call, link) for link in links], "next": following}


def _links(view: View) -> list[Link]:
    return [
        *sorted(view.triples(), key=lambda triple: (triple.recorded_at, triple.id)),
        *sorted(view.conflicts(), key=lambda found: (found.detected_at, found.id)),
        *sorted(view.fixes(), key=lambda fix: (fix.recorded_at, fix.id)),
        *sorted(view.consolidations(), key=lambda step: (step.recorded_at, step.id)),
        *forget_proposals.waiting(view),
    ]


def _line(call: Call, item: Record, **extra: object) -> Json:
    fields = {"record": type(item).__name__.lower(), **presentation.fields(call, item), **extra}
    return {name: value for name, value in fields.items() if value is not None}
