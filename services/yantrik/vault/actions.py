"""The vault's actions. All but `conceal` are the person's alone: no grant opens them."""

import secrets
import string
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from itertools import islice
from typing import Literal

from pydantic import Field

from yantrik.errors import YantrikError
from yantrik.host.settings import ZoneName
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.surface import secret_limits as limits
from yantrik.surface.actions import Arguments, Grade, SecretText, action
from yantrik.surface.callers import CONCEAL, Caller
from yantrik.surface.wire import Json, NotFound, Refusal
from yantrik.vault.copies import Copies
from yantrik.vault.keeper import Contents, Keeper, Locked, Secret
from yantrik.vault.throttle import WrongPassphrase

_SYMBOLS = "%+,-./:=@_"  # none needs quoting in a shell
_FAILURES: dict[type[YantrikError], str] = {
    WrongPassphrase: "wrong passphrase",
    Locked: "refused: locked",
    NotFound: "not found",
    Refusal: "refused",
}


@dataclass(frozen=True)
class Call:
    keeper: Keeper
    copies: Copies
    caller: Caller
    action: str

    @contextmanager
    def turn(self) -> Iterator[Keeper]:
        """Sole use of the vault. A failure is audited by its kind, never by its message."""
        with self.keeper.mutex:
            self.keeper.lock_if_idle()
            try:
                yield self.keeper
            except YantrikError as error:
                self.record(_FAILURES.get(type(error), "failed"))
                raise

    def record(self, outcome: str, secret: Secret | None = None) -> None:
        secret_id = secret.id if secret else None
        self.keeper.audit.record(self.caller.name, self.action, secret_id, outcome)


class Passphrase(Arguments):
    passphrase: SecretText


class PassphraseChange(Arguments):
    old: SecretText
    new: SecretText


class Named(Arguments):
    name: str


class Slot(Named):
    replace: bool = Field(False, description="Write over a secret of this name")


class NewSecret(Slot):
    value: SecretText
    redact: bool = Field(True, description="Remove it from memory, and keep it out")


class Recipe(Slot):
    length: int = Field(32, ge=8, le=1024)
    symbols: bool = Field(False, description=f"Besides letters and digits, use {_SYMBOLS}")


class Wanted(Named):
    purpose: Literal["read", "run"] = Field("read", description="For the audit log")


class Listing(Arguments):
    zone: ZoneName = ""


class AuditListing(Listing):
    id: str = Field("", description="Only about secrets whose name or id starts with this")
    who: str | None = None
    limit: int = Field(50, ge=1, le=100_000)


class Texts(Arguments):
    texts: list[str]


@action(Grade.SENSITIVE)
def init(call: Call, args: Passphrase) -> Json:
    """Make the vault, and leave it unlocked. An existing one is never replaced."""
    with call.turn() as keeper:
        keeper.create(args.passphrase)
        call.record("created")
    return {"unlocked": True, "secrets": 0, "idle_minutes": keeper.idle_seconds / 60}


@action(Grade.SENSITIVE)
def unlock(call: Call, args: Passphrase) -> Json:
    """Unlock the vault, and redact the copies that reached memory while it was locked."""
    with call.turn() as keeper:
        contents = keeper.unlock(args.passphrase)
        call.record("unlocked")
    return {
        "unlocked": True,
        "secrets": len(contents.secrets),
        "idle_minutes": keeper.idle_seconds / 60,
        "memory": call.copies.purge(contents.sought),
    }


@action(Grade.STANDARD)
def lock(call: Call, args: Arguments) -> Json:
    """Drop the key and the secrets from RAM."""
    with call.turn() as keeper:
        if was_unlocked := keeper.contents is not None:
            keeper.lock()
            call.record("locked")
    return {"unlocked": False, "was_unlocked": was_unlocked}


@action(Grade.DANGEROUS)
def passwd(call: Call, args: PassphraseChange) -> Json:
    """Encrypt the vault afresh under a new passphrase."""
    with call.turn() as keeper:
        keeper.change_passphrase(args.old, args.new)
        call.record("changed")
        return {"changed": True, "unlocked": keeper.contents is not None}


@action(Grade.SENSITIVE)
def store(call: Call, args: NewSecret) -> Json:
    """Keep a secret, and redact its earlier copies in memory."""
    return _put(call, args, args.value, redact=args.redact)


@action(Grade.SENSITIVE)
def generate(call: Call, args: Recipe) -> Json:
    """Keep a new random secret. Only `get` shows it."""
    kinds = [string.ascii_lowercase, string.ascii_uppercase, string.digits]
    kinds += [_SYMBOLS] * args.symbols
    alphabet, value = "".join(kinds), ""
    while any(set(value).isdisjoint(kind) for kind in kinds):  # sites ask for one of each
        value = "".join(secrets.choice(alphabet) for _ in range(args.length))
    return _put(call, args, value, redact=True) | {"length": args.length}


@action(Grade.SENSITIVE)
def get(call: Call, args: Wanted) -> Json:
    """A secret's value."""
    with call.turn() as keeper:
        name, secret = _find(keeper.use(), args.name)
        call.record("read" if args.purpose == "read" else "read for a command", secret)
    return {"name": name, "value": secret.value}


@action(Grade.SAFE)
def list_secrets(call: Call, args: Listing) -> Json:
    """The secrets' names and dates, with no values."""
    with call.turn() as keeper:
        held = keeper.use().secrets
    rows = [
        {
            "name": name,
            "id": held[name].id,
            "created": _iso(held[name].created, args.zone),
            "changed": _iso(held[name].changed, args.zone),
            "redact": held[name].redact,
        }
        for name in sorted(held, key=str.casefold)
    ]
    return {"secrets": rows}


@action(Grade.DANGEROUS)
def delete(call: Call, args: Named) -> Json:
    """Delete a secret for good."""
    with call.turn() as keeper:
        contents = keeper.use()
        name, secret = _find(contents, args.name)
        keeper.keep({other: kept for other, kept in contents.secrets.items() if other != name})
        call.record("deleted", secret)
    return {"name": name, "id": secret.id, "outcome": "deleted"}


@action(Grade.SAFE, CONCEAL)
def conceal(call: Call, args: Texts) -> Json:
    """The texts with the vault's values redacted; unchanged while it is locked."""
    contents = call.keeper.contents  # no turn: memory's writes must never wait for the vault
    return {"texts": [contents.known.conceal(t) for t in args.texts] if contents else args.texts}


@action(Grade.SAFE)
def audit(call: Call, args: AuditListing) -> Json:
    """Who did what, newest first. Secrets go by id when deleted, or while the vault is locked."""
    with call.turn() as keeper:
        held = keeper.contents.secrets if keeper.contents else {}
    names = {secret.id: name for name, secret in held.items()}
    wanted = (
        entry | {"at": _iso(entry["at"], args.zone), "id": names.get(entry["id"], entry["id"])}
        for entry in keeper.audit.newest_first()
        if args.who in (None, entry["who"])
        if (entry["id"] or "").startswith(args.id) or names.get(entry["id"], "").startswith(args.id)
    )
    return {"entries": list(islice(wanted, args.limit))}


def _put(call: Call, slot: Slot, value: str, *, redact: bool) -> Json:
    with call.turn() as keeper:
        held, name = keeper.use().secrets, limits.checked_name(slot.name)
        value, earlier, at = limits.checked_value(value), held.get(name), time.time()
        if earlier is None:
            outcome, secret = "stored", Secret(secrets.token_hex(4), value, at, at, redact)
        elif (earlier.value, earlier.redact) == (value, redact):
            outcome, secret = "unchanged", earlier
        elif slot.replace:
            outcome, secret = "replaced", Secret(earlier.id, value, earlier.created, at, redact)
        else:
            raise Refusal("A secret has that name already. Choose another, or add --replace.")
        if secret is not earlier:
            keeper.keep({**held, name: secret})
        call.record(outcome, secret)
    memory = call.copies.purge([value] if redact else [])
    return {"name": name, "id": secret.id, "outcome": outcome, "memory": memory}


def _find(contents: Contents, untrusted_name: str) -> tuple[str, Secret]:
    """The error leaves out what was asked for: by a slip it may be a value."""
    name = limits.checked_name(untrusted_name)
    if name not in contents.secrets:
        folded = {other.casefold(): other for other in contents.secrets}
        close = get_close_matches(name.casefold(), folded, n=1)
        hint = f"Did you mean {folded[close[0]]!r}?" if close else "See: yantrik vault list"
        raise NotFound(f"No secret has that name. {hint}")
    return name, contents.secrets[name]


def _iso(at: float, zone: str) -> str:
    return datetime.fromtimestamp(at, find_zone(zone or local_zone_name())).isoformat()
