"""Confirming a memory, and showing where it came from."""

from dataclasses import replace

from yantrik.memory.access.gate import WITH_REVISIONS
from yantrik.memory.api.arguments import OneMemory
from yantrik.memory.api.memories import get_memory, history
from yantrik.memory.core import Call
from yantrik.memory.model.records import Change, now
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import Json, Refusal


@action(Grade.SENSITIVE)
def confirm(call: Call, args: OneMemory) -> Json:
    """Vouch for a memory: sign its present text into the witness log."""
    call.refuse_in_incognito()
    core = call.core
    with core.library.writing:
        memory = call.view(WITH_REVISIONS).find(args.id)
        if memory.superseded_by:
            raise Refusal(
                f"That is an old revision. Confirm its successor, {memory.superseded_by}."
            )
        moment = now()
        salt = (
            memory.salt
            if core.witness.has_signed(memory)
            else core.witness.sign(memory.text, moment)
        )
        memory = replace(memory, confirmed_at=moment, salt=salt, provisional=False)
        call.commit(Change(updated=[memory]))
        return {"id": memory.id, "text": memory.text, "proof": core.witness.prove(memory)}


@action(Grade.SAFE, RECALL)
def why(call: Call, args: OneMemory) -> Json:
    """A memory's origin, its revisions and, if it is signed, a proof to check offline."""
    with call.core.library.reading:
        return {
            "memory": get_memory.run(call, args),
            "revisions": history.run(call, args)["revisions"],
            "proof": call.core.witness.prove(call.view(WITH_REVISIONS).find(args.id)),
        }


@action(Grade.SAFE)
def witness(call: Call, args: Zoned) -> Json:
    """The witness log's public key, size and signed root."""
    return call.core.witness.head()
