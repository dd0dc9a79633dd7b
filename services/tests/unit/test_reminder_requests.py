"""Reading a request for a reminder: the whole phrase, or a question."""

from datetime import datetime
from itertools import islice

import pytest

from tests.unit.test_due import AUCKLAND, NOW, cases
from yantrik.dates import is_time_phrase, read_request, read_when, split_move
from yantrik.dates.phrases import find_phrases
from yantrik.dates.series_words import describe


def understood(words, *replies):
    """The task, and its first three times. NOW is Wednesday 14 January, at 10:00."""
    request = read_request(words, NOW, *replies)
    assert request.question is None
    due = read_when(request.at, NOW)
    times = islice(due.series.after(NOW.timestamp()), 3) if due.series else [due.at.timestamp()]
    shown = (f"{datetime.fromtimestamp(time, AUCKLAND):%m-%d %H:%M}" for time in times)
    return request.text, ", ".join(shown)


@pytest.mark.parametrize(
    "words",
    [
        *("Tomorrow at 9 remind me to ring Bo", "set reminder for tomorrow at 9 to ring Bo"),
        *("don't forget to ring Bo at 9 tomorrow", "I need to be reminded to ring Bo tomorrow"),
        *("can you please make a reminder for me to ring Bo tomorrow?", "tomorrow 9am ring Bo"),
        *("me tomorrow to ring Bo at 9, thanks", "I have to ring Bo tomorrow, can you remind me"),
        *("set a reminder to ring Bo for tomorrow", "new reminder: ring Bo tmrw"),
        *("add ring Bo to my reminders for tomorrow", "ring Bo at 9am for tomorrow"),
        "ring Bo on the morning of 15 January",
        "I fly on Friday, remind me tomorrow to ring Bo",
        *("pester me tomorrow to ring Bo", "drop me a reminder tomorrow to ring Bo"),
        *("ring Bo tomorrow, reminder please", "um I need reminding to ring Bo tomorrow"),
        *(
            "I want an alarm for 9am tomorrow to ring Bo",
            "don't forget to ring Bo tomorrow, ping me",
        ),
    ],
)
def test_the_wording_of_the_request_is_no_part_of_the_task(words):
    assert understood(words) == ("ring Bo", "01-15 09:00")


@pytest.mark.parametrize(
    ("when", "times"),
    cases(
        {
            "01-14 10:10": ["in 10", "in ten minuts", "10 minutes from now"],
            "01-14 19:30": ["at half past seven", "at seven thirty pm", "at 1930", "at 7 30 pm"],
            "01-14 10:45": ["in three quarters of an hour", "in 45 minuets"],
            "01-14 18:00": ["at6pm", "when it's 6", "at 18h"],
            "01-14 20:00, 01-15 08:00, 01-15 20:00": ["every 12 hours starting at 8 tonight"],
            "01-14 10:30, 01-14 11:00": ["every 30 minutes for the next hour"],
            "02-14 09:00": ["on Valentine's day", "next year on 14 February"],
            "02-14 10:00": ["this time next month"],
            "01-14 20:45": ["at quarter to 9", "15 minutes before 9pm"],
            "01-14 23:00": ["at 10:00 London time", "at 11am CET", "at 12:00 UTC+2"],
            "01-15 15:00": ["tommorow at 3pm", "at 3 tomorrow afternoon", "Thrusday at three"],
            "01-16 16:30": ["30 minutes before 5pm Friday"],
            "01-23 09:00": ["a week on Friday", "Friday week", "Friday of next week"],
            "01-30 09:00": ["on the last Friday of the month"],
            "02-07 09:00": ["Saturday in 3 weeks", "3 weeks from Saturday"],
            "03-21 09:00": ["on the twenty first of March", "on 21/3", "2 days before 23 March"],
            "01-15 08:00, 01-16 08:00, 01-19 08:00": ["Mon-Fri at 8", "weekdays at 8"],
            "01-20 09:00, 02-03 09:00, 02-17 09:00": ["every other Tuesday"],
            "01-28 09:00, 02-28 09:00, 03-28 09:00": ["the 28th of every month"],
            "01-30 09:00, 02-28 09:00, 03-30 09:00": ["monthly on the 30th"],
            "01-30 09:00, 02-27 09:00, 03-27 09:00": ["the last Friday of each month"],
            "04-14 09:00, 07-14 09:00, 10-14 09:00": ["every 3 months"],
            "01-14 14:00, 01-14 18:00, 01-14 22:00": ["every 4 hours"],
            "01-14 13:00, 01-14 17:00, 01-15 09:00": ["every 4 hours from 9 to 5"],
            "01-14 20:30, 01-15 08:00, 01-15 20:30": ["twice a day at 8am and 8:30pm"],
            "01-15 09:00, 01-17 09:00, 01-18 09:00": [
                "daily except Fridays",
                "daily but not 16 Jan",
            ],
            "01-15 09:00, 01-16 09:00": [
                *("daily for 2 days", "every day until Friday", "every morning, 2 times"),
                "every day from 15 January to 16 January",
            ],
            "02-16 09:00, 02-23 09:00": ["on Mondays starting 10 February until March"],
        }
    ),
)
def test_a_phrase_is_read_whole_wherever_it_stands(when, times):
    assert understood(f"remind me {when} to ring Bo") == ("ring Bo", times)
    assert understood(f"remind me to ring Bo {when}") == ("ring Bo", times)


@pytest.mark.parametrize(
    "when",
    [
        *("", "after work", "tomorrow before my flight", "an hour before the match", "at lunch"),
        *("Monday and Thursday at 7", "twice a day", "on 3/4 at 9", "on 31 February", "later"),
        *("at 5pm at 6pm", "tomorrow morning at 3pm", "Friday 12 March", "at 5 or 6", "before 5pm"),
        *("at 8 for 2 weeks", "the Friday after next", "at 9am IST", "at 3pm Smallville time"),
        *("every day except holidays", "every second Tuesday", "biweekly", "today at 8am"),
        *("between 2 and 4 tomorrow", "at 5pm on my birthday", "M/W/F at 8", "on 4 July 3pm EST"),
        *("every Monday from 9 to 5", "at 4pm and another at 5pm"),
        *("at 5, no wait 6", "two Mondays from now", "at 7pm for the next three nights"),
        *("the first week of December", "at 7:45 each school day", "hourly through the night"),
        *("at 8 on school days", "at 8 three days running", "at 8 in the week of 3 March"),
        *("in 3 business days", "every 30 seconds", "when I get home tonight", "yesterday at 5pm"),
    ],
)
def test_a_phrase_that_is_not_read_whole_is_asked_about(when):
    for words in (f"remind me {when} to ring Bo", f"remind me to ring Bo {when}"):
        request = read_request(words, NOW)
        assert (request.at, "When" in request.question) == ("", True)


@pytest.mark.parametrize(
    "task",
    [
        *("book the Friday train", "buy the Sunday paper", "book a table for Friday"),
        *("check room 12", "look at 3 flats", "run for 20 minutes", "send the weekly report"),
        *("stop by", "check in", "call May", "meet on the 3rd floor", "buy 3/4 cup of sugar"),
        *("read Friday's notes", "watch Saturday Night Live", "look after the dog", "work late"),
        *("move the meeting from Monday to Tuesday", "set an alarm", "take morning pills"),
        "plan film night",
    ],
)
def test_a_task_keeps_its_own_time_words(task):
    assert understood(f"remind me to {task} tomorrow at 9") == (task, "01-15 09:00")
    assert understood(f"remind me tomorrow at 9 to {task}") == (task, "01-15 09:00")


@pytest.mark.parametrize(
    ("words", "replies", "times"),
    [
        ("remind me", ["ring Bo", "ok, tomorrow at 9"], "01-15 09:00"),
        ("remind me at 5pm", ["ring Bo"], "01-14 17:00"),
        ("ring Bo tomorrow after work", ["5pm"], "01-15 17:00"),
        ("ring Bo tomorrow after work", ["no idea", "6"], "01-15 18:00"),
        ("ring Bo on 3/4 at 2pm", ["3 April"], "04-03 14:00"),
        ("ring Bo on Friday before 5pm", ["4pm"], "01-16 16:00"),
        ("ring Bo at 5pm at 6pm", ["in 20 minutes"], "01-14 10:20"),
        ("ring Bo Monday and Thursday at 7", ["just once"], "01-15 07:00, 01-19 07:00"),
        ("ring Bo Mon and Thu at 7", ["weekly"], "01-15 07:00, 01-19 07:00, 01-22 07:00"),
        ("ring Bo before Friday", ["5pm", "Thursday"], "01-15 17:00"),
        ("ring Bo every 2nd Friday", ["every 2 weeks"], "01-16 09:00, 01-30 09:00, 02-13 09:00"),
        ("ring Bo at 8 for 2 days", ["every day"], "01-15 08:00, 01-16 08:00"),
        ("ring Bo twice a day", ["8 and 8"], "01-14 20:00, 01-15 08:00, 01-15 20:00"),
    ],
)
def test_replies_settle_what_was_open(words, replies, times):
    assert read_request(words, NOW, *replies[:-1]).question
    assert understood(words, *replies) == ("ring Bo", times)


@pytest.mark.parametrize(
    ("words", "task", "times"),
    [
        ("get me up at 5:45", "get me up", "01-15 05:45"),
        ("wake me from my nap at 3", "wake me from my nap", "01-14 15:00"),
        ("remind me at 5 to test the alarm", "test the alarm", "01-14 17:00"),
        ("set a 20 minute timer", "timer", "01-14 10:20"),
        ("the vet is at 11, give me half an hour's warning", "the vet", "01-14 10:30"),
        ("drive me to the airport tomorrow", "drive me to the airport", "01-15 09:00"),
        ("school concert, 1.30 Friday", "school concert", "01-16 13:30"),
        ("fetch Bo 5:10, remind me daily", "fetch Bo", "01-14 17:10, 01-15 17:10, 01-16 17:10"),
    ],
)
def test_the_rest_of_the_request_shapes_its_time(words, task, times):
    assert understood(words) == (task, times)


@pytest.mark.parametrize(
    ("words", "hour", "reply", "meant"),
    [
        ("remind me at 1 to ring Bo", 23, "am", "01-15 01:00"),
        ("set an alarm for 6:15", 10, "am", "01-15 06:15"),
        ("wake me at 3", 13, "pm", "01-14 15:00"),
        ("remind me tonight to ring Bo", 23, "11:50pm", "01-14 23:50"),
        ("the offer ends 4 May, remind me on the 3rd", 10, "3 May", "05-03 09:00"),
        ("don't let me miss the 7:12 tomorrow", 10, "7am", "01-15 07:00"),
    ],
)
def test_a_time_with_two_likely_meanings_is_asked_about(words, hour, reply, meant):
    now = NOW.replace(hour=hour, minute=40)
    assert "When" in read_request(words, now).question
    assert f"{read_when(read_request(words, now, reply).at, now).at:%m-%d %H:%M}" == meant


@pytest.mark.parametrize(
    ("present", "new", "meant"),
    [("6am", "6:20", "06:20"), ("7pm", "at 8", "20:00"), ("9am", "at 4", "16:00")],
)
def test_a_small_move_stays_in_its_half_of_the_day(present, new, meant):
    for days in ("tomorrow", "every Friday"):
        assert f"{read_when(new, NOW, read_when(f'{days} {present}', NOW)).at:%H:%M}" == meant


def test_a_word_that_ends_in_at_starts_no_clock():
    assert [phrase.clock for phrase in find_phrases("visit flat 5, then eat at 6")] == ["6"]


def test_a_reply_or_a_move_is_told_from_other_words():
    replies = ["ok, make it 5pm please", "every Friday", "what is at 5pm?", "ok", "5 apples"]
    assert [is_time_phrase(words, NOW) for words in replies] == [True, True, False, False, False]
    assert split_move("the trip to Rome to Friday at 4", NOW) == ("the trip to Rome", "friday at 4")
    assert split_move("the dentist one from Monday to 5pm", NOW) == ("the dentist one", "5pm")
    assert split_move("packing tomorrow at 7", NOW) == ("packing", "tomorrow at 7")
    assert (
        split_move("my alarm to 6:20", NOW)
        == split_move("my alarm 6:20", NOW)
        == ("my alarm", "6:20")
    )
    assert split_move("my alarm an hour later", NOW) is None
    assert split_move("the sofa to the hall", NOW) is None


@pytest.mark.parametrize(
    "words",
    [
        *("every other Tuesday at 09:00", "every weekday at 07:30", "every 4 hours"),
        *("the last Friday of every month at 16:00", "every day at 08:00 and 20:30, 9 times"),
        "every year on the 3rd of March at 09:00",
    ],
)
def test_a_series_is_described_in_words_that_set_it(words):
    assert describe(read_when(words, NOW).series, NOW) == words
