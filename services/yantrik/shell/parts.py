"""What the shell's own actions work with."""

from dataclasses import dataclass, field
from pathlib import Path

from yantrik.host import folders
from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.llm.keys import Keys
from yantrik.shell.approvals import Approvals
from yantrik.shell.companion.bond import Bond
from yantrik.shell.companion.conversations import Conversations
from yantrik.shell.consolidation.runner import Consolidator
from yantrik.shell.permits import Permits
from yantrik.shell.shelf import Shelf
from yantrik.surface.callers import Caller


@dataclass(frozen=True)
class Parts:
    paths: Paths
    audit: Audit
    approvals: Approvals
    permits: Permits
    shelf: Shelf
    keys: Keys
    bond: Bond
    consolidator: Consolidator
    conversations: Conversations = field(default_factory=Conversations)
    opened: list[str] = field(default_factory=list)  # apps, the latest last


@dataclass(frozen=True)
class Call:
    parts: Parts
    caller: Caller


def state_folder(paths: Paths) -> Path:
    """The person cannot write to the system services' state."""
    own = Path(folders.xdg("XDG_STATE_HOME", ".local/state"))
    return (own if paths.system else paths.state) / "shell"
