"""One action by one caller: who is asking, and in which time zone."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo

from yantrik.dates import Span, parse_time
from yantrik.errors import YantrikError
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Refusal

SERVICE = Caller("service", is_person=True)  # the service's own chores see all that the person does


@dataclass(frozen=True)
class Call:
    caller: Caller
    action: str
    zone: tzinfo = UTC
    sees_files: bool = False  # whether the service can read the person's files: not under systemd
    # The text of each record that a mind's call has looked at, by id. See reads.py.
    opened: dict[str, str] = field(default_factory=dict)

    @property
    def zone_name(self) -> str:
        return getattr(self.zone, "key", None) or datetime.now(self.zone).strftime("%z")

    def period(self, argument: str, untrusted: str) -> Span:
        try:
            return parse_time(untrusted, self.zone, datetime.now(self.zone))
        except YantrikError as error:
            raise Refusal(f"Bad argument {argument!r}: {error}") from None

    def start_of(self, argument: str, untrusted: str | None) -> float | None:
        return None if untrusted is None else self.period(argument, untrusted).start.timestamp()

    def end_of(self, argument: str, untrusted: str | None) -> float | None:
        """Return the last moment of the named period, so that "until May" includes all of May."""
        return None if untrusted is None else last_moment(self.period(argument, untrusted))

    def iso(self, moment: float) -> str:
        return datetime.fromtimestamp(moment, self.zone).isoformat()


def last_moment(span: Span) -> float:
    return max(span.start.timestamp(), round(span.end.timestamp() - 1e-6, 6))
