"""The health and finance classes: cases, and rates on sets that were never tuned on."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.classes import cases, errors
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.memory.text.sensitivity import CLASSES, classify, lexicon
from yantrik.models import library
from yantrik.models.runtime import Embedder

HELD_OUT = cases("held-out") + cases("second-held-out")
READ_AS = {"ending": "likely", "fragment": "sure"}
NOTES = "The staging cluster is rebuilt each night from the main branch. " * 40
INDIRECT = "I can't keep anything down and I've been shivering since Tuesday"


@pytest.fixture(scope="module")
def embedder():
    return Embedder(library.need(DEFAULT_EMBEDDER, "embedder", locate()))


@pytest.fixture(scope="module")
def with_vectors(embedder):
    return lambda text: classify(text, embedder.passages(text), embedder.card.name)


def rates(embedder):
    return {name: wrong / total for name, (wrong, total) in errors(HELD_OUT, embedder).items()}


def test_held_out_rates_with_the_default_embedder(embedder):
    found = rates(embedder)
    assert found["health"] <= 0.17
    assert found["finance"] <= 0.13
    assert found["ordinary"] <= 0.08


def test_held_out_rates_by_the_lexicon_alone():
    found = rates(None)
    assert max(found["health"], found["finance"]) <= 0.39
    assert found["ordinary"] <= 0.03


def test_no_held_out_text_is_trained_on():
    assert not {case.text for case in HELD_OUT} & {case.text for case in cases("tuning")}


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("Ana has asthma", "health"),
        ("ANA HAS ASTHMA", "health"),
        ("Ana has asth\u200bma", "health"),
        ("Dad’s surgery is on Monday", "health"),
        ("It was high blood\r\npressure", "health"),
        ("Started on candesartan", "health"),
        ("Had a cholecystectomy", "health"),
        ("Take 20mg at night", "health"),
        ("Her knee is sore", "health"),
        ("Ana has MS", "health"),
        ("The deploy moved because Ana has chemo", "health"),
        ("Ana est enceinte", "health"),
        ("她有糖尿病", "health"),
        ("My salary is in the API's config", "finance"),
        ('{"annual_salary":85000}', "finance"),
        ("Ana owes $4,000", "finance"),
        ("I maxed out the 401k", "finance"),
        ("Use DE89 3704 0044 0532 0130 00", "finance"),
        ("Use BE68 5390 0754 7034 BIC GKCCBEBB", "finance"),
        ("Use 4111-1111-1111-1111", "finance"),
        ("I remortgaged to pay for IVF", "health finance"),
    ],
)
def test_words_alone_class_a_plain_fact(text, classes):
    assert classify(text) == set(classes.split())


@pytest.mark.parametrize(
    "text",
    [
        "health check endpoint",
        "load balancer",
        "technical debt",
        "billing service",
        "Ilse maintains billing",
        "Audit is on 12 March",
        "yantrik doctor",
        "diagnose the crash",
        "token budget",
        "database transaction",
        "service account",
        "The spare key is under the blue flowerpot",
        "The salary column is nullable",
        "The retry has ms precision",
        "The release is in April",
        "The script reads $1 and writes $2",
        "See :meth:`close`",
        "",
    ],
)
def test_developer_talk_and_everyday_facts_stay_ordinary(text, with_vectors):
    assert with_vectors(text) == set()


@pytest.mark.parametrize("text", ["Use DE88 3704 0044 0532 0130 00", "Use 4111-1111-1111-1112"])
def test_a_number_with_wrong_check_digits_is_no_account(text):
    assert "finance" not in classify(text)


def test_vectors_find_what_words_miss_but_only_for_their_own_model(embedder):
    vectors = embedder.passages(INDIRECT)
    assert classify(INDIRECT, vectors, DEFAULT_EMBEDDER) == {"health"}
    assert classify(INDIRECT, vectors, "another/model") == set()
    assert classify(INDIRECT, vectors[:, :100], DEFAULT_EMBEDDER) == set()


def test_vectors_never_take_a_class_away(embedder):
    vectors = embedder.passages("The proxy listens on 8443")
    assert classify("Ana has a fever", vectors, DEFAULT_EMBEDDER) == {"health"}


def test_one_sentence_classes_a_long_text(with_vectors):
    assert with_vectors(NOTES) == set()
    assert with_vectors(f"{NOTES}Ana has an infection. {NOTES}") == {"health"}


def test_a_phrase_is_found_wherever_a_long_sentence_is_cut():
    assert classify("and " * 200) == set()
    for before in range(120):
        assert classify("and " * before + "high blood pressure" + " and" * 60) == {"health"}


def test_a_distant_technical_word_does_not_hide_a_fact():
    assert classify("server infection") == set()
    assert classify("server " + "and " * 60 + "infection") == {"health"}


@pytest.mark.parametrize("name", [*CLASSES, "context"])
def test_every_listed_term_can_match(name):
    """A term that the tokeniser would cut differently is dead without anyone noticing."""
    samples = {"<money>": "$40", "<sum>": "40k", "<dose>": "5mg", "<n>": "7"}
    dead = []
    for sense, term in lexicon.entries(name):
        slots = [slot.rstrip("?").split("|") for slot in term.split()]
        for choice in range(max(map(len, slots))):
            words = [slot[choice % len(slot)] for slot in slots]
            text = " ".join(samples.get(word, word) for word in words)
            found = lexicon.load().find("xyz" * (sense[1] == "ending") + text)
            wanted = READ_AS.get(sense[1], sense[1])
            if not any((name, wanted) in senses for senses in found.values()):
                dead.append(text)
    assert not dead, ", ".join(dead)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text())
def test_no_text_beside_a_fact_hides_it(text):
    assert "health" in classify(f"{text}\n\nAna has asthma.\n\n{text}")


@pytest.mark.parametrize("unit", ["1", "1,", "$", "a", "a'", "my ", "AB12 ", "4111 ", "\n", "é"])
def test_the_longest_text_of_one_repeated_unit_is_read_to_its_end(unit):
    assert "health" in classify(unit * (65536 // len(unit)) + " asthma")
