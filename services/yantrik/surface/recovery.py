"""The actions by which the person settles damage, for a service with only small files."""

from pathlib import Path
from typing import Protocol

from yantrik.host import repairs
from yantrik.purge.shred import shred
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json


class Call(Protocol):
    @property
    def folder(self) -> Path: ...

    def record(self, item: str | None, outcome: str, /) -> None: ...


def damage_in(folder: Path) -> Json:
    return {
        "repairs": [repair._asdict() for repair in repairs.pending(folder)],
        "set_aside": list(map(str, repairs.files_aside(folder))),
    }


@action(Grade.SAFE)
def damage(call: Call, args: Arguments) -> Json:
    """The `repairs` that the person has yet to accept, and the files that were set aside."""
    return damage_in(call.folder)


@action(Grade.DANGEROUS)
def accept_loss(call: Call, args: Arguments) -> Json:
    """Clear the notices of damage, and go on with what was recovered."""
    if accepted := repairs.accept(call.folder):
        call.record(None, "loss accepted")
    return {"accepted": accepted}


@action(Grade.DANGEROUS)
def erase_damaged(call: Call, args: Arguments) -> Json:
    """Overwrite and delete the damaged files that were set aside, which no purge reaches."""
    for path in (found := repairs.files_aside(call.folder)):
        shred(path)
    if found:
        (call.folder / repairs.SET_ASIDE).rmdir()
        call.record(None, "damaged files erased")
    return {"erased": len(found)}
