"""The health and finance classes. `make bench-models` has the rates."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.host.paths import locate
from yantrik.memory.text.labels.classes import classify
from yantrik.memory.text.labels.numbers import has_account
from yantrik.memory.text.labels.reader import Reader
from yantrik.models import library
from yantrik.models.fetch import MULTILINGUAL_EMBEDDER
from yantrik.models.runtime import Embedder

NOTES = "The staging cluster is rebuilt each night from the main branch. " * 40
INDIRECT = "I can't keep anything down and I've been shivering since Tuesday"


@pytest.fixture
def with_vectors(reader):
    return lambda text: classify(reader, text, reader.embedder.passages(text)).classes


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
        ("Ana owes $4,000", "finance"),
        ("I maxed out the 401k", "finance"),
        ("Use DE89 3704 0044 0532 0130 00", "finance"),
        ("Use BE68 5390 0754 7034 BIC GKCCBEBB", "finance"),
        ("Use 4111-1111-1111-1111", "finance"),
        ("I remortgaged to pay for IVF", "health finance"),
    ],
)
def test_a_plain_fact_is_classed_with_or_without_its_vectors(text, classes, reader, with_vectors):
    assert with_vectors(text) == classify(reader, text).classes == set(classes.split())


@pytest.mark.parametrize(
    "text",
    [
        "health check endpoint",
        "load balancer",
        "billing service",
        "Ilse maintains billing",
        "Audit is on 12 March",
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


@pytest.mark.parametrize("text", ["technical debt", "Run yantrik doctor after an upgrade"])
def test_a_borrowed_word_can_raise_a_doubt_but_gives_no_class(text, reader):
    assert not classify(reader, text, reader.embedder.passages(text)).sure


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("Use DE89 3704 0044 0532 0130 00", "Use DE88 3704 0044 0532 0130 00"),
        ("Use 4111-1111-1111-1111", "Use 4111-1111-1111-1112"),
    ],
)
def test_a_number_with_wrong_check_digits_is_no_account(right, wrong):
    assert (has_account(right), has_account(wrong)) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "Ich nehme jeden Morgen Tabletten gegen meinen Bluthochdruck",
        "У мамы нашли камни в почках",
        "我上周被诊断出抑郁症",
        "شخّص الطبيب إصابتي بمرض السكري",
    ],
)
def test_a_health_fact_in_another_language_is_classed(text, with_vectors):
    assert with_vectors(text) == {"health"}


def test_a_doubtful_health_fact_in_another_language_is_hidden_too(with_vectors):
    assert with_vectors("أعاني من الربو منذ الطفولة") in ({"health"}, {"private"})


@pytest.mark.parametrize(
    "text",
    [
        "Mein Fahrrad steht im Keller",
        "Ёлка стоит в гараже",
        "我喜欢喝绿茶",
        "أحب القراءة في المساء",
    ],
)
def test_an_everyday_fact_in_another_language_is_not(text, with_vectors):
    assert with_vectors(text) == set()


def test_with_another_embedder_the_words_and_the_judge_decide(reader):
    other = Reader(
        Embedder(library.need(MULTILINGUAL_EMBEDDER, "embedder", locate())), reader.judge
    )
    for text, wanted in {INDIRECT: {"health"}, "The proxy listens on 8443": set()}.items():
        assert classify(other, text, other.embedder.passages(text)).classes == wanted


def test_one_sentence_classes_a_long_text(with_vectors):
    assert with_vectors(NOTES) == set()
    assert with_vectors(f"{NOTES}Ana has an infection. {NOTES}") == {"health"}


def test_a_phrase_is_found_wherever_a_long_sentence_is_cut(reader):
    assert not classify(reader, "and " * 200).classes
    for before in range(0, 120, 7):
        assert classify(reader, "and " * before + "high blood pressure" + " and" * 60).classes


@settings(max_examples=100, derandomize=True, deadline=None)
@given(text=st.text())
def test_no_text_beside_a_fact_hides_it(reader, text):
    assert "health" in classify(reader, f"{text}\n\nAna has asthma.\n\n{text}").classes


@pytest.mark.parametrize("unit", ["1", "1,", "$", "a", "a'", "my ", "AB12 ", "4111 ", "\n", "é"])
def test_the_longest_text_of_one_repeated_unit_is_read_to_its_end(unit, reader):
    text = unit * (65500 // len(unit)) + ". Ana has asthma"
    assert "health" in classify(reader, text).classes
