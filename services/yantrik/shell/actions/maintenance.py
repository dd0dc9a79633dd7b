"""Actions on the person's files and disk. The console needs them: the gateway can reach neither."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from yantrik import __version__
from yantrik.contracts.grants import GrantsStatus, MindStatus
from yantrik.contracts.memory.writes import Closed, TakenBack
from yantrik.contracts.shell import Following, Storage
from yantrik.host import persistence
from yantrik.host.machine_notes import replace_notes
from yantrik.policy import editor
from yantrik.policy.editor import Entry
from yantrik.policy.reader import DamageError
from yantrik.purge import receipts
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Flag, Label, MindName
from yantrik.surface.client import Client
from yantrik.surface.wire import NotFound, Refusal

_RECEIPTS = 20


class Switch(Arguments):
    mind: MindName
    grant: Flag
    on: bool


class Confinement(Arguments):
    mind: MindName
    namespaces: Annotated[list[Label], Field(max_length=200)] | None = Field(
        None, description="Leave it out for all"
    )


class OneProposal(Arguments):
    id: str = Field(max_length=64)


@action(Grade.SENSITIVE)
def set_grant(call: Call, args: Switch) -> MindStatus:
    """Change one flag in the grants file. Off applies at once; on waits for the password."""
    return _edit(call, args.mind, {args.grant: args.on})


@action(Grade.SENSITIVE)
def set_namespaces(call: Call, args: Confinement) -> MindStatus:
    """Change a mind's namespaces in the grants file. Any that it gains wait for the password."""
    return _edit(call, args.mind, {"namespaces": args.namespaces})


@action(Grade.SENSITIVE)
def accept_notes(call: Call, args: OneProposal) -> Closed:
    """Write a proposed MACHINE.md, unless the file has changed since it was proposed."""
    with _client(call, "memory") as memory:
        waiting = memory.act("notes_proposals")
    proposal = next((p for p in waiting["proposals"] if p["id"] == args.id), None)
    if proposal is None:
        raise NotFound("No proposal has that id. See them with: yantrik review")
    if proposal["outdated"]:
        raise Refusal("MACHINE.md has changed since this was proposed. Decline it, and ask again.")
    before = replace_notes(Path(waiting["file"]), proposal["text"])
    with _client(call, "memory") as memory:
        return memory.act_typed(
            Closed, "close_proposal", id=args.id, accepted=True, replaced=before
        )


@action(Grade.SENSITIVE)
def undo_notes(call: Call, args: OneProposal) -> TakenBack:
    """Undo the decision with this id, and put back the MACHINE.md that it replaced."""
    with _client(call, "memory") as memory:
        earlier = memory.act("replaced_notes", id=args.id)
        if earlier["text"] is not None:
            replace_notes(Path(earlier["file"]), earlier["text"])
        return memory.act_typed(TakenBack, "undo", ids=[args.id])


@action(Grade.SAFE)
def storage(call: Call, args: Arguments) -> Storage:
    """Whether the state outlasts a reboot and is encrypted, and the latest purges' receipts."""
    paths = call.parts.paths
    disk = persistence.describe(paths.state)
    return {
        "persistent": disk.persistent,
        "summary": disk.summary,
        "encrypted": disk.encrypted,
        "device": disk.device,
        "state": str(paths.state),
        "version": __version__,
        "last_purge": receipts.last(paths),
        "receipts": receipts.newest_first(paths, _RECEIPTS),
    }


@action(Grade.SAFE)
def follow_sources(call: Call, args: Arguments) -> Following:
    """Look at the sources' files now. The shell does so by itself every 15 seconds."""
    call.parts.follower.wake()
    return {"troubles": call.parts.follower.troubles()}


def _edit(call: Call, name: str, entry: Entry) -> MindStatus:
    with _client(call, "grants") as arbiter:
        shown = arbiter.act_typed(GrantsStatus, "show_grants")
        if shown["damage"]:
            raise Refusal(f"Mend the grants file first. {shown['damage']}")
        _find_mind(shown, name)
        try:
            editor.set_entry(Path(shown["file"]), name, entry)
        except DamageError as error:
            raise Refusal(f"Nothing was changed, as that would damage the file. {error}") from None
        # This makes the arbiter read the file now, so that undoing a removal needs the password.
        return _find_mind(arbiter.act_typed(GrantsStatus, "show_grants"), name)


def _find_mind(shown: GrantsStatus, name: str) -> MindStatus:
    for mind in shown["minds"]:
        if mind["name"] == name:
            return mind
    raise NotFound(f"No mind is named {name}. Add it with: yantrik mind add {name}")


def _client(call: Call, service: str) -> Client:
    return Client(call.parts.paths.socket(service), hint="See: yantrik status")
