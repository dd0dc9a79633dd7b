"""Raising and settling a conflict, which only the person may do."""

from dataclasses import replace

from yantrik.contracts.memory.records import Resolution
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import PAIRED, Conflict, Memory, now
from yantrik.surface.ids import find_by_prefix
from yantrik.surface.wire import Refusal


def find_open(view: View, untrusted_id: str) -> Conflict:
    def starting_with(prefix: str) -> list[Conflict]:
        return view.open_conflicts(view.conflicts_starting_with(prefix))

    return find_by_prefix(untrusted_id, starting_with, "open conflict", "yantrik review --list")


def pair(editor: Editor, one: Memory, other: Memory) -> Conflict:
    """Open a conflict between two current memories, even if it was settled before."""
    a, b = sorted((one, other), key=lambda side: side.last_said)
    if a.id == b.id:
        raise Refusal("That is the same memory twice. Give two different ones.")
    if a.namespace != b.namespace:
        raise Refusal(
            "These are in different namespaces, and keeping one would hide the fact from the "
            "other's. Correct or forget the wrong one instead."
        )
    new = Conflict(id=Conflict.id_of(a.id, b.id), a=a.id, b=b.id, reason=PAIRED, detected_at=now())
    known = editor.unfiltered().links.conflicts.get(new.id)
    conflict = replace(known, resolution=None, resolved_at=None) if known else new
    editor.commit(Change(saved=[conflict] if conflict != known else []))
    return conflict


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
