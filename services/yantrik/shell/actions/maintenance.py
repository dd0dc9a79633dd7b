"""Actions on the person's files and disk. The console needs them: the gateway can reach neither."""

from pathlib import Path
from typing import Annotated, Any, cast

from pydantic import Field

from yantrik import __version__
from yantrik.contracts.shell import ClosedProposal, Storage
from yantrik.host import persistence
from yantrik.host.files import write_whole
from yantrik.policy import editor
from yantrik.policy.editor import Entry
from yantrik.policy.reader import DamageError
from yantrik.purge import receipts
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Flag, Label, MindName
from yantrik.surface.client import Client
from yantrik.surface.wire import Json, NotFound, Refusal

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
def set_grant(call: Call, args: Switch) -> Json:
    """Change one flag in the grants file. Off applies at once; on waits for the password."""
    return _edit(call, args.mind, {args.grant: args.on})


@action(Grade.SENSITIVE)
def set_namespaces(call: Call, args: Confinement) -> Json:
    """Change a mind's namespaces in the grants file. Any that it gains wait for the password."""
    return _edit(call, args.mind, {"namespaces": args.namespaces})


@action(Grade.SENSITIVE)
def accept_notes(call: Call, args: OneProposal) -> ClosedProposal:
    """Write a proposed MACHINE.md, unless the file has changed since it was proposed."""
    waiting = _ask(call, "memory", "notes_proposals")
    proposal = next((p for p in waiting["proposals"] if p["id"] == args.id), None)
    if proposal is None:
        raise NotFound("No proposal has that id. See them with: yantrik review")
    if proposal["outdated"]:
        raise Refusal("MACHINE.md has changed since this was proposed. Decline it, and ask again.")
    file = Path(waiting["file"])
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, proposal["text"].encode())
    return cast(ClosedProposal, _ask(call, "memory", "close_proposal", id=args.id, accepted=True))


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


def _edit(call: Call, name: str, entry: Entry) -> Json:
    shown = _ask(call, "grants", "show_grants")
    if shown["damage"]:
        raise Refusal(f"Mend the grants file first. {shown['damage']}")
    if all(mind["name"] != name for mind in shown["minds"]):
        raise NotFound(f"No mind is named {name}. Add it with: yantrik mind add {name}")
    try:
        editor.set_entry(Path(shown["file"]), name, entry)
    except DamageError as error:
        raise Refusal(f"Nothing was changed, as that would damage the file. {error}") from None
    # This makes the arbiter read the file now, so that undoing a removal needs the password.
    minds: list[Json] = _ask(call, "grants", "show_grants")["minds"]
    return next((mind for mind in minds if mind["name"] == name), {"name": name})


def _ask(call: Call, service: str, name: str, /, **args: Any) -> Json:
    with Client(call.parts.paths.socket(service), hint="See: yantrik status") as client:
        return client.act(name, **args)
