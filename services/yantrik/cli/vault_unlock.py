"""Opening the vault at a terminal, for each command that finds it locked."""

import click

from yantrik.cli.connection import ask, connect
from yantrik.errors import Exit
from yantrik.surface import secret_limits as limits
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json
from yantrik.terminal import secret_input
from yantrik.terminal.output import counted, warn

_TRIES = 3


def vault_state() -> Json:
    """Return the vault's state. It is empty for a mind, whose action is then refused."""
    with connect("vault") as client:
        state: Json = client.call("app.describe")["state"]
    return state


def need_vault(state: Json) -> None:
    """Fail before the prompt if no passphrase would help. The service says why."""
    if not state.get("readable"):
        ask("vault", "unlock", passphrase="")


def offer_unlock() -> None:
    if secret_input.attended() and not (state := vault_state()).get("unlocked", True):
        need_vault(state)
        warn("The vault is locked.")
        report_redaction(unlock_by_prompt()["memory"], aside=True)


def unlock_by_prompt() -> Json:
    for _ in range(_TRIES - 1):
        try:
            return ask("vault", "unlock", passphrase=secret_input.hidden("Passphrase: "))
        except RemoteError as error:
            if str(error) != limits.WRONG_PASSPHRASE:
                raise
            warn(str(error))
    return ask("vault", "unlock", passphrase=secret_input.hidden("Passphrase: "))


def report_redaction(memory: Json, *, aside: bool = False) -> None:
    if memory["redacted"]:
        copies = counted(memory["redacted"], "earlier copy", "earlier copies")
        rest = " The purger erases the bytes next; `yantrik purge` waits for it."
        click.echo(f"Redacted {copies} in memory.{rest if memory['pending'] else ''}", err=aside)
    if memory["problem"]:
        warn(
            f"Memory was not searched for copies. {memory['problem']} "
            "The vault tries again while it is unlocked, and at each unlock."
        )


def make_ready() -> None:
    """Create or unlock the vault, if somebody is there to ask. If not, the service will refuse."""
    if secret_input.attended() and not vault_state().get("exists", True):
        warn("The key goes into the vault, which is made now. Its passphrase cannot be reset.")
        ask("vault", "init", passphrase=secret_input.new_passphrase())
    offer_unlock()


def lend_model_key(llm: Json | None) -> None:
    """Have the shell fetch the model's key from the vault. It keeps it until logout."""
    try:
        ask("shell", "fetch_key", llm=llm)
    except RemoteError as error:
        if error.exit_code != Exit.DENIED or not secret_input.attended():
            raise
        offer_unlock()
        ask("shell", "fetch_key", llm=llm)
