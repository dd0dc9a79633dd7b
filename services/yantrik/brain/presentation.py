"""The one rule of who sees an urge, and an urge as callers see it."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from itertools import islice

from yantrik.brain.core import coming, curiosity, repeats
from yantrik.brain.core.phrases import duration
from yantrik.brain.core.records import (
    MACHINE,
    MINUTE,
    PERSON,
    Kind,
    Now,
    SignalType,
    State,
    Status,
    Urge,
)
from yantrik.contracts import brain as results
from yantrik.dates.series_words import describe
from yantrik.policy.rights import DEFAULT_NAMESPACE, RECALL
from yantrik.surface.callers import Caller
from yantrik.surface.ids import find_among
from yantrik.surface.wire import Json

_DETAILS = 3
_NEXT_TIMES = 3


@dataclass(frozen=True)
class View:
    """What one caller sees at one moment."""

    state: State
    now: Now
    reader: Caller
    zone: tzinfo
    quotes: dict[str, Json]
    incognito: bool

    @cached_property
    def urges(self) -> list[Urge]:
        """The urges that the reader may see: the most pressing first, and then the newest."""
        seen = [urge for urge in reversed(self.state.urges.values()) if self._sees(urge)]
        return sorted(seen, key=lambda urge: (not urge.critical, not urge.is_reminder))

    @property
    def open(self) -> list[Urge]:
        return [urge for urge in self.urges if urge.status is Status.OPEN]

    @property
    def reminders(self) -> list[Urge]:
        """The reminders that are due or still to come, the soonest first."""
        return sorted((u for u in self.urges if u.is_reminder and u.pending), key=self.due)

    def inbox(self) -> results.Inbox:
        return {"urges": list(map(self.show, self.open)), "incognito": self.incognito}

    def find(self, untrusted_id: str) -> Urge:
        return find_among(
            untrusted_id,
            self.urges,
            "notice or reminder",
            "yantrik brain",
        )

    def show(self, urge: Urge) -> results.Urge:
        what, why, todo = urge.wording
        quoted = " / ".join(f'"{self.quotes[key]["text"]}"' for key in urge.quotes)
        if urge.remedy and self._may_quote(urge.remedy):
            remedy = self.quotes[urge.remedy]
            origin = "fix" if remedy.get("is_fix") else "memory"
            todo = f'From {origin} {urge.remedy[:8]}: "{remedy["text"]}"'
        memories = [key for key in urge.quotes if "class" in self.quotes[key]]
        return {
            "id": urge.id,
            "text": f"{what} {quoted}".strip(),
            "why": self._why_reminded(urge) if urge.is_reminder else self._when(urge) or why,
            "todo": todo,
            "details": self._details(urge),
            "signal": urge.signal,
            "source": urge.source,
            "critical": urge.critical,
            "status": urge.status,
            "writer": urge.writer,
            "at": self.iso(urge.at),
            "due": None if urge.due is None else self.iso(self.due(urge)),
            "memories": memories,
            "repeats": describe(urge.series, self._local(self.now.wall)) if urge.series else None,
            "rule": (urge.series.rule or None) if urge.series else None,
            "next": self._next_times(urge),
            "missed": urge.missed,
        }

    def due(self, urge: Urge) -> float:
        """Return when the urge is due, on the brain's clock."""
        due = urge.at if urge.due is None else urge.due
        return self.now.from_wall(due) if urge.by_wall else due

    def iso(self, at: float) -> str:
        return self._local(at + self.now.wall - self.now.at).isoformat()

    def _local(self, wall: float) -> datetime:
        return datetime.fromtimestamp(round(wall), self.zone)

    def _next_times(self, urge: Urge) -> list[str]:
        if not (urge.is_reminder and urge.pending):
            return []
        is_past = urge.series and urge.status is Status.OPEN
        times = [] if is_past else [self.iso(self.due(urge))]
        if urge.series and urge.coming is not None:
            later = [urge.coming, *islice(urge.series.after(urge.coming), _NEXT_TIMES - 1)]
            times += [self._local(wall).isoformat() for wall in later]
        return sorted(times, key=datetime.fromisoformat)[:_NEXT_TIMES]

    def _sees(self, urge: Urge) -> bool:
        reader = self.reader
        if self.incognito:
            return reader.is_person and urge.urgent
        remedy = urge.remedy if urge.signal == SignalType.OPPORTUNITY else None
        if not all(self._may_quote(key) for key in (*urge.quotes, remedy) if key):
            return False
        if reader.is_person or urge.quotes:
            return True
        if urge.writer not in (PERSON, MACHINE):  # what a mind sends is between it and the person
            classed = urge.sensitivity == "ordinary" or reader.may_recall(urge.sensitivity)
            return urge.writer == reader.name and reader.may(RECALL) and classed
        return reader.cleared(DEFAULT_NAMESPACE, urge.sensitivity)

    def _may_quote(self, key: str) -> bool:
        """A question or a failed command has no namespace or class, so no mind sees it."""
        if (quote := self.quotes.get(key)) is None or self.reader.is_person:
            return quote is not None
        return "class" in quote and self.reader.cleared(quote["namespace"], quote["class"])

    def _why_reminded(self, urge: Urge) -> str:
        who = "You" if urge.writer == PERSON and self.reader.is_person else urge.writer
        late = self.now.at - self.due(urge)
        why = f"{who} set this reminder."
        if urge.status is Status.OPEN and late >= 2 * MINUTE:
            why += f" It was due {duration(late)} ago."
        if urge.missed:
            count = f"{'At least ' * (urge.missed >= repeats.MOST_MISSED)}{urge.missed:,}"
            why += f" {count} earlier {'time was' if urge.missed == 1 else 'times were'} missed."
        return why

    def _when(self, urge: Urge) -> str | None:
        about = self.state.entities[urge.entity].subject if urge.entity else None
        if about and about.kind is Kind.COMMITMENT and coming.is_dated(about.metric):
            return coming.when(about.metric, datetime.fromtimestamp(self.now.wall, self.zone))
        return None

    def _details(self, urge: Urge) -> list[str]:
        """Return what the probes found. Minds get none: they may not read the journal or disk."""
        if not (self.reader.is_person and urge.entity and urge.pending):
            return []
        entity = self.state.entities[urge.entity]
        lines = [
            line
            for probe, found in entity.findings.items()
            for line in (found[-2:] if probe == curiosity.JOURNAL else found)
        ]
        return lines[: min(entity.news[1], _DETAILS) if entity.news else _DETAILS]
