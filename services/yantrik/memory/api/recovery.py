"""After damage to the store: what was lost, and how the person can go on."""

from yantrik.contracts.common import AcceptedLoss, ErasedFiles
from yantrik.contracts.memory.upkeep import Loss, MemoryDamage
from yantrik.host import repairs
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.api.disk import on_disk
from yantrik.memory.backup.logs import Logs
from yantrik.memory.storage.damage import Damage
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.recovery import damage_in
from yantrik.surface.wire import Refusal


@action(Grade.SAFE)
def damage(call: Call, args: Zoned, gate: Gate, logs: Logs, found: Damage) -> MemoryDamage:
    """A `loss` and the `repairs` that the person has yet to settle, and the files set aside."""
    with on_disk("check the logs"), gate.write(call) as editor:
        logs.check(editor)
    loss = found.loss
    shown = Loss(at=call.iso(loss.at), total=loss.total, summary=loss.summary) if loss else None
    return {"loss": shown, **damage_in(gate.path.parent)}


@action(Grade.DANGEROUS)
def accept_loss(call: Call, args: Zoned, gate: Gate, found: Damage) -> AcceptedLoss:
    """Go on with what is left of a damaged store or log, and restore no backup."""
    with gate.maintenance(), on_disk("accept the loss"):
        if accepted := repairs.accept(gate.path.parent) or found.loss is not None:
            found.settle()
            gate.record(call, (None, "loss accepted"))
    return {"accepted": accepted}


@action(Grade.DANGEROUS)
def erase_damaged(call: Call, args: Zoned, gate: Gate, found: Damage) -> ErasedFiles:
    """Overwrite and delete the damaged stores that were set aside, which no purge reaches."""
    with gate.maintenance(), on_disk("erase the damaged files"):
        if found.loss:
            raise Refusal("Restore a backup or accept the loss first. See how: yantrik doctor")
        if erased := found.erase_files():
            gate.record(call, (None, "damaged files erased"))
    return {"erased": erased}
