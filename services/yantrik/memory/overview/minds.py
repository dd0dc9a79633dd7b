"""Letting the person see the memory as one of their minds would."""

from dataclasses import dataclass, replace

from yantrik.host.paths import Paths
from yantrik.memory.access.call import Call
from yantrik.surface.arbitration import mind_named


@dataclass(frozen=True)
class Minds:
    paths: Paths
    timeout: float

    def as_seen_by(self, call: Call, name: str | None) -> Call:
        """Return the call with the rights that the arbiter gives that mind, if one is named."""
        if name is None:
            return call
        return replace(call, caller=mind_named(self.paths, name, self.timeout))
