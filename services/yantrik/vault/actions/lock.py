"""Making, locking and unlocking the vault."""

from yantrik.contracts import vault as results
from yantrik.surface.actions import Arguments, Grade, SecretText, action
from yantrik.vault.call import Call


class Passphrase(Arguments):
    passphrase: SecretText


class PassphraseChange(Arguments):
    old: SecretText
    new: SecretText


@action(Grade.SENSITIVE)
def init(call: Call, args: Passphrase) -> results.Created:
    """Make the vault, and leave it unlocked. An existing one is never replaced."""
    with call.turn() as keeper:
        keeper.create(args.passphrase)
        call.record("created")
    call.copies.send_hints()
    return {"unlocked": True, "secrets": 0, "idle_minutes": keeper.idle_seconds / 60}


@action(Grade.SENSITIVE)
def unlock(call: Call, args: Passphrase) -> results.Unlocked:
    """Unlock the vault, and redact the copies that reached memory since the service started."""
    with call.turn() as keeper:
        contents = keeper.unlock(args.passphrase)
        call.record("unlocked")
    return {
        "unlocked": True,
        "secrets": len(contents.secrets),
        "idle_minutes": keeper.idle_seconds / 60,
        "memory": call.copies.purge(contents.sought, whole=True),
    }


@action(Grade.STANDARD)
def lock(call: Call, args: Arguments) -> results.NowLocked:
    """Lock the vault, which takes the key and the secrets out of RAM."""
    with call.turn() as keeper:
        if was_unlocked := keeper.contents is not None:
            keeper.lock()
            call.record("locked")
    return {"unlocked": False, "was_unlocked": was_unlocked}


@action(Grade.DANGEROUS)
def passwd(call: Call, args: PassphraseChange) -> results.ChangedPassphrase:
    """Encrypt the vault afresh under a new passphrase."""
    with call.turn() as keeper:
        keeper.change_passphrase(args.old, args.new)
        call.record("changed")
        return {"changed": True, "unlocked": keeper.contents is not None}
