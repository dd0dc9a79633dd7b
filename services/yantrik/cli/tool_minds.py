"""Adding, renewing and removing a connected tool's mind, which may need the password."""

from yantrik.cli import minds
from yantrik.cli.connection import ask
from yantrik.connect import saved_files
from yantrik.connect.ledger import Ledger
from yantrik.connect.minds import RIGHTS, MindChange, change_needed, token_works
from yantrik.policy.editor import is_added
from yantrik.surface.client import Unavailable
from yantrik.terminal.output import warn


def on_connecting(name: str, *, new_token: bool, dry_run: bool) -> MindChange:
    try:
        shown = minds.sound_grants()
    except Unavailable as error:
        if not dry_run:
            raise
        warn(str(error))
        return "unknown"
    return change_needed(shown, name, new_token=new_token)


def on_disconnecting(name: str, ledger: Ledger) -> MindChange:
    """Decide what happens to the mind. It stays if the person has given it another token."""
    if not (ledger.made_mind or saved_files.saved_token(name)):
        return "none"
    try:
        if ledger.made_mind and token_works(name):
            return "remove"
        return "keep" if is_added(ask("grants", "show_grants"), name) else "none"
    except Unavailable as error:
        warn(str(error))
        return "unknown"


def new_token(name: str, change: MindChange) -> str:
    if change == "add":
        return str(minds.add_mind(minds.sound_grants(), name, RIGHTS)["token"])
    return str(minds.rotate_token(name)["token"])


def withdraw(name: str, change: MindChange, ledger: Ledger) -> None:
    if change == "remove":
        minds.remove_mind(name)
    saved_files.delete_token(name)
    ledger.made_mind = False
