"""After damage to the store: what was lost, and the person's ways on."""

from yantrik.host import repairs
from yantrik.memory.api.backup import on_disk
from yantrik.memory.backup import logs
from yantrik.memory.core import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.recovery import damage_in
from yantrik.surface.wire import Json, Refusal


@action(Grade.SAFE)
def damage(call: Call, args: Zoned) -> Json:
    """A `loss` and the `repairs` that the person has yet to settle, and the files set aside."""
    with on_disk("check the logs"):
        logs.check(call.core)
    loss = call.core.damage.loss
    shown = loss and {"at": call.iso(loss.at), "total": loss.total, "summary": loss.summary}
    return {"loss": shown, **damage_in(call.core.folder)}


@action(Grade.DANGEROUS)
def accept_loss(call: Call, args: Zoned) -> Json:
    """Go on with what is left of a damaged store or log, and restore no backup."""
    with call.core.keeping(), on_disk("accept the loss"):
        if accepted := repairs.accept(call.core.folder) or call.core.damage.loss is not None:
            call.core.damage.settle()
            call.record((None, "loss accepted"))
    return {"accepted": accepted}


@action(Grade.DANGEROUS)
def erase_damaged(call: Call, args: Zoned) -> Json:
    """Overwrite and delete the damaged stores that were set aside, which no purge reaches."""
    with call.core.keeping(), on_disk("erase the damaged files"):
        if call.core.damage.loss:
            raise Refusal("Restore a backup or accept the loss first. See how: yantrik doctor")
        if erased := call.core.damage.erase_files():
            call.record((None, "damaged files erased"))
    return {"erased": erased}
