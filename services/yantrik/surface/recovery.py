"""The actions that report and clear damage, shared by the services that keep only small files."""

from pathlib import Path
from typing import Protocol

from yantrik.contracts.common import AcceptedLoss, Damage, ErasedFiles
from yantrik.host import repairs
from yantrik.purge.shred import shred
from yantrik.surface.actions import Arguments, Grade, action


class Call(Protocol):
    @property
    def folder(self) -> Path: ...

    def record(self, item: str | None, outcome: str, /) -> None: ...


def damage_in(folder: Path) -> Damage:
    return {
        "repairs": [{"summary": r.summary, "lost": r.lost} for r in repairs.pending(folder)],
        "set_aside": list(map(str, repairs.files_aside(folder))),
    }


@action(Grade.SAFE)
def damage(call: Call, args: Arguments) -> Damage:
    """List the repairs that the person has yet to accept, and the files that were set aside."""
    return damage_in(call.folder)


@action(Grade.DANGEROUS)
def accept_loss(call: Call, args: Arguments) -> AcceptedLoss:
    """Clear the notices of damage, and go on with what was recovered."""
    if accepted := repairs.accept(call.folder):
        call.record(None, "loss accepted")
    return {"accepted": accepted}


@action(Grade.DANGEROUS)
def erase_damaged(call: Call, args: Arguments) -> ErasedFiles:
    """Overwrite and delete the damaged files that were set aside, which no purge reaches."""
    for path in (found := repairs.files_aside(call.folder)):
        shred(path)
    if found:
        (call.folder / repairs.SET_ASIDE).rmdir()
        call.record(None, "damaged files erased")
    return {"erased": len(found)}
