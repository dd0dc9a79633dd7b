"""The mind of a connected tool, and its saved token."""

from collections.abc import Callable
from typing import Literal

from yantrik.connect import ledger, saved_files
from yantrik.connect.plans import Change, Tool
from yantrik.errors import Exit
from yantrik.host.paths import locate
from yantrik.policy.editor import is_added
from yantrik.policy.rights import Rights
from yantrik.surface.client import Client, RemoteError
from yantrik.surface.wire import Json, Refusal

GRANTS = ("recall_ordinary", "remember", "forget")
RIGHTS = Rights(frozenset(GRANTS))

MindChange = Literal["add", "renew", "keep", "remove", "none", "unknown"]


def change_needed(shown: Json, name: str, *, new_token: bool) -> MindChange:
    """Decide what connecting does to the mind. `shown` is the result of show_grants."""
    if not is_added(shown, name):
        return "add"
    if new_token:
        return "renew"
    if token_works(name):
        return "keep"
    raise Refusal(
        f"There is a mind named {name}, and its token is not saved here. To replace that token, "
        f"which stops whatever uses it now: yantrik connect {name} --new-token"
    )


def connect(
    name: str, tool: Tool, mind: MindChange, get_token: Callable[[], str]
) -> tuple[list[Change], list[str]]:
    """Save a new token if the mind needs one, and change the tool's files. Also return notes."""
    with ledger.changing(name) as held:
        if mind in ("add", "renew"):
            token = get_token()
            held.made_mind |= mind == "add"
            saved_files.save_token(name, token)
        plan = tool.connecting(held)
        return plan.apply(held), list(plan.notes)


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
