"""Reminders as a calendar. Each is a VEVENT with an alarm: Google and Outlook drop a VTODO."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from icalendar import Alarm, Calendar, Event, Timezone, vRecur

from yantrik.dates.due import Due
from yantrik.dates.ical.blocks import UID_ENDING
from yantrik.dates.series import Series, earlier
from yantrik.host.zones import find_zone

_YEARS_OF_CHANGES = 30  # for a program that does not know a zone by its name


def write_calendar(reminders: Iterable[tuple[str, str, Due]], now: datetime) -> str:
    """Write reminders that are given as (id, text, due)."""
    listed, calendar = list(reminders), Calendar()
    calendar.add("PRODID", "-//Yantrik OS//Reminders//EN")
    calendar.add("VERSION", "2.0")
    series = [due.series for _, _, due in listed if due.series]
    for name in sorted({each.zone for each in series} - {"UTC"}):
        year = min(now.year, *(each.wall_start.year for each in series if each.zone == name))
        first, last = date(max(year - 1, 1970), 1, 1), date(now.year + _YEARS_OF_CHANGES, 1, 1)
        calendar.add_component(Timezone.from_tzinfo(find_zone(name), name, first, last))
    for key, text, due in listed:
        calendar.add_component(_event(key, text, due, now))
    return str(calendar.to_ical(), "utf-8")


def _event(key: str, text: str, due: Due, now: datetime) -> Event:
    event, alarm = Event(), Alarm()
    event.add("UID", key + UID_ENDING)
    event.add("DTSTAMP", now.astimezone(UTC).replace(microsecond=0))
    event.add("SUMMARY", text)
    event.add("TRANSP", "TRANSPARENT")  # it does not make the person look busy
    if due.series:
        _add_series(event, due.series)
    else:
        event.add("DTSTART", due.at.astimezone(UTC).replace(microsecond=0))
    alarm.add("ACTION", "DISPLAY")
    alarm.add("DESCRIPTION", text)
    alarm.add("TRIGGER", timedelta(seconds=-due.series.lead if due.series else 0))
    event.add_component(alarm)
    return event


def _add_series(event: Event, series: Series) -> None:
    zone = find_zone(series.zone)

    def add(name: str, wall: datetime) -> None:
        if series.zone == "UTC":
            event.add(name, wall.replace(tzinfo=UTC))
        else:
            event.add(name, wall.replace(tzinfo=None), parameters={"TZID": series.zone})

    add("DTSTART", series.wall_start)
    if series.rule:
        event.add("RRULE", vRecur.from_ical(series.rule))
    for name, instants in (("EXDATE", series.skipped), ("RDATE", series.added)):
        for instant in instants:
            add(name, earlier(datetime.fromtimestamp(instant, zone), -series.lead))
