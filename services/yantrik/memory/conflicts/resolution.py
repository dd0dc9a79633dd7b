"""Settling a conflict, which only the person may do."""

from dataclasses import replace

from yantrik.contracts.memory.records import Resolution
from yantrik.memory.access.view import View
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.records import Conflict, now
from yantrik.surface.ids import find_among
from yantrik.surface.wire import Refusal


def find_open(view: View, untrusted_id: str) -> Conflict:
    return find_among(untrusted_id, view.open_conflicts(), "open conflict", "yantrik review --list")


def resolve(
    intake: Intake, conflict: Conflict, resolution: Resolution, text: str | None
) -> list[str]:
    """Return the ids of the memories that stay current. `text` is for a rewrite."""
    view = intake.editor.view()
    a, b, proposals = view.find(conflict.a), view.find(conflict.b), view.proposals(conflict)
    if resolution == "keep_both":
        kept = [a.id, b.id]
    elif text:
        draft = drafts.revision_of(intake.call, max(a, b, key=lambda side: side.at), text)
        outcome = intake.admit(replace(draft, supersedes=(a.id, b.id)))
        if outcome.id is None:
            raise Refusal(f"The new text was not stored. {outcome.reason}")
        kept = [outcome.id]
    else:
        winner, loser = (a, b) if resolution == "keep_a" else (b, a)
        intake.change.supersede(loser, winner.id, "conflict", winner.at)
        kept = [winner.id]
    intake.change.saved.append(replace(conflict, resolution=resolution, resolved_at=now()))
    intake.change.removed += proposals
    return kept
