"""Telling whether a new record repeats a stored one. Being merely similar does not count."""

from dataclasses import replace

from yantrik.memory.access.gate import Editor
from yantrik.memory.access.visibility import TO_CHANGE, Scope
from yantrik.memory.ingest.drafts import Draft
from yantrik.memory.model import standing
from yantrik.memory.model.links import entity_key
from yantrik.memory.model.records import DAY, KINDS, Memory, Triple
from yantrik.memory.text import terms
from yantrik.memory.text.duplicates import are_duplicates


def of_memory(editor: Editor, draft: Draft) -> Memory | None:
    """Return a memory in the draft's scope that has the same text."""
    memory, policy, digest = draft.memory, draft.policy, terms.digest(draft.memory.text)
    # Only the person, on purpose, can make a superseded fact current again.
    replayed = (policy.is_history and not policy.is_record) or not editor.call.caller.is_person
    view = editor.view(
        Scope(namespace=memory.namespace, project=memory.project, revisions=replayed, own=True)
    )
    found = [
        known
        for known in view.memories(view.rows_with_digest(digest))
        if are_duplicates(known.text, memory.text) and not _are_two_events(known, memory)
        # What is drawn from a source is hidden and removed with it, so it stands for no other text.
        if known.source_id in (None, memory.source_id)
        if known.branch in (None, memory.branch) and not known.dropped_at
        # An exported record must come back as it was, beside any copy in another project.
        if known.project == memory.project or not policy.is_record
    ]
    return min(found, key=lambda m: (bool(m.superseded_by), bool(m.project)), default=None)


def of_triple(editor: Editor, triple: Triple) -> Triple | None:
    """Return an equal triple, but only a visible one, so that no hidden triple is revealed."""
    for known in editor.view(TO_CHANGE).triples_about([entity_key(triple.subject)]):
        same_place = (known.namespace, known.memory_id) == (triple.namespace, triple.memory_id)
        parts = ((vars(known)[p], vars(triple)[p]) for p in ("subject", "predicate", "object"))
        if same_place and all(are_duplicates(*pair) for pair in parts):
            return known
    return None


def said_again(editor: Editor, known: Memory, draft: Draft) -> Memory:
    """Return a memory as it stands once a draft has repeated it.

    Said with no project, it now holds in all of them. In a conflict, it is now the newer side.
    When the person says a stale fact again, it is no longer stale.
    """
    new = draft.memory
    known = standing.repeated(known, new, imported=draft.policy.is_history)
    known = replace(known, provisional=known.provisional and new.provisional)
    if new.project is None:
        known = replace(known, project=None)
    if draft.policy.is_history or new.at <= known.at:
        return known
    stale = new.at - known.last_said[0] > KINDS[known.kind].stale_days * DAY
    view = editor.view()
    in_conflict = view.row_of(known.id) is not None and view.opponents(known.id)
    if in_conflict or (stale and editor.call.caller.is_person):
        return replace(known, restated_at=new.at)
    return known


def _are_two_events(one: Memory, other: Memory) -> bool:
    """Return whether equal texts name different times: "renewed it yesterday" in March and May."""
    dated = all(memory.event_start < memory.event_end for memory in (one, other))
    return dated and (one.event_end < other.event_start or other.event_end < one.event_start)
