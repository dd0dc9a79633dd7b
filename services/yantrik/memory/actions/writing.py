"""Adding, correcting and forgetting memories."""

from pydantic import Field

from yantrik.memory import drafts, revisions
from yantrik.memory.actions.arguments import FORGET, REMEMBER, NewMemory, OneMemory, Time
from yantrik.memory.core import Call
from yantrik.memory.gate import WITH_REVISIONS
from yantrik.memory.language.terms import normalise
from yantrik.memory.pipeline import intake
from yantrik.memory.records import Change, Memory, Triple
from yantrik.surface.actions import Grade, action
from yantrik.surface.wire import Denied, Json


class Correction(OneMemory):
    text: str
    at: Time | None = Field(None, description="When the new text became true. Default: now")


class Forgetting(OneMemory):
    reason: str | None = Field(None, description="Never stored: it could repeat what is forgotten")


@action(Grade.STANDARD, REMEMBER)
def remember(call: Call, args: NewMemory) -> Json:
    """Keep a fact. The outcome is stored, duplicate, session_only or rejected, with a reason."""
    draft = drafts.draft(call, args)
    with intake(call) as batch:
        return batch.admit(draft).as_json()


@action(Grade.STANDARD, REMEMBER)
def correct(call: Call, args: Correction) -> Json:
    """Replace a memory's text with a new revision. The old one stays in its history."""
    call.refuse_in_incognito()
    with intake(call) as batch:
        view = call.view(WITH_REVISIONS)
        current = revisions.chain(view, view.find(args.id))[-1]
        return batch.admit(drafts.revision_of(call, current, args.text, args.at)).as_json()


@action(Grade.SENSITIVE, FORGET)
def forget_memory(call: Call, args: Forgetting) -> Json:
    """Delete a memory with its revisions, triples and conflicts. An agent: only its own."""
    call.refuse_in_incognito()
    core = call.core
    with core.library.writing:
        view = call.view(WITH_REVISIONS)
        chain = revisions.versions(view, view.find(args.id))
        if not call.caller.is_person and any(m.writer != call.caller.name for m in chain):
            raise Denied("an agent may forget only what it wrote.")
        links = list({link for memory in chain for link in view.index.links.resting_on(memory.id)})
        worded: list[Memory | Triple] = [*chain, *(t for t in links if isinstance(t, Triple))]
        core.tombstones.bury(worded)
        said = [normalise(item.text) for item in worded]
        for recent in (core.working, core.gaps):
            recent.drop(lambda item: any(text in normalise(item.text) for text in said))
        call.commit(Change(removed=[*chain, *links]))
    return {"forgotten": len(chain), "ids": [memory.id for memory in chain]}
