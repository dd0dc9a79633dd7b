"""The mind of a connected tool, and its saved token."""

from typing import Literal

from yantrik.cli import minds
from yantrik.cli.connection import ask
from yantrik.connect import saved_files
from yantrik.connect.ledger import Ledger
from yantrik.errors import Exit
from yantrik.host.paths import locate
from yantrik.policy.rights import Rights
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import Refusal
from yantrik.terminal.output import warn

GRANTS = ("recall_ordinary", "remember", "forget")

MindChange = Literal["add", "renew", "keep", "remove", "none", "unknown"]


def on_connecting(name: str, *, new_token: bool, dry_run: bool) -> MindChange:
    try:
        shown = minds.sound_grants()
    except Unavailable as error:
        if not dry_run:
            raise
        warn(str(error))
        return "unknown"
    if not minds.is_added(shown, name):
        return "add"
    if new_token:
        return "renew"
    if token_works(name):
        return "keep"
    raise Refusal(
        f"There is a mind named {name}, and its token is not saved here. To replace that token, "
        f"which stops whatever uses it now: yantrik connect {name} --new-token"
    )


def on_disconnecting(name: str, ledger: Ledger) -> MindChange:
    """Decide what happens to the mind. It stays if the person has given it another token."""
    if not (ledger.made_mind or saved_files.saved_token(name)):
        return "none"
    try:
        if ledger.made_mind and token_works(name):
            return "remove"
        return "keep" if minds.is_added(ask("grants", "show_grants"), name) else "none"
    except Unavailable as error:
        warn(str(error))
        return "unknown"


def provide(name: str, change: MindChange, ledger: Ledger) -> None:
    if change == "add":
        token = minds.add_mind(minds.sound_grants(), name, Rights(frozenset(GRANTS)))["token"]
        ledger.made_mind = True
    elif change == "renew":
        token = minds.rotate_token(name)["token"]
    else:
        return
    saved_files.save_token(name, token)


def withdraw(name: str, change: MindChange, ledger: Ledger) -> None:
    if change == "remove":
        minds.remove_mind(name)
    saved_files.delete_token(name)
    ledger.made_mind = False


def token_works(name: str) -> bool:
    if not (token := saved_files.saved_token(name)):
        return False
    try:
        with Client(locate().socket("grants"), token=token) as client:
            return bool(client.act("whoami")["name"] == name)
    except RemoteError as error:
        if error.exit_code != Exit.DENIED:
            raise
        return False
