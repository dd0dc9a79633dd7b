"""Connecting a coding agent without a terminal. No token leaves the shell.

Each action imports `connect` itself, as most shells never need it.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from yantrik.contracts.shell import Agents, ChangedFile, Connection, FoundAgent
from yantrik.policy import editor
from yantrik.policy.rights import COMPANION
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Label
from yantrik.surface.wire import Denied, Json, NotFound, Refusal

if TYPE_CHECKING:
    from yantrik.connect.plans import Change

_NO_AGENTS = (COMPANION, "git", "shell")


class Connecting(Arguments):
    agent: Label = Field(description="Its name, such as claude")
    dry_run: bool = Field(False, description="Only show what would change")


@action(Grade.SAFE)
def list_agents(call: Call, args: Arguments) -> Agents:
    """The coding agents that can be connected, and which of them are installed and connected."""
    from yantrik.connect.agents import AGENTS
    from yantrik.connect.saved_files import saved_token
    from yantrik.readers import conversations

    with call.client("grants") as arbiter:
        added = [one["name"] for one in arbiter.act("show_grants")["minds"] if one["has_token"]]
    agents = [
        FoundAgent(
            name=name,
            title=tool.title,
            found=tool.found(),
            connected=name in added and bool(saved_token(name)) and tool.hooked(),
            readable=name in conversations.AGENTS,
        )
        for name, tool in AGENTS.items()
    ]
    return {"agents": agents, "others": [n for n in added if n not in (*AGENTS, *_NO_AGENTS)]}


@action(Grade.SENSITIVE)
def connect_agent(call: Call, args: Connecting) -> Connection:
    """Do what `yantrik connect` does for a coding agent, unless that needs the password."""
    from yantrik.connect import ledger, minds
    from yantrik.connect.agents import AGENTS
    from yantrik.readers import conversations
    from yantrik.sources.choosing import count_sessions

    if (tool := AGENTS.get(name := args.agent)) is None:
        raise NotFound(f"No such agent. Choose from {', '.join(AGENTS)}.")
    with call.client("grants") as arbiter:
        shown = arbiter.act("show_grants")
    if shown["damage"]:
        raise Refusal(f"Mend the grants file first. {shown['damage']}")
    plan = tool.connecting(held := ledger.read(name))
    changes, notes = plan.preview(held), list(plan.notes)
    mind = minds.change_needed(shown, name, new_token=False)
    needs_password = mind == "add" and not shown["advisory"]
    if needs_password and not args.dry_run:
        raise Denied(f"adding a mind needs your password. Run: yantrik connect {name}")
    if not args.dry_run:
        changes, notes = minds.connect(name, tool, mind, lambda: _add_mind(call, shown, name))
    return {
        "adds_mind": mind == "add",
        "records": tool.agent.hook_file is not None,
        "needs_password": needs_password,
        "files": list(map(_shown, changes)),
        "notes": notes,
        "sessions": count_sessions(name) if name in conversations.AGENTS else None,
    }


def _add_mind(call: Call, shown: Json, name: str) -> str:
    from yantrik.connect.minds import GRANTS, RIGHTS

    with editor.entry_for(Path(shown["file"]), name, RIGHTS), call.client("grants") as arbiter:
        return str(arbiter.act("add_mind", name=name, grants=sorted(GRANTS))["token"])


def _shown(change: "Change") -> ChangedFile:
    return {"path": str(change.path), "action": change.action, "diff": change.diff()}
