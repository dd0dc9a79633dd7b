"""Which notes name something to come, when it is, and how early it is noticed."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from yantrik.brain.core.coming import when
from yantrik.dates import find_dates
from yantrik.memory.watch import coming

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2026, 1, 14, 10, tzinfo=LONDON)  # a Wednesday


@pytest.fixture
def find(reader):
    return lambda text, at=NOW: list(coming.find(reader.embedder, text, find_dates(text, at)))


@pytest.mark.parametrize(
    "words",
    [
        *("18 Feb", "18th of February", "Feb 18", "Feb. 18th, 2026", "18feb", "18-Feb-26", "18/2"),
        *("18/02/26", "18.02.2026", "2/18/2026", "2026-02-18", "Wed 18 Feb", "18 Feb '26"),
        *("the eighteenth of February", "18-20 Feb", "18 Feb \u2013 2 March", "18 FEB 2026"),
    ],
)
def test_a_date_is_read_in_every_spelling(words):
    [dated] = find_dates(f"MOT due {words}", NOW)
    assert dated.span.start == datetime(2026, 2, 18, tzinfo=LONDON)


def test_the_time_zone_tells_the_order_of_day_and_month():
    zones = LONDON, ZoneInfo("America/Chicago"), ZoneInfo("America/Sao_Paulo")
    found = (find_dates("due 09/02/2027", NOW.astimezone(zone))[0] for zone in zones)
    assert [dated.day.month for dated in found] == [2, 9, 2]


@pytest.mark.parametrize(
    ("text", "on", "days_ahead"),
    [
        ("passport expires 9 Feb 2027", "2027-02-09", 90),
        ("Passport issued 9 Feb 2017, expires 9 Feb 2027", "2027-02-09", 90),
        ("MOT due 18 Jan", "2026-01-18", 21),
        ("card expires 03/27", "2027-03", 21),
        ("lease ends in June 2027", "2027-06", 21),
        ("home insurance renews in august", "2026-08", 21),
        ("The cert expires on 2027-02-10", "2027-02-10", 21),
        ("The cert expires at 2027-02-10T00:00:00Z", "2027-02-10T00:00", 21),
        ("Mum was born on 3 May 1958", "2026-05-03", 5),
        ("Femi's birthday is 2 January", "2027-01-02", 5),
        ("My son was born on 29 Feb 2016", "2026-02-28", 5),
        ("We got married on 14 June 2010", "2026-06-14", 5),
        ("Tax return due 31 January", "2026-01-31", 3),
        ("The rent is due on the 3rd.", "2026-02-03", 3),
        ("I promised Ilse the draft by Friday", "2026-01-16", 3),
        ("Don't forget the rent on Friday", "2026-01-16", 3),
        ("dentist 03/27", "2026-03-27", 1),
        ("dentist 3 feb at 2.30pm", "2026-02-03T14:30", 1),
        ("Dentist moved from 3 Feb to 10 Feb", "2026-02-10", 1),
        ("The plumber comes tomorrow morning", "2026-01-15", 1),
        ("The review was fine. Demo on Friday.", "2026-01-16", 1),
        ("We moved the launch to Friday", "2026-01-16", 1),
        ("Booked a flight for next Tuesday", "2026-01-20", 1),
        ("The audit is March 12", "2026-03-12", 1),
        ("Dinner with Bo tonight at 7", "2026-01-14T19:00", 1),
        ("I'll call Ilse at 4pm", "2026-01-14T16:00", 1),
        ("I will deploy in 2 hours", "2026-01-14T12:00", 1),
        ("Interview Fri 9:30", "2026-01-16T09:30", 1),
    ],
)
def test_the_distance_suits_the_thing(find, text, on, days_ahead):
    [thing] = find(text)
    assert (thing.on, coming.DAYS_AHEAD[thing.kind]) == (on, days_ahead)


def test_each_date_of_a_list_is_judged_by_its_own_words(find):
    things = find("MOT due 18 Feb, dentist 3 March") + find("Birthdays: Mum 3 May, Dad 9 June")
    assert [thing.kind for thing in things] == ["renewal", "appointment", "yearly", "yearly"]


@pytest.mark.parametrize(
    "text",
    [
        *("We met on Friday", "The report was due on Friday", "Last Friday is a blur"),
        *("On 12 March we signed", "The cert expired on 2025-02-10", "Outage on 3 December"),
        *("The report is due 10 January", "The report is due on Wednesday", "Bo called at 4pm"),
        *("Heron deploys on Fridays", "standup is every Monday", "We usually ship on Friday"),
        *("Backups run at 11pm", "Tokens expire in 30 days", "Friday is pizza day"),
        *("We move next year", "I will do it next week", "I'll call in a few days"),
        *("Upgrade to 2027.02.10", "The API version is 2027-02-10", "See OPS-2027-02-10"),
        *("Logs are in /var/log/2027-02-10/", "Step 2 may fail", "The desk is on the 3rd floor"),
        *("2027-02-10 12:00:01 worker started", "Mar 12 10:00:01 host sshd[12]: opening"),
        *("WARN cert expires on 2027-02-10", "The sale is on Black Friday", "See you tomorrow!"),
        *("Is the audit on Friday?", "I can't come tomorrow", "Working for a better tomorrow"),
        "The audit is on 31 February",
        *("We will keep what Bo wrote on Monday", "Standup is Monday to Friday at 9"),
        "word " * 400 + "The audit is on 12 March",
        *("Grandad was born on 3 May 1921 and died in 1998", "Beethoven was born on 17 Dec 1770"),
        *("Rosa Parks was born on 4 February 1913", "Django 4.2 was released on 3 April 2023"),
        *("Dentist 3 Feb - cancelled", "Water bill due 3 Feb, already paid", "MOT done 18 Feb"),
        *("Flat 5 bathroom ceiling leaking", "Add 1/2 cup of milk", "Lunch with June"),
        "2024-07-12: Mark's wife is Jen and their daughter is Sophie",
    ],
    ids=lambda text: text[:40],
)
def test_other_mentions_of_time_are_nothing_to_come(find, text):
    assert find(text) == []


def test_what_is_said_inside_its_distance_waits_a_little(find):
    [far], [near], [today] = map(
        find, ("MOT due 18 March", "MOT due 25 Jan", "I'll call Ilse at 4pm")
    )
    assert far.notice_at == datetime(2026, 2, 25, tzinfo=LONDON).timestamp()
    assert near.notice_at == (NOW + timedelta(days=1)).timestamp()
    assert today.notice_at == (NOW + timedelta(hours=3)).timestamp()


def test_a_leap_day_birthday_comes_every_year(find):
    [thing] = find("Ola's birthday is 29 Feb")
    later = (thing.after(NOW.replace(year=year).timestamp()) for year in (2026, 2027, 2028))
    assert [one.on for one in later] == ["2026-02-28", "2027-02-28", "2028-02-29"]


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("MOT due 18 Feb", "The car's MOT expires on 18 February 2026", True),
        ("Mum was born on 3 May 1958", "Mum's birthday is May 3rd", True),
        ("Dentist 3 Feb", "Dentist appointment on 3 Feb at 9am", True),
        ("Mum's birthday is 3 May", "Dad's birthday is 3 May", False),
        ("Car MOT due 18 Feb", "Car insurance due 18 Feb", False),
    ],
)
def test_two_notes_may_name_one_thing(find, one, other, is_same):
    assert find(one)[0].is_same(find(other)[0]) is is_same


@pytest.mark.parametrize(
    ("on", "words"),
    [
        ("2026-04-14", "It is in 3 months, on Tuesday 14 April."),
        ("2026-02-02", "It is in 3 weeks, on Monday 2 February."),
        ("2026-01-19", "It is in 5 days, on Monday 19 January."),
        ("2026-01-15T09:30", "It is tomorrow, Thursday 15 January at 09:30."),
        ("2026-01-14T16:00", "It is in about 6 hours, at 16:00."),
        ("2026-01-14", "It is today."),
        ("2026-01-13", "It was on Tuesday 13 January."),
        ("2026-03", "It is in March 2026."),
    ],
)
def test_a_notice_says_when(on, words):
    assert when(on, NOW) == words
