"""The MACHINE.md that an accepted proposal replaced, which is kept so that it can be put back.

The service cannot write the file. The caller asks for the text, writes it, and then calls `undo`.
"""

from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.access.view import UnfilteredView
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.model.records import Decision, Proposal
from yantrik.memory.model.user_text import redact_by_rules
from yantrik.memory.storage.person_files import MachineNotes
from yantrik.surface.callers import PERSON
from yantrik.surface.wire import Refusal


def to_keep(
    intake: Intake, tombstones: Tombstones, accepted: Proposal, text: str | None
) -> Proposal | None:
    """Return the earlier file as a proposal, unless it holds what the store must not."""
    if text is None or MachineNotes(text).hash != accepted.based_on:
        return None
    kept = Proposal(
        id=accepted.id,
        writer=PERSON.name,
        recorded_at=accepted.recorded_at,
        text=text,
        based_on=MachineNotes(accepted.text or "").hash,
    )
    has_secret = intake.redact_vault_values(redact_by_rules(kept)) != kept
    is_ruled_out = _is_forgotten(tombstones, text) or intake.blocklist.match(text)
    return None if has_secret or is_ruled_out else kept


def text_of(
    view: UnfilteredView, tombstones: Tombstones, decision: Decision, present: MachineNotes
) -> str | None:
    """Return the text to put back, or None if the decision replaced no file."""
    if (kept := view.links.proposals.get(decision.id)) is None:
        return None
    text, closed = kept.text or "", view.links.proposals.under(decision.id)
    is_whole = MachineNotes(text).hash in (one.based_on for one in closed if one is not kept)
    if not is_whole or _is_forgotten(tombstones, text):
        raise Refusal(
            "This cannot be undone: the earlier MACHINE.md held a secret, or something that was "
            "forgotten since."
        )
    if present.hash != kept.based_on and present.text != text:
        raise Refusal("This cannot be undone: MACHINE.md has changed since.")
    return text


def _is_forgotten(tombstones: Tombstones, text: str) -> bool:
    parts = {text, *text.split("\n\n"), *text.splitlines()}
    return any(tombstones.covering(part, PERSON.name) for part in parts if part.strip())
