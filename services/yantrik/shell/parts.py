"""The parts of the shell, as its own actions receive them."""

from dataclasses import dataclass, field
from pathlib import Path

from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.llm.choice import Choosing, settings_for
from yantrik.llm.client import Model
from yantrik.llm.keys import Keys
from yantrik.llm.local.server import LocalServer
from yantrik.shell.approvals import Approvals
from yantrik.shell.companion.bond import Bond
from yantrik.shell.companion.conversations import Conversations
from yantrik.shell.consolidation.runner import Consolidator
from yantrik.shell.permits import Permits
from yantrik.shell.registry import AppRegistry
from yantrik.sources.follower import Follower
from yantrik.surface.callers import Caller
from yantrik.surface.client import Client


@dataclass(frozen=True)
class Parts:
    paths: Paths
    audit: Audit
    approvals: Approvals
    permits: Permits
    registry: AppRegistry
    keys: Keys
    bond: Bond
    consolidator: Consolidator
    follower: Follower
    local_model: LocalServer
    conversations: Conversations = field(default_factory=Conversations)
    opened: list[str] = field(default_factory=list)  # app names, the latest last

    def model(self, args: Choosing | None = None) -> Model:
        """Return the model of the current settings, with the caller's overrides."""
        return Model(settings_for(self.paths, args), self.keys, self.local_model)


@dataclass(frozen=True)
class Call:
    parts: Parts
    caller: Caller

    def client(self, service: str) -> Client:
        """Return a client that calls another service as the person."""
        return Client(self.parts.paths.socket(service), hint="See: yantrik status")


def state_folder(paths: Paths) -> Path:
    return paths.own_state / "shell"
