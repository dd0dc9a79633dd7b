"""Every tool that can be connected, by the name of its mind."""

import shutil
from pathlib import Path

from yantrik.connect.agents import AGENTS
from yantrik.connect.git import Git
from yantrik.connect.ledger import Ledger
from yantrik.connect.plans import Plan, Tool
from yantrik.connect.shell import Shell


class OpenClaw:
    """Its plugin calls the HTTP API, so it needs a mind and no hooks."""

    title = "OpenClaw"

    def found(self) -> bool:
        return (Path.home() / ".openclaw").is_dir() or bool(shutil.which("openclaw"))

    def hooked(self) -> bool:
        return True

    def connecting(self, ledger: Ledger) -> Plan:
        sharing = 'To share memories with you and the other minds, add "namespace": "default".'
        return Plan(notes=[sharing])

    def disconnecting(self, ledger: Ledger) -> Plan:
        return Plan(notes=["Take baseUrl and apiKey out of the memory plugin's settings."])


TOOLS: dict[str, Tool] = {
    **AGENTS,
    "git": Git(),
    "shell": Shell(),
    "openclaw": OpenClaw(),
}
