"""confirm, why, witness and verify."""

import json
import sys
from pathlib import Path

import click

from yantrik.cli.cards import check_files
from yantrik.cli.connection import memory
from yantrik.cli.memories import print_revisions, print_whole
from yantrik.cli.tables import print_table
from yantrik.errors import YantrikError
from yantrik.host.files import MAX_EDITED_BYTES, read_edited
from yantrik.host.text import decode
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json
from yantrik.terminal.output import json_option, minute, paint, plain, print_json

_KEY_BYTES = 32


@click.command()
@click.argument("memory_id", metavar="ID")
@json_option
def confirm(memory_id: str, as_json: bool) -> None:
    """Vouch for a memory, and sign it into the witness log."""
    result = memory("confirm", id=memory_id)
    if as_json:
        print_json(result)
    else:
        click.echo(f"{paint('Signed', 'green')} {result['id'][:8]}: {plain(result['text'])}")


@click.command()
@click.argument("memory_id", metavar="ID")
@json_option
def why(memory_id: str, as_json: bool) -> None:
    """Show a memory's origin, its history and its proof."""
    result = memory("why", id=memory_id)
    check_files([result["memory"]])
    if as_json:
        print_json(result)
        return
    short_id = result["memory"]["id"][:8]
    print_whole(result["memory"])
    click.echo(paint("\nHistory", bold=True))
    print_revisions(result["revisions"])
    click.echo(paint("\nProof", bold=True))
    if proof := result["proof"]:
        print_table(["", ""], _proof_fields(proof))
        click.echo(f"To check it: yantrik why {short_id} --json | yantrik verify - --key KEY")
    else:
        click.echo(f"This text is not signed. To sign it: yantrik confirm {short_id}")


@click.command()
@json_option
def witness(as_json: bool) -> None:
    """Print the witness log's public key and root."""
    head = memory("witness")
    if as_json:
        print_json(head)
    else:
        rows = ("public key", head["public_key"]), ("entries", head["size"]), ("root", head["root"])
        print_table(["", ""], rows)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--key", help="The public key in hex, or a file of it. Default: this machine's.")
@json_option
def verify(file: str, key: str | None, as_json: bool) -> None:
    """Check the output of `why --json` offline, with a public key.

    The key inside the proof is never trusted: anyone can make a proof under a key of their own.
    """
    from yantrik.witness import proof as proofs

    proof, public_key = _read_proof(file), _read_key(key)
    proofs.verify(proof, public_key)
    if as_json:
        print_json({"valid": True, "text": proof["text"], "at": proof["at"]})
    else:
        click.echo(f"{paint('Valid.', 'green')} Key {public_key.hex()[:16]}… signed this text")
        click.echo(plain(f"on {minute(proof['at'])} UTC: {proof['text']}"))


def _proof_fields(proof: Json) -> list[tuple[str, str]]:
    return [
        ("entry", f"{proof['index'] + 1} of {proof['size']}, signed {minute(proof['at'])} UTC"),
        ("path", "\n".join(proof["path"]) or "(it is the only entry)"),
        ("root", proof["root"]),
        ("key", proof["public_key"]),
    ]


def _read_proof(file: str) -> Json:
    piped = file == "-"
    text = decode(sys.stdin.buffer.read(MAX_EDITED_BYTES)) if piped else read_edited(Path(file))
    try:
        document = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise YantrikError("That is no proof. Make one with: yantrik why ID --json") from None
    proof = document.get("proof", document)
    if not isinstance(proof, dict):
        raise YantrikError("That memory is not signed. Sign it first with: yantrik confirm ID")
    shown = document.get("memory", document)
    if isinstance(shown, dict) and shown.get("text") != proof.get("text"):
        raise YantrikError("The proof fails: it is for another text than the one beside it.")
    return proof


def _read_key(given: str | None) -> bytes:
    if given is None:
        try:
            return bytes.fromhex(memory("witness")["public_key"])
        except Unavailable:
            raise click.UsageError("Pass --key: the one that `yantrik witness` prints.") from None
    try:
        key = bytes.fromhex(read_edited(Path(given)) or given)
    except ValueError:
        key = b""
    if len(key) != _KEY_BYTES:
        raise click.UsageError("--key takes 64 hex digits, or a file that holds them.")
    return key
