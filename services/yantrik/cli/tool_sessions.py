"""Offering to bring in an agent's sessions when it is connected, and stopping when it is not."""

import sys
from contextlib import suppress

import click

from yantrik.cli.connection import memory
from yantrik.cli.source_reading import bring_in, report
from yantrik.errors import YantrikError
from yantrik.readers import conversations
from yantrik.sources.choosing import count_sessions, homes_of
from yantrik.terminal.output import counted

_OFFER = (
    "Bring in its {}, and keep up with new ones? Agents find each only in its own project, "
    "within their grants"
)


def offer(agent: str, wanted: bool | None, *, quiet: bool) -> None:
    """Follow the agent's sessions if that is `wanted`. If that is None, ask or say how."""
    if agent not in conversations.AGENTS or wanted is False:
        return
    homes, found = homes_of(agent), count_sessions(agent)
    if wanted is None and (
        quiet or not found or not _agrees(agent, counted(found, "past session"))
    ):
        return
    known = {one["path"] for one in memory("list_sources")["sources"]}
    added = [
        memory("add_source", path=home, agent=agent, shared=None if home in known else True)
        for home in homes
    ]
    brought = bring_in([one["id"] for one in added], wait=False)
    if not quiet:
        report(brought, as_json=False)


def withdraw(agent: str) -> None:
    """Read no more of its sessions. Those that came in stay, like all else that it wrote."""
    with suppress(YantrikError):  # disconnecting works while the services are down
        for source in _sources_of(agent):
            memory("share_source", source=source, followed=False)


def _sources_of(agent: str) -> list[str]:
    sources = memory("list_sources")["sources"]
    return [one["id"] for one in sources if one["agent"] == agent and one["followed"]]


def _agrees(agent: str, sessions: str) -> bool:
    if _sources_of(agent):
        return False
    if sys.stdin.isatty() and sys.stdout.isatty():
        return click.confirm(f"  {_OFFER.format(sessions)}")
    click.echo(f"  To bring in its {sessions}, and new ones: yantrik connect {agent} --sessions")
    return False
