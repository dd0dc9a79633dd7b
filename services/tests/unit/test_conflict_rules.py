"""The conflict detector. All pairs are model-labelled; never tune on the held-out files."""

import json
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from yantrik.memory.text.conflict_rules import (
    Contradiction,
    compare,
    find_contradiction,
    read_claims,
)

DATA = Path(__file__).parents[1] / "data"
HELD_OUT = ["held-out", "second-held-out"]


def load(name):
    lines = (DATA / f"conflicts-{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def flag_rate(name, conflicting):
    pairs = [pair for pair in load(name) if pair["clash"] is conflicting]
    assert len(pairs) >= 80
    return sum(find_contradiction(pair["a"], pair["b"]) is not None for pair in pairs) / len(pairs)


@pytest.mark.parametrize("name", ["tuning", *HELD_OUT])
def test_catches_three_conflicts_in_four(name):
    assert flag_rate(name, conflicting=True) >= 0.75


@pytest.mark.parametrize("name", ["tuning", *HELD_OUT])
def test_flags_at_most_fifteen_percent_of_harmless_pairs(name):
    assert flag_rate(name, conflicting=False) <= 0.15


@pytest.mark.parametrize("name", HELD_OUT)
def test_no_held_out_pair_is_in_the_tuning_set(name):
    tuning = {(pair["a"], pair["b"]) for pair in load("tuning")}
    assert tuning.isdisjoint((pair["a"], pair["b"]) for pair in load(name))


@pytest.mark.parametrize(
    ("older", "newer", "old_value", "new_value"),
    [
        ("Audit is on 12 March", "Audit is on 13 March", "12 March", "13 March"),
        ("I work at Brightmoor", "I now work at Calloway", "Brightmoor", "Calloway"),
        ("Dana lives in Porto", "Dana moved to Leeds last month", "Porto", "Leeds"),
        ("dana lives in tromso", "dana lives in aberdeen", "tromso", "aberdeen"),
        ("The API listens on 8080", "API port is 9090", "8080", "9090"),
        ("We use Postgres for billing", "Billing switched to MySQL", "Postgres", "MySQL"),
        ("Omar's manager is Petra", "Omar reports to Luis", "Petra", "Luis"),
        ("Ilse owns billing", "Tomas owns billing now", "Ilse", "Tomas"),
        ("Maya: I live in Denver", "Maya lives in Austin", "Denver", "Austin"),
        ("Jo is new. She lives in Rome.", "Jo lives in Oslo", "Rome", "Oslo"),
        ("We use Black for formatting", "We use Ruff for formatting", "Black", "Ruff"),
        ("Nora is the treasurer", "Paul has replaced Nora as treasurer", "Nora", "Paul"),
        ("State is managed with Redux", "Redux was replaced by Zustand", "Redux", "Zustand"),
        ("The rent is 750", "My landlord raised the rent to 800", "750", "800"),
        ("The project codename is Falcon", "Falcon is now called Osprey", "Falcon", "Osprey"),
        ("Tickets are triaged by Noor", "Eli triages the tickets", "Noor", "Eli"),
        ("The offsite is in Ghent", "Good news, the offsite is in Nice", "Ghent", "Nice"),
        ("I walk to school", "I cycle to school these days", "walk", "cycle"),
        ("Das Audit ist am 12. März", "Das Audit ist am 13. März", "12", "13"),
        ("会议在下午3点开始", "会议在下午4点开始", "3", "4"),
    ],
)
def test_a_changed_value_is_flagged_and_both_values_are_named(older, newer, old_value, new_value):
    assert find_contradiction(older, newer) == Contradiction(
        "value", f'"{old_value}" against "{new_value}"'
    )


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Always squash merges in tern", "Never squash merges in tern"),
        ("I'm vegetarian", "I'm not vegetarian any more"),
        ("Telemetry is enabled", "Telemetry is disabled"),
        ("I drink coffee", "I stopped drinking coffee"),
        ("Der Server ist erreichbar", "Der Server ist nicht erreichbar"),
    ],
)
def test_a_denial_is_flagged_in_either_order(older, newer):
    assert find_contradiction(older, newer).kind == "negation"
    assert find_contradiction(newer, older).kind == "negation"


HARMLESS = {
    "other attribute": ("Heron build needs Node 22", "Heron tests need Redis"),
    "other role": ("Ilse maintains billing", "Ilse reviews search"),
    "other subject": ("Dana lives in Porto", "Omar lives in Leeds"),
    "other speaker": ("Maya: I live in Denver", "Leo: I live in Austin"),
    "other scope": ("Telemetry is enabled in staging", "Telemetry is disabled in production"),
    "list": ("I like tea", "I like jazz"),
    "tickets": ("Ticket 41 was closed", "Ticket 42 was closed"),
    "deploys": ("Deploy 17 of heron went out", "Deploy 18 of heron went out"),
    "parcels": ("Parcel 3 reached the depot", "Parcel 4 reached the depot"),
    "beehives": ("Beehive 1 stands by the east fence", "Beehive 2 stands by the east fence"),
    "teams": ("Team 1 chose pnpm", "Team 2 chose yarn"),
    "other topic": ("Atlas: the database is Postgres", "Borealis: the database is MySQL"),
    "other owner": ("The timeout is 5 seconds", "The importer has a 60 second timeout"),
    "retired person": ("Dad is retired", "Dad is available"),
    "past events": ("We went to Rome in 2019", "We went to Rome in 2023"),
    "clock spelling": ("The call is at 3pm", "The call is at 15:00"),
    "number spelling": ("I have two cats", "I have 2 cats"),
    "units": ("The timeout is 60 seconds", "The timeout is one minute"),
    "more specific": ("Dana lives in Porto", "Dana lives in Portugal"),
    "exception": ("I drink coffee", "I don't drink coffee after 3pm"),
    "question": ("Is the audit on 12 March?", "The audit is on 13 March"),
    "guess": ("I live in Porto", "I might move to Leeds"),
    "empty": ("", ""),
}


@pytest.mark.parametrize(("older", "newer"), HARMLESS.values(), ids=HARMLESS)
def test_facts_that_can_both_be_true_are_left_alone(older, newer):
    assert find_contradiction(older, newer) is None
    assert find_contradiction(newer, older) is None


def test_one_reading_serves_many_comparisons_and_cannot_be_changed():
    newer = read_claims("Audit is on 13 March")
    olders = ["Audit is on 12 March", "Lunch is on 12 March", "Audit is on 14 March"]
    assert [bool(compare(read_claims(text), newer)) for text in olders] == [True, False, True]
    with pytest.raises(FrozenInstanceError):
        newer.claims = ()


def test_only_the_opening_of_a_long_text_is_read():
    padding = "The garden has roses. " * 2900
    assert find_contradiction("Audit is on 12 March. " + padding, "Audit is on 13 March")
    assert find_contradiction(padding + "Audit is on 12 March.", "Audit is on 13 March") is None


WORDS = sorted({word for pair in load("tuning") for word in pair["a"].split()} | set(",:;()-#/`"))
TEXTS = st.text() | st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_any_text_gets_an_answer_and_never_contradicts_itself(one, other):
    found = find_contradiction(one, other)
    assert found is None or (found.kind in ("value", "negation") and found.reason)
    assert find_contradiction(one, one) is None


def test_a_condition_is_no_claim():
    fact = "Heron listens on port 8080"
    assert find_contradiction("Heron cannot bind port 8080", fact)
    assert not find_contradiction(
        "When heron cannot bind port 8080, the fix is to stop the server", fact
    )
