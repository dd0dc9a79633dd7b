"""Storing, reading and deleting secrets, and redacting their values in other text."""

import secrets
import string
import time
from datetime import datetime
from difflib import get_close_matches
from typing import Literal

from pydantic import Field

from yantrik.contracts import vault as results
from yantrik.host.zones import find_zone, local_zone_name
from yantrik.surface import secret_limits as limits
from yantrik.surface.actions import Arguments, Grade, SecretText, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.callers import CONCEAL
from yantrik.surface.wire import NotFound, Refusal
from yantrik.vault.call import Call
from yantrik.vault.keeper import Contents, Secret

_SYMBOLS = "%+,-./:=@_"  # none needs quoting in a shell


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


class Texts(Arguments):
    texts: list[str]


@action(Grade.SENSITIVE)
def store(call: Call, args: NewSecret) -> results.StoredSecret:
    """Keep a secret, and redact its earlier copies in memory."""
    return _put(call, args, args.value, redact=args.redact)


@action(Grade.SENSITIVE)
def generate(call: Call, args: Recipe) -> results.GeneratedSecret:
    """Keep a new random secret. Only `get` shows it."""
    kinds = [string.ascii_lowercase, string.ascii_uppercase, string.digits]
    if args.symbols:
        kinds.append(_SYMBOLS)
    alphabet, value = "".join(kinds), ""
    while any(set(value).isdisjoint(kind) for kind in kinds):  # sites ask for one of each
        value = "".join(secrets.choice(alphabet) for _ in range(args.length))
    return {**_put(call, args, value, redact=True), "length": args.length}


@action(Grade.SENSITIVE)
def get(call: Call, args: Wanted) -> results.SecretValue:
    """Read a secret's value."""
    with call.turn() as keeper:
        name, secret = _find(keeper.use(), args.name)
        call.record("read" if args.purpose == "read" else "read for a command", secret)
    return {"name": name, "value": secret.value}


@action(Grade.SAFE)
def list_secrets(call: Call, args: Zoned) -> results.Secrets:
    """List the secrets' names and dates, with no values."""
    with call.turn() as keeper:
        held = keeper.use().secrets
    rows: list[results.ListedSecret] = [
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
def delete(call: Call, args: Named) -> results.DeletedSecret:
    """Delete a secret for good."""
    with call.turn() as keeper:
        contents = keeper.use()
        name, secret = _find(contents, args.name)
        keeper.save_secrets(
            {other: kept for other, kept in contents.secrets.items() if other != name}
        )
        call.record("deleted", secret)
    call.copies.send_hints()
    return {"name": name, "id": secret.id, "outcome": "deleted"}


@action(Grade.SAFE, CONCEAL)
def conceal(call: Call, args: Texts) -> results.RedactedTexts:
    """Redact the vault's values in these texts. Until the first unlock, nothing is redacted."""
    # No turn: the memory calls this while it holds its write lock, so it must never wait.
    contents = call.keeper.contents
    finder = contents.values if contents else call.keeper.fingerprints
    return {"texts": list(map(finder.redact, args.texts)) if finder else args.texts}


def _put(call: Call, slot: Slot, value: str, *, redact: bool) -> results.StoredSecret:
    outcome: results.StoreOutcome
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
            keeper.save_secrets({**held, name: secret})
        call.record(outcome, secret)
    memory = call.copies.purge([value] if redact else [])
    return {"name": name, "id": secret.id, "outcome": outcome, "memory": memory}


def _find(contents: Contents, untrusted_name: str) -> tuple[str, Secret]:
    """Look a secret up. The error does not repeat the name, which by a slip may be a value."""
    name = limits.checked_name(untrusted_name)
    if name not in contents.secrets:
        folded = {other.casefold(): other for other in contents.secrets}
        close = get_close_matches(name.casefold(), folded, n=1)
        hint = f"Did you mean {folded[close[0]]!r}?" if close else "See: yantrik vault list"
        raise NotFound(f"No secret has that name. {hint}")
    return name, contents.secrets[name]


def _iso(at: float, zone: str) -> str:
    return datetime.fromtimestamp(at, find_zone(zone or local_zone_name())).isoformat()
