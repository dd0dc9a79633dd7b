"""The vault's part of a backup file. It stays sealed, and needs no passphrase."""

import base64

from pydantic import Field

from yantrik.contracts import vault as results
from yantrik.errors import cannot
from yantrik.host import repairs
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.uploads import decoded
from yantrik.surface.wire import Refusal
from yantrik.vault import encryption
from yantrik.vault.call import Call
from yantrik.vault.keeper import Keeper


class Restoring(Arguments):
    data: str = Field(description="What `backup` gave")
    replace: bool = Field(False, description="Set a different vault aside, and take this one")
    dry_run: bool = False


@action(Grade.SENSITIVE)
def backup(call: Call, args: Arguments) -> results.VaultBackup:
    """Export the vault's sealed file in Base64, or null if there is no vault."""
    with call.turn() as keeper:
        if not keeper.exists:
            return {"data": None}
        sealed = keeper.read()[1]
        call.record("backed up")
    return {"data": base64.b64encode(sealed).decode()}


@action(Grade.DANGEROUS)
def restore(call: Call, args: Restoring) -> results.RestoredVault:
    """Put a backup's vault in place, locked. A different vault is `kept`, unless it is damaged."""
    if fault := _fault(sealed := decoded(args.data)):
        cause = "comes from a newer Yantrik" if fault is encryption.Newer else "is damaged"
        raise Refusal(f"The backup's vault {cause}. Nothing was changed.")
    with call.turn() as keeper:
        present = keeper.file.read()
        if present == sealed:
            return {"outcome": "unchanged", "set_aside": None}
        if present is not None and not args.replace and _fault(present) is not encryption.Damaged:
            return {"outcome": "kept", "set_aside": None}
        if args.dry_run:
            return {"outcome": "restored", "set_aside": None}
        aside = _put_in_place(keeper, sealed)
        call.record("restored")
    return {"outcome": "restored", "set_aside": aside}


def _put_in_place(keeper: Keeper, sealed: bytes) -> str | None:
    """Replace the vault's file, and return where the earlier one was set aside."""
    keeper.lock()
    try:
        aside = str(repairs.set_aside(keeper.file.path)) if keeper.exists else None
    except OSError as error:
        raise cannot(f"set {keeper.file.path} aside", error) from error
    try:
        keeper.file.replace(sealed)
    finally:
        keeper.file.shred_leftovers()
        keeper.start_afresh()
    return aside


def _fault(sealed: bytes) -> type[Exception] | None:
    try:
        encryption.header_of(sealed)
    except (encryption.Newer, encryption.Damaged) as error:
        return type(error)
    return None
