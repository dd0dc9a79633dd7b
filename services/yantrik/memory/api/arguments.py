"""Arguments that several actions share, and the scope that they ask for."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, Field

from yantrik.memory.access.call import Call
from yantrik.memory.access.visibility import Scope
from yantrik.memory.ingest.inputs import as_label, as_namespace, as_project
from yantrik.memory.ingest.requests import FilePath
from yantrik.surface.arguments import Id, Label, Time, Zoned
from yantrik.surface.wire import Refusal

BELIEVE = "believe"
FORGET = "forget"

_WHOLE_ID = re.compile("[0-9a-f]{16}")
_FILTERS = ("kind", "type", "subtype", "domain", "source", "writer", "sensitivity")


def _whole(untrusted: list[str]) -> list[str]:
    return list(filter(_WHOLE_ID.fullmatch, dict.fromkeys(untrusted)))


WholeIds = Annotated[list[str], AfterValidator(_whole)]


class ById(Zoned):
    id: Id


class Scoped(Zoned):
    namespace: Label | None = Field(None, description="Only this namespace")
    project: FilePath | None = Field(None, description="Leave out projects other than this path's")
    branch: Label | None = Field(None, description="The git branch, unless it is the main line")

    def scope(self, call: Call) -> Scope:
        """Return the scope. A subclass gains a filter, or `revisions`, by declaring it."""
        given = {column: as_label(getattr(self, column, None)) for column in _FILTERS}
        return Scope(
            namespace=as_namespace(self.namespace),
            project=as_project(self.project),
            branch=as_label(self.branch),
            labels=tuple((column, label) for column, label in given.items() if label),
            revisions=getattr(self, "revisions", False),
        )


class Timed(Scoped):
    since: Time | None = None
    until: Time | None = None
    as_of: Time | None = Field(None, description="Answer with what was true at this time")

    def scope(self, call: Call) -> Scope:
        since, until = call.start_of("since", self.since), call.end_of("until", self.until)
        if since is not None and until is not None and since > until:
            raise Refusal("'since' is later than 'until'. Swap them.")
        return replace(
            super().scope(call), since=since, until=until, as_of=call.end_of("as_of", self.as_of)
        )
