"""The briefing, which is text for an agent, and the digest, which is its subjects as data."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from yantrik.contracts.memory.reads import Briefing, Digest
from yantrik.host.paths import Paths
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.tombstones import Tombstones
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.briefing import agenda, digest, text
from yantrik.memory.briefing.agenda import Agenda
from yantrik.memory.briefing.asking import asks_for_handoff
from yantrik.memory.briefing.handoff import Handoff
from yantrik.memory.conflicts.checker import ConflictChecker
from yantrik.memory.ingest.inputs import as_namespace
from yantrik.memory.search.answers import Answerer
from yantrik.memory.search.query import Query
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.memory.storage.git_news import GitNews
from yantrik.memory.storage.person_files import PersonFiles
from yantrik.memory.text import wording
from yantrik.policy.rights import RECALL_ORDINARY
from yantrik.redaction import redact
from yantrik.surface.actions import Arguments
from yantrik.surface.arguments import Label
from yantrik.surface.callers import PERSON

Count = Annotated[int, Field(ge=0, le=100, description="At most this many")]


class DigestSizes(Arguments):
    recent_namespace: Label | None = Field(None, description="For `recent`. Default: namespace")
    decisions: Count = 8
    conflicts: Count = 5
    stale: Count = 3
    gaps: Count = 3
    urges: Count = 4
    characters: int = Field(240, ge=1, le=10_000, description="Each text is cut to this length")


@dataclass(frozen=True)
class Briefer:
    gate: Gate
    checker: ConflictChecker
    answerer: Answerer
    files: PersonFiles
    paths: Paths
    activity: ActivityLog
    news: GitNews
    tombstones: Tombstones

    def briefing(self, call: Call, scope: Scope) -> Briefing:
        scope = _unasked(scope)
        self.checker.await_recent()
        gaps, urges = self.answerer.open_gaps(call, scope), self._agenda(call)
        with self.gate.read(call, scope) as view:
            told = text.compose(view, self._handoff(view), gaps, urges)
        result = Briefing(text=told, warnings=urges.warnings, incognito=view.incognito)
        may_read_notes = view.is_open and call.caller.may(RECALL_ORDINARY)
        if may_read_notes and (notes := self.files.machine_notes()).text.strip():
            result["machine_notes"] = notes.text
            result["warnings"] += [notes.warning] if notes.warning else []
        return result

    def digest(self, call: Call, scope: Scope, sizes: DigestSizes) -> Digest:
        scope, width = _unasked(scope), sizes.characters
        latest = replace(scope, namespace=as_namespace(sizes.recent_namespace) or scope.namespace)
        self.checker.await_recent()
        gaps = self.answerer.open_gaps(call, scope)[: sizes.gaps] if sizes.gaps else []
        urges = self._agenda(call)
        with self.gate.read(call, scope) as view:
            current = view.under()
            due = [
                u for u in (*urges.notices(view), *urges.reminders(view)) if u["status"] == "open"
            ]
            return {
                "recent": digest.items(current, digest.recent(view.under(latest)), width),
                "decisions": digest.items(current, digest.decisions(view, sizes.decisions), width),
                "stale": digest.items(current, digest.stale(view, sizes.stale), width),
                "conflicts": digest.conflicts(view, sizes.conflicts, width),
                "gaps": [wording.line(gap, width) for gap in gaps],
                "urges": [
                    {"id": u["id"], "text": wording.line(u["text"], width)}
                    for u in due[: sizes.urges]
                ],
                "incognito": view.incognito,
            }

    def asked_for(self, call: Call, scope: Scope, query: Query) -> str | None:
        """Return the handoff if the query asks for it: the scope's project's, or the latest."""
        if not asks_for_handoff(self.answerer.searcher.embedder, query):
            return None
        scope = Scope(namespace=scope.namespace, project=scope.project, branch=scope.branch)
        with self.gate.read(call, _unasked(scope)) as view:
            if scope.project is None and (events := view.shared_activity(self.activity.allowed())):
                view = view.under(
                    replace(view.scope, project=max(events, key=lambda e: e.at).project)
                )
            handoff = self._handoff(view)
            return text.compose(view, handoff, [], Agenda()) or None if handoff else None

    def _handoff(self, view: View) -> Handoff | None:
        return self.handoff_of(view) if view.scope.project is not None and view.is_open else None

    def handoff_of(self, view: View) -> Handoff:
        events, blocklist = view.shared_activity(self.activity.allowed()), self.files.blocklist()

        def may_quote(said: str) -> bool:
            is_ruled_out = blocklist.match(said) or self.tombstones.covering(said, PERSON.name)
            return not (is_ruled_out or redact(said).kinds)

        news = self.news.of(view.call.caller.name, view.scope.project or "")
        return Handoff(view, events, news, may_quote)

    def _agenda(self, call: Call) -> Agenda:
        return Agenda() if self.gate.incognito else agenda.fetch(self.paths, call)


def _unasked(scope: Scope) -> Scope:
    """Leave out the made-up samples, unless the scope names a namespace."""
    return replace(scope, samples=scope.namespace is not None)
