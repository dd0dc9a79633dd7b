"""Runs of days, in questions and in memories."""

from datetime import UTC, datetime

import pytest

from yantrik.dates import event_span, query_span

NOW = datetime(2026, 10, 1, tzinfo=UTC)
RUNS = {
    "2026-07-25 2026-07-27": [
        *("on July 25-26, 2026", "on 25-26 July", "on 25\u201326 July 2026", "on July 25 and 26"),
        *("on July 25th - 26th", "on 25 & 26 Jul", "from Sat 25 to Sunday 26 July"),
        *("on the 25th and 26th of July", "from 2026-07-25 to 2026-07-26", "on Jul 25\u201426"),
    ],
    "2026-07-25 2026-07-28": ["from the 25th to 27th of July", "from July 25 through 27"],
    "2026-07-30 2026-08-03": [
        "on July 30 - August 2",
        "on 30 July\u20132 August",
        "on Jul 30-Aug 2",
    ],
    "2026-05-03 2026-05-06": ["between 3 and 5 May", "between May 3 and 5", "on 3-5 may"],
    "2025-12-30 2026-01-03": [
        *("on Dec 30 - Jan 2", "from 30 December to 2 January 2026", "on 30 Dec 2025 - 2 Jan"),
        "on December 30, 2025 \u2013 January 2, 2026",
    ],
    "2025-07-25 2025-07-27": ["on 25-26 July last year"],
}


def days(span):
    return f"{span.start:%F} {span.end:%F}"


@pytest.mark.parametrize(("words", "run"), [(w, run) for run, all in RUNS.items() for w in all])
def test_a_run_covers_all_of_its_days(words, run):
    assert days(query_span(f"what happened {words}?", NOW)[0]) == run
    assert days(event_span(f"We were in Ghent {words}", NOW)) == run


@pytest.mark.parametrize(
    "text",
    [
        *("We opened on July 25 - 30 guests came", "We met on July 25 and 26 people came"),
        *("We finished sprint 3 - 25 July", "It rained on July 25 and 30"),
    ],
)
def test_a_number_beside_a_date_need_not_make_a_run(text):
    assert days(event_span(text, NOW)) == "2026-07-25 2026-07-26"
