from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.dates import Span, event_span, parse_time, query_span
from yantrik.errors import YantrikError

AUCKLAND = ZoneInfo("Pacific/Auckland")
BERLIN = ZoneInfo("Europe/Berlin")
# A Saturday in Auckland, while it is still Friday in UTC.
NOW = datetime(2024, 2, 10, 0, 30, tzinfo=AUCKLAND)
quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def span(text):
    """One day, or START..END, in Auckland."""
    start, _, end = text.partition("..")
    first = datetime.fromisoformat(start).replace(tzinfo=AUCKLAND)
    last = datetime.fromisoformat(end).replace(tzinfo=AUCKLAND) if end else first + timedelta(1)
    return Span(first, last)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-02-10T13:56", "2024-02-10 13:56:00", "20240210T135600", "20240210135600"),
        *("2024-02-10T00:56:00Z", "2024-02-10t00:56:00.000000000z", "2024-02-10T06:26+05:30"),
        *("2024-02-09T19:56:00-0500", "2024-02-10T01:56+01", "2024-02-10 00:56:00 UTC"),
        *("2024-W06-6T13:56", "2024-041T13:56", "2024-02-10T01:56:00[Europe/Berlin]"),
        *("Feb 10, 2024 1:56 pm", "1:56 pm on 10 February, 2024", "February 10th, 2024 at 1:56PM"),
        *("Sat, 10 Feb 2024 00:56:00 GMT", "Fri, 9 Feb 2024 16:56:00 -0800 (PST)"),
        *("Sat Feb 10 00:56:00 UTC 2024", "10/Feb/2024:00:56:00 +0000", "2024/02/10 13:56"),
        *("1707526560", "1707526560000", "1707526560.0", "today at 1:56\u202fp.m.", "13:56"),
    ],
)
def test_an_instant_is_read_in_every_spelling(text):
    moment = datetime(2024, 2, 10, 0, 56, tzinfo=UTC)
    assert parse_time(text, AUCKLAND, NOW.astimezone(UTC)) == Span(moment, moment)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, "2024-02-10") for text in ("2024-02-10", "2024/2/10", "20240210", " Today ")),
        *((text, "2024-02-10") for text in ("10 Feb 2024", "10-Feb-24", "2024年2月10日")),
        *((text, "2024-01-13") for text in ("13/01/2024", "1/13/2024", "13.01.2024", "Jan 13")),
        ("2024-02", "2024-02-01..2024-03-01"),
        ("2023", "2023-01-01..2024-01-01"),
        ("2024-W06", "2024-02-05..2024-02-12"),
        ("2024-01-01/2024-01-31", "2024-01-01..2024-02-01"),
        ("2024-02-09T24:00", "2024-02-10..2024-02-10"),
        ("2024-02-10T10.5", "2024-02-10T10:30..2024-02-10T10:30"),
        ("12:05 am", "2024-02-10T00:05..2024-02-10T00:05"),
        ("yesterday", "2024-02-09"),
        ("tomorrow", "2024-02-11"),
        ("next Monday", "2024-02-12"),
        ("in 2 hours", "2024-02-10T02:30..2024-02-10T02:30"),
        ("last week", "2024-01-29..2024-02-05"),
        ("3 days ago", "2024-02-07"),
        ("7d", "2024-02-03"),
        ("March", "2023-03-01..2023-04-01"),
        ("May 2023", "2023-05-01..2023-06-01"),
    ],
)
def test_a_period_spans_itself_in_the_given_zone(text, expected):
    assert parse_time(text, AUCKLAND, NOW.astimezone(UTC)) == span(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024", "2024-02-01 or 2024-01-02"),
        ("01/02/2024 10:00", "ambiguous"),
        ("13/02/24", "ambiguous"),
        ("0001-01-01T00:00:00+14:00", "year must be"),
        ("9999-12-31", "year must be"),
        ("99999999999", "year must be"),
        ("2023-02-29", "day is out of range"),
        ("2024-00-10", "month must be"),
        ("2024-02-10T25:00", "time of day"),
        ("2024-02-10T10:00[Mars/Olympus]", "no time zone"),
        ("2024-02-10 10:00 IST", "not known"),
        ("soon", "not known"),
        ("", "not known"),
    ],
)
def test_a_refusal_names_the_value_and_the_cause(text, cause):
    with pytest.raises(YantrikError, match=cause) as refusal:
        parse_time(text, AUCKLAND, NOW)
    assert text[:10] in str(refusal.value)


@quick
@given(st.integers(10**9, 4 * 10**9), st.sampled_from([UTC, AUCKLAND, BERLIN]))
def test_standard_formats_round_trip(seconds, zone):
    moment = datetime.fromtimestamp(seconds, zone)
    for text in (moment.isoformat(), format_datetime(moment), str(seconds)):
        assert parse_time(text, BERLIN, NOW).start.timestamp() == seconds


def test_days_follow_the_clock_change_and_hours_do_not():
    now = datetime(2024, 3, 31, 4, tzinfo=BERLIN)
    today = parse_time("today", BERLIN, now)
    assert today.end.timestamp() - today.start.timestamp() == 23 * 3600
    assert now.timestamp() - parse_time("3 hours ago", BERLIN, now).start.timestamp() == 3 * 3600


def test_a_day_without_a_midnight_starts_at_one():
    assert parse_time("2018-11-04", ZoneInfo("America/Sao_Paulo"), NOW).start.hour == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("renewed the cert yesterday", "2024-02-09"),
        ("Outage the day before yesterday.", "2024-02-08"),
        ("We shipped last Friday", "2024-02-09"),
        ("I ran a race last Saturday", "2024-02-03"),
        ("Met Ilse on Tuesday", "2024-02-06"),
        ("Adopted a cat two weeks ago", "2024-01-27"),
        ("Went camping last weekend", "2024-02-03..2024-02-05"),
        ("The disk filled up last night", "2024-02-09T18:00..2024-02-10T06:00"),
        ("I moved last month", "2024-01-01..2024-02-01"),
        ("We signed on 3 May", "2023-05-03"),
        ("On January 5th we chose pnpm", "2024-01-05"),
        ("I graduated in 2019", "2019-01-01..2020-01-01"),
        ("Visited Rome last summer", "2023-06-01..2023-09-01"),
        ("Fixed the build today", "2024-02-10"),
        ("2024-01-03: cert renewal", "2024-01-03"),
        ("Audit is on 12 March. I booked the room yesterday.", "2024-02-09"),
    ],
)
def test_a_past_event_is_dated_from_when_it_was_told(text, expected):
    assert event_span(text, NOW) == span(expected)


@pytest.mark.parametrize(
    "text",
    [
        *("Audit is on 12 March", "Audit is on 12 January", "The audit moved to 13 January"),
        *("I will deploy on Friday", "Dentist on Tuesday", "Heron deploys on Fridays"),
        *("We agreed to launch on 3 May", "Booked a table on 14 February", "Ship it tomorrow"),
        *("The office is closed on Monday", "The cert expires on 2024-06-01", "I'm off today"),
        *("I have worked here since 2019", "Restored backup-2024-01-03.tar", "We chose pnpm"),
        *("Step 3 may have failed", "Finished in 2000 ms", "I was born on 3 May"),
    ],
)
def test_plans_and_values_are_not_events(text):
    assert event_span(text, NOW) is None


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("last week", "2024-01-29..2024-02-11"),
        ("yesterday", "2024-02-09"),
        ("today", "2024-02-10"),
        ("this morning", "2024-02-10..2024-02-10T12:00"),
        ("last month", "2024-01-01..2024-02-01"),
        ("in the last month", "2024-01-10..2024-02-11"),
        ("in March 2023", "2023-03-01..2023-04-01"),
        ("in may", "2023-05-01..2023-06-01"),
        ("on 8 May, 2023", "2023-05-08"),
        ("on October 13, 2023", "2023-10-13"),
        ("on 2023-05-08", "2023-05-08"),
        ("in 2022", "2022-01-01..2023-01-01"),
        ("past 3 days", "2024-02-07..2024-02-11"),
        ("two weeks ago", "2024-01-24..2024-01-31"),
        ("since Monday", "2024-02-05..2024-02-11"),
        ("before June 2023", "1900-01-01..2023-06-01"),
        ("after last week", "2024-02-05..2024-02-11"),
        ("summer 2023", "2023-06-01..2023-09-01"),
        ("in Q3 2023", "2023-07-01..2023-10-01"),
        ("first week of May 2023", "2023-05-01..2023-05-08"),
        ("in the last week of May 2023", "2023-05-25..2023-06-01"),
        ("in mid-August 2023", "2023-08-11..2023-08-21"),
        ("the week before 9 June 2023", "2023-06-02..2023-06-09"),
        ("between March and May 2021", "2021-03-01..2021-06-01"),
        ("from Monday to Wednesday", "2024-02-05..2024-02-08"),
    ],
)
def test_a_question_gives_its_period_and_the_words_for_it(words, expected):
    assert query_span(f"Which deploys failed {words}?", NOW) == (span(expected), words)


@pytest.mark.parametrize(
    "query",
    [
        *("May I see the logs?", "how do ants march", "why log in may fail", "deploys on Fridays"),
        *("Ubuntu 22.04", "changes in 2023.1.4", "what runs on port 2022", "OPS-2023", "#2021"),
        *("CVE-2023-12", "Windows Server 2019", "done in 2000 ms", "mail from June Okafor"),
        *("port changed from 2020 to 2022", "in the Spring Boot app", "Black Friday sale"),
        *("what is due on Friday", "the last day of the sprint", "plans for next Monday"),
    ],
)
def test_lookalikes_and_plans_give_no_period(query):
    assert query_span(query, NOW) is None


@pytest.mark.parametrize("day", range(5, 12))
def test_last_week_covers_both_readings_on_any_weekday(day):
    now = datetime(2024, 2, day, 15, tzinfo=AUCKLAND)
    found, _ = query_span("deploys last week", now)
    assert found.start == datetime(2024, 1, 29, tzinfo=AUCKLAND) <= now - timedelta(7)
    assert found.end > now


WORDS = [
    *("last", "this", "in", "since", "before", "between", "and", "the week before", "ago", "of"),
    *(
        "May",
        "February",
        "29",
        "31",
        "0",
        "9999",
        "2023",
        "1900",
        "years",
        "days",
        "week",
        "Friday",
    ),
    *("winter", "went", "10:00", "pm", "2024-02-30", "first week of", "yesterday", "İ", "٣"),
]


@quick
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=30))
def test_any_text_gives_an_ordered_span_or_a_clean_refusal(text):
    found = [event_span(text, NOW), (query_span(text, NOW) or [None])[0]]
    refusal = "Write"
    try:
        found.append(parse_time(text, AUCKLAND, NOW))
    except YantrikError as error:
        refusal = str(error)
    assert "Write" in refusal
    assert all(each.start <= each.end for each in found if each)
