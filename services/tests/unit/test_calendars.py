"""Reading and writing iCalendar."""

from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from yantrik.dates import read_when
from yantrik.dates.ical.blocks import parts
from yantrik.dates.ical.reading import read_calendar
from yantrik.dates.ical.writing import write_calendar
from yantrik.errors import YantrikError
from yantrik.host.zones import find_zone

NOW = datetime(2026, 3, 20, 12, tzinfo=ZoneInfo("Europe/London"))
OWN_ZONE = """BEGIN:VTIMEZONE TZID:Custom
BEGIN:STANDARD DTSTART:16010101T030000 TZOFFSETTO:+0100 RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT DTSTART:16010101T020000 TZOFFSETTO:+0200 RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT END:VTIMEZONE"""
WEEKLY = "DTSTART;TZID=America/New_York:20200106T090000 RRULE:FREQ=WEEKLY"


def calendar(*entries, kind="VEVENT"):
    """Spaces part the lines, and a tilde stands for a space."""
    body = " ".join(f"BEGIN:{kind} UID:a SUMMARY:Tea {entry} END:{kind}" for entry in entries)
    lines = f"BEGIN:VCALENDAR {OWN_ZONE} {body} END:VCALENDAR".split()
    return "\r\n".join(lines).replace("~", " ")


def alarm(trigger, action="DISPLAY"):
    return f"BEGIN:VALARM UID:b ACTION:{action} TRIGGER{trigger} END:VALARM"


def instants(due, count=3):
    return (
        [*islice(due.series.after(NOW.timestamp()), count)] if due.series else [due.at.timestamp()]
    )


def times(text):
    found = read_calendar(text, NOW)
    assert not +found.left_out
    each = sorted(time for wanted in found.wanted for time in instants(wanted.due))
    return ", ".join(f"{datetime.fromtimestamp(time, NOW.tzinfo):%m-%d %H:%M}" for time in each)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("DTSTART:20260401T090000Z", "04-01 10:00"),
        ("DTSTART:20260401T090000", "04-01 09:00"),
        ("DTSTART;VALUE=DATE:20260401", "04-01 09:00"),
        (f"DTSTART;VALUE=DATE:20260401 {alarm(':-PT7H')}", "03-31 17:00"),
        ("DTSTART;TZID=Pacific~Standard~Time:20260401T090000", "04-01 17:00"),
        ("DTSTART;TZID=/mozilla.org/20050126_1/Asia/Tokyo:20260401T090000", "04-01 01:00"),
        (
            "DTSTART;TZID=Custom:20260328T090000 RRULE:FREQ=DAILY;COUNT=2",
            "03-28 08:00, 03-29 08:00",
        ),
        (f"DTSTART:20260329T090000 {alarm(':-P1D')} {alarm(':-PT5M')}", "03-28 09:00, 03-29 08:55"),
        (f"DTSTART:20260401T090000 DURATION:PT1H {alarm(';RELATED=END:-PT5M')}", "04-01 09:55"),
        (f"DTSTART:20260401T090000 {alarm(';VALUE=DATE-TIME:20260325T080000Z')}", "03-25 08:00"),
        (f"DTSTART:20260401T090000 {alarm(':-P1D', 'NONE')}", "04-01 09:00"),
        ("DTSTART:20260401T090000 RRULE:", "04-01 09:00"),
        (f"{WEEKLY};BYDAY=MO,~TU", "03-23 13:00, 03-24 13:00, 03-30 14:00"),
        (WEEKLY, "03-23 13:00, 03-30 14:00, 04-06 14:00"),
        (f"{WEEKLY};UNTIL=20260330 EXDATE:20260323T130000Z", "03-30 14:00"),
        (f"{WEEKLY};UNTIL=20260324T000000Z RDATE:20260325T100000Z", "03-23 13:00, 03-25 10:00"),
        ("DTSTART;VALUE=DATE:19040229 RRULE:FREQ=YEARLY", "02-29 09:00, 02-29 09:00, 02-29 09:00"),
    ],
)
def test_an_event_gives_its_times(entry, expected):
    assert times(calendar(entry)) == expected


def test_a_changed_occurrence_takes_the_place_of_its_own():
    moved = "RECURRENCE-ID;TZID=America/New_York:20260323T090000 DTSTART:20260324T100000Z"
    dropped = "RECURRENCE-ID:20260330T130000Z DTSTART:20260330T130000Z STATUS:CANCELLED"
    series = f"{WEEKLY};UNTIL=20260407T000000Z"
    assert times(calendar(moved, series, dropped)) == "03-24 10:00, 04-06 14:00"


def test_an_alarm_keeps_its_key_when_an_earlier_one_has_passed():
    text = calendar(f"DTSTART:20260401T090000 {alarm(':-PT5M')} {alarm(':-P7D')}")
    before, after = (read_calendar(text, now).wanted for now in (NOW, NOW.replace(day=30)))
    assert (len(before), len(after), after[0] in before) == (2, 1, True)


def test_a_task_comes_when_it_is_due_and_what_is_over_is_counted():
    task = "DTSTART:20260101T090000 DUE:20260401T170000"
    assert times(calendar(task, kind="VTODO")) == "04-01 17:00"
    for over in (f"{task} STATUS:COMPLETED", "DUE:20200101T090000", f"{WEEKLY};COUNT=3"):
        found = read_calendar(calendar(over, kind="VTODO"), NOW)
        assert (found.wanted, found.past) == ([], 1)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("DTSTART:secret", "malformed"),
        ("DTSTART;TZID=secret:20260401T090000", "time zone"),
        ("DTSTART:20260401T090000 RRULE:FREQ=SECONDLY", "once a minute"),
        ("DTSTART:20260401T090000 RRULE:FREQ=MONTHLY;BYMONTH=2;BYMONTHDAY=30", "no time at all"),
        ("DTSTART:20260401T090000 RRULE:FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30", "too costly"),
        ("DTSTART:20260401T090000 RRULE:FREQ=DAILY;INTERVAL=0", "INTERVAL"),
    ],
)
def test_an_entry_that_cannot_be_set_is_counted_with_its_reason(entry, reason):
    [given] = +read_calendar(calendar(entry), NOW).left_out
    assert reason in given
    assert "secret" not in given


def test_a_file_is_cut_into_parts_unless_it_is_no_whole_calendar():
    events = (f"BEGIN:VEVENT\nUID:{n}\nSUMMARY:{'x' * 900}\nEND:VEVENT\n" for n in range(200))
    whole = f"\ufeffBEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR"
    assert [part.count("UID:") for part in parts(whole)] == [106, 94]
    for text, cause in ((whole[:5000], "cut short"), ("a,b", "not an iCalendar")):
        with pytest.raises(YantrikError, match=cause):
            list(parts(text))


@pytest.mark.parametrize("zone", ["Europe/London", "EST5EDT,M3.2.0,M11.1.0", "+0530", "UTC"])
@pytest.mark.parametrize(
    "words",
    [
        *("tomorrow at 9", "every other Tuesday except 7 April", "every 4 hours for 2 days"),
        *("a day before the last Friday of every month", "tomorrow at 8am and 5pm"),
    ],
)
def test_an_export_is_read_back_with_the_same_times(zone, words):
    now, text = NOW.astimezone(find_zone(zone)), "Tea; milk, and 茶 " * 9 + "too"
    due = read_when(words, now)
    [back] = read_calendar(write_calendar([("1", text, due)], now), NOW).wanted
    assert (back.text, instants(back.due, 40)) == (text, instants(due, 40))
