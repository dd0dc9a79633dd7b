from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.dates import Due, find_dates, parse_due, read_request, read_when
from yantrik.errors import YantrikError

AUCKLAND = ZoneInfo("Pacific/Auckland")


def local(text):
    """A time in Auckland, in 2026 unless it says otherwise."""
    dated = text if text[:4].isdigit() else f"2026-{text}"
    return datetime.fromisoformat(dated).replace(tzinfo=AUCKLAND)


# A Wednesday in Auckland, while it is still Tuesday in UTC.
NOW = local("01-14 10:00")


def cases(table):
    return [(text, answer) for answer, texts in table.items() for text in texts]


@pytest.mark.parametrize(
    ("text", "seconds"),
    cases(
        {
            0: ["now"],
            90: ["90s", "in 1m30s", "a minute and a half"],
            900: ["in a quarter of an hour", "15 mins from now"],
            1200: ["in 20 minutes", "20m", "+20m", "IN TWENTY MINUTES", "in about 20 min."],
            1800: ["in half an hour", "a half hour"],
            5400: ["in 1h30", "1h 30m", "in 1.5 hours", "in one and a half hours"],
            7200: ["2h", "for 2 hours", "in a couple of hours", "in 2 hours' time"],
            8100: ["in 2 hours and 15 minutes"],
        }
    ),
)
def test_an_amount_under_a_day_is_relative(text, seconds):
    assert parse_due(text, NOW) == Due(NOW + timedelta(seconds=seconds), relative=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "01-14 11:00": ["today", "this morning", "at 11"],
            "01-14 12:00": ["noon", "12 noon", "midday", "at 12"],
            "01-14 17:00": ["at 5pm", "5 P.M.", "at five", "5 o'clock", "4am UTC"],
            "01-14 17:30": ["17:30", "5:30", "half past five", "5.30pm"],
            "01-14 18:00": ["this evening"],
            "01-14 20:00": ["tonight"],
            "01-14 21:00": ["at 9", "tonight at 9", "today at 9"],
            "01-15 00:00": ["midnight", "tonight at 12"],
            "01-15 01:00": ["tonight at 1am"],
            "01-15 05:30": ["05:30", "5:30 in the morning"],
            "01-15 09:00": ["tomorrow", "Tomorrow Morning", "9am", "until tomorrow"],
            "01-15 10:00": ["24h", "1440 min", "in a day", "10:00am"],
            "01-15 22:00": ["in 1.5 days"],
            "01-16 09:00": ["Friday 9am", "fri at 9", "9am Friday", "the day after tomorrow"],
            "01-16 17:30": ["next Friday 17:30", "Friday, 16 January at 17:30"],
            "01-17 00:00": ["Friday midnight"],
            "01-17 08:00": ["in 3 days at 8am"],
            "01-17 09:00": ["this weekend"],
            "01-17 10:00": ["3d", "in 3 days"],
            "01-19 09:00": ["next week"],
            "01-21 10:00": ["1 week"],
            "01-23 09:00": ["Friday next week", "next week on Friday"],
            "01-31 09:00": ["end of the month", "the 31st"],
            "02-03 09:00": ["on the 3rd"],
            "03-12 09:00": ["12 March", "the 12th of march"],
            "03-12 14:00": ["March 12th 14:00", "2pm on 12 Mar"],
            "2027-01-02 09:00": ["2 Jan"],
            "2028-02-29 09:00": ["29 February"],
        }
    ),
)
def test_a_day_or_clock_is_the_next_one(text, expected):
    assert parse_due(text, NOW) == Due(local(expected), relative=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    cases(
        {
            "2024-02-10 13:56": [
                *("2024-02-10T13:56", "2024-02-10T00:56:00.000Z", "2024-02-10T06:26+05:30"),
                *("1707526560", "Sat, 10 Feb 2024 00:56:00 GMT", "10 Feb 24 13:56"),
                "2024-02-10T01:56:00[Europe/Berlin]",
            ],
            "2027-02-10 00:00": ["2027-02-10T00:00"],
            "2027-02-10 09:00": ["2027-02-10", "10 February 2027", "2027-02-10 at 9"],
        }
    ),
)
def test_a_time_with_a_year_is_kept_even_if_past(text, expected):
    due = parse_due(text, NOW)
    assert (due, due.at.tzinfo) == (Due(local(expected), relative=False), AUCKLAND)


@pytest.mark.parametrize(
    ("said", "text", "expected"),
    [
        ("01-16 08:00", "Friday 9am", "01-16 09:00"),
        ("01-16 10:00", "Friday 9am", "01-23 09:00"),
        ("01-16 08:00", "next Friday", "01-23 09:00"),
        ("01-16 18:00", "17:30", "01-17 17:30"),
        ("01-16 16:00", "at 3", "01-17 15:00"),
        ("01-16 00:30", "tonight at 1", "01-16 01:00"),
        ("01-16 21:10", "tonight", "01-16 22:10"),
        ("01-31 10:00", "the 31st", "03-31 09:00"),
        ("01-31 10:00", "in a month", "02-28 10:00"),
    ],
)
def test_the_meaning_depends_on_when_it_is_said(said, text, expected):
    assert parse_due(text, local(said)).at == local(expected)


@pytest.mark.parametrize(
    ("said", "text", "expected"),
    [
        ("2026-09-26T22:00+12:00", "in 8 hours", "2026-09-27T07:00+13:00"),
        ("2026-09-26T22:00+12:00", "1d", "2026-09-27T22:00+13:00"),
        ("2026-09-26T22:00+12:00", "24h", "2026-09-27T23:00+13:00"),
        ("2026-09-26T22:00+12:00", "tomorrow", "2026-09-27T09:00+13:00"),
        ("2026-09-26T22:00+12:00", "2:30am", "2026-09-27T03:30+13:00"),
        ("2026-04-04T22:00+13:00", "2:30am", "2026-04-05T02:30+13:00"),
        ("2026-04-05T02:50+13:00", "20m", "2026-04-05T02:10+12:00"),
        ("2026-04-05T02:10+12:00", "20m", "2026-04-05T02:30+12:00"),
        ("2026-04-05T02:10+12:00", "2:30am", "2026-04-05T02:30+12:00"),
    ],
)
def test_days_follow_a_clock_change_and_hours_do_not(said, text, expected):
    now = datetime.fromisoformat(said).astimezone(AUCKLAND)
    assert parse_due(text, now).at.isoformat(timespec="minutes") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    cases(
        {
            "not known": ["", "soonish", "March", "9:00-10:00", "in 2 hours at 5pm", "-5m"],
            "ambiguous": ["01/02/2027", "3/4"],
            "it repeats": ["every Friday", "daily at 9", "on Mondays", "every 2h", "weekdays"],
            "passed": ["yesterday", "3 days ago", "last Friday", "today 8am"],
            "no such": ["25:00", "31 February", "at 99"],
            "is a Thursday": ["Friday 12 March"],
            "number alone": ["20", "2030"],
            "year must be": ["in 500 years", "999999 weeks"],
            "longer than 100": ["in 20 minutes" + " " * 100],
        }
    ),
)
def test_a_refusal_names_its_cause_and_what_to_write(text, cause):
    with pytest.raises(YantrikError, match=f"{cause}.*Write"):
        parse_due(text, NOW)


WORDS = """
    in at on by to me the next this every and a half quarter past of 0 3 12 31 99 1.5 9999 999999
    2027 1h30 20m 5pm 13am 24:00 9:99 31st noon midnight tonight tomorrow today fri Friday March
    feb days hours years week weekend end month night utc +25 2199-12-31 01/02/2027 will , İ ٣
"""


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join) | st.text(max_size=30),
    st.sampled_from([NOW, NOW.astimezone(UTC), local("09-27 01:59")]),
)
def test_any_text_is_read_or_cleanly_refused(text, now):
    for span in (dated.span for dated in find_dates(text, now)):
        assert span is None or now < span.start <= span.end
    with suppress(YantrikError):
        assert parse_due(text, now).at.tzinfo is now.tzinfo
    request = read_request(text, now)
    assert request.question or read_when(request.at, now)
