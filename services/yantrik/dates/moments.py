"""The next moment that a phrase names."""

from datetime import date, datetime, time, timedelta

from yantrik.dates import spans
from yantrik.dates.clocks import Clock, read_spoken_clock
from yantrik.dates.durations import Duration, read_duration
from yantrik.dates.future_days import coming_days, has_year, named_weekday
from yantrik.dates.phrases import Phrase
from yantrik.dates.stamps import start_of_stamp
from yantrik.dates.vocabulary import DAY_PARTS

PASSED = "it has already passed"


def next_moment(phrase: Phrase, now: datetime) -> datetime:
    """Return the moment in `now`'s zone, or raise ValueError. Only one with a year may be past."""
    if phrase.stamp:
        return start_of_stamp(phrase.stamp, now).astimezone(now.tzinfo)
    if phrase.amount and not (phrase.clock or phrase.part):
        return _after(read_duration(phrase.amount), now)
    clock = read_spoken_clock(phrase.clock, phrase.part)
    return _on_a_day(phrase, clock, now.astimezone(clock.zone or now.tzinfo)).astimezone(now.tzinfo)


def is_after(moment: datetime, now: datetime) -> bool:
    """Compare in real time. `>` goes by the wall clock, which repeats an hour each autumn."""
    return moment.timestamp() > now.timestamp()


def _after(duration: Duration, now: datetime) -> datetime:
    if duration.months or duration.days:
        clock = now.replace(tzinfo=None) - datetime.combine(now.date(), time())
        now = spans.wall_time(duration.day_after(now.date()), now.tzinfo, clock)
    return spans.elapsed(now, duration.rest)


def _on_a_day(phrase: Phrase, clock: Clock, now: datetime) -> datetime:
    # "At 9" may be tonight, but "Friday at 9" is always the morning.
    readings = clock.readings if phrase.day in ("", "today") else clock.readings[:1]
    for day in _days(phrase, now):
        for reading in readings:
            first = spans.wall_time(day, now.tzinfo, reading)
            for moment in (first, first.replace(fold=1)):
                if is_after(moment, now) or has_year(phrase.day):
                    _check_weekday(phrase.day, day)
                    return moment
    if phrase.day == "today" and not phrase.clock:
        return _later_today(phrase.part, now)
    raise ValueError(PASSED)


def _days(phrase: Phrase, now: datetime) -> list[date]:
    if phrase.amount:
        return [read_duration(phrase.amount).day_after(now.date())]
    days = coming_days(phrase.day, now)
    if phrase.part == "night" and phrase.day in ("", "today"):
        return [now.date() - timedelta(1), *days]  # after midnight, it is still that night
    return days


def _check_weekday(words: str, day: date) -> None:
    if named_weekday(words) not in (None, day.weekday()):
        raise ValueError(f"{day} is a {day:%A}")


def _later_today(part: str, now: datetime) -> datetime:
    """Return an hour from now, for "today" or "tonight" said after its usual hour."""
    moment = spans.elapsed(now.replace(second=0, microsecond=0), timedelta(hours=1))
    if is_after(moment, spans.hours(now.date(), *DAY_PARTS.get(part, (0, 24)), now.tzinfo).end):
        raise ValueError("it is over, or nearly")
    return moment
