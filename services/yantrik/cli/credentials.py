"""The part of `yantrik review` that moves stored credentials to the vault."""

from itertools import count

import click

from yantrik.cli import vault_unlock
from yantrik.cli.connection import ask, memory
from yantrik.surface.wire import Json
from yantrik.terminal.output import counted, paint, plain, print_json


def waiting() -> list[Json]:
    offers: list[Json] = memory("stored_credentials")["credentials"]
    return offers


def show(offer: Json) -> None:
    title = f"\nCredential {offer['id'][:8]}: this {offer['found_in']} holds a secret in clear"
    click.echo(paint(title, "yellow"))
    click.echo(plain(f"  {offer['text']}"))
    if more := len(offer["records"]) - 1:
        verb = "do" if more > 1 else "does"
        click.echo(paint(f"  So {verb} {counted(more, 'other record')}.", "dim"))
    names = ", ".join(dict.fromkeys(secret["name"] for secret in offer["secrets"]))
    click.echo(
        plain(f"  It is private now. Accept to put it in the vault as {names}, and redact it.")
    )


def decide(offer_id: str, accept: bool, *, as_json: bool) -> None:
    result = _move(offer_id) if accept else memory("keep_credential", id=offer_id)
    if as_json:
        print_json(result)
    elif not accept:
        click.echo("Declined. The text stays as it is, and private.")
    else:
        click.echo(plain(f"Moved to the vault. To read it: yantrik vault get {result['names'][0]}"))
        if others := result["names"][1:]:
            click.echo(plain(f"Also stored: {', '.join(others)}."))
        if result["left_in_other_texts"]:
            click.echo(
                "An ordinary word or short number is redacted only there, not in other texts."
            )
        vault_unlock.report_redaction(result["memory"])


def _move(offer_id: str) -> Json:
    """Move the secrets to the vault. All are stored there before any text is redacted."""
    offer = memory("credential_values", id=offer_id)
    vault_unlock.make_ready()
    held = {secret["name"] for secret in ask("vault", "list_secrets")["secrets"]}
    names = [_store(secret, held) for secret in offer["secrets"]]
    values = [secret["value"] for secret in offer["secrets"]]
    done = memory("redact_credential", id=offer["id"], values=values)
    copies = {"redacted": done["redacted"], "pending": True, "problem": None}
    for name, secret in zip(names, offer["secrets"], strict=True):
        if not secret["common"]:  # from now on it is kept out of memory, like any other value
            found = ask("vault", "store", name=name, value=secret["value"], replace=True)["memory"]
            copies["redacted"] += found["redacted"]
            copies["problem"] = copies["problem"] or found["problem"]
    common = [n for n, secret in zip(names, offer["secrets"], strict=True) if secret["common"]]
    result = {"id": offer["id"], "outcome": "moved", "names": names}
    return result | {"left_in_other_texts": common, "memory": copies}


def _store(secret: Json, held: set[str]) -> str:
    """Store the secret under the first name that is free or already has this value."""
    wanted = secret["name"]
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    name = next(n for n in names if n not in held or _value_of(n) == secret["value"])
    if name not in held:
        ask("vault", "store", name=name, value=secret["value"], redact=False)
        held.add(name)
    return name


def _value_of(name: str) -> str:
    return str(ask("vault", "get", name=name)["value"])
