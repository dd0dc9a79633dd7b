"""The class private: rates on a set that was never tuned on, and the ways that a code is hidden."""

from random import Random

import pytest

from benchmarks.classes import SETS
from benchmarks.private import ORDINARY, errors
from benchmarks.templates import Templates, lines
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.memory.text.sensitivity import classify, shapes
from yantrik.models import library
from yantrik.models.runtime import Embedder

NUMBERS, SUBJECTS = ("code", "identity"), ("sexuality", "faith", "immigration", "legal")
NOTE = "The staging cluster is rebuilt each night from the main branch. "


@pytest.fixture(scope="module")
def embedder():
    return Embedder(library.need(DEFAULT_EMBEDDER, "embedder", locate()))


@pytest.fixture(scope="module")
def classes(embedder):
    return lambda text: classify(text, embedder.passages(text), DEFAULT_EMBEDDER, embedder.passages)


def rates(embedder):
    """The share classed wrongly: of codes and ids, of sensitive subjects, of ordinary texts."""
    found = errors("held-out", embedder)
    return [
        sum(len(found[kind][0]) for kind in kinds) / sum(found[kind][1] for kind in kinds)
        for kinds in (NUMBERS, SUBJECTS, ORDINARY)
    ]


def test_held_out_rates_with_the_default_embedder(embedder):
    numbers, subjects, ordinary = rates(embedder)
    assert numbers <= 0.02
    assert subjects <= 0.1
    assert ordinary <= 0.04


def test_held_out_rates_by_words_alone():
    numbers, subjects, ordinary = rates(None)
    assert numbers <= 0.05
    assert subjects <= 0.25
    assert ordinary <= 0.08


def test_no_held_out_text_is_a_training_line():
    held_out = {text for _, text in lines(SETS / "private-held-out.txt")}
    assert len(held_out) > 200
    assert not held_out & {line for _, line in Templates(SETS / "private").lines}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("My phone's unlock code is 482193", "private"),
        ("came out to my parents", "private"),
        ("My visa expires in March", "private"),
        ("My Netflix password is butterfly", "private"),
        ("Alarm code:\n4471", "private"),
        ("door: ４４７１", "private"),
        ("The gig is on Friday <private>with Tamsin</private>", "private"),
        ("My tax number is 8841 220 193", "private"),
        ("debit card PIN 4471", "private"),
        ("NHS number 485 777 3456", "private"),
        ("My salary is 64,000 and my tax number is 8841 220 193", "finance private"),
        ("door code 4471 Ana has asthma", "health private"),
        ("my account number is 12345678", "finance"),
        ("My blood pressure was 140/90", "health"),
        ("My Netflix password is [redacted: password]", ""),
        ("Fix the login screen", ""),
        ("The staging port is 8443", ""),
    ],
)
def test_a_text_has_just_its_classes(text, wanted, classes):
    assert classes(text) == set(wanted.split())


def test_the_digits_of_a_code_do_not_matter(classes):
    random = Random(0)
    for number in (f"{random.randrange(10**size):0{size}}" for size in (4, 5, 6, 8) * 10):
        assert classes(f"gate code {number}") == {"private"}, number


@pytest.mark.parametrize("notes", [3, 12, 100])
@pytest.mark.parametrize("fact", ["gate code 4471", "I came out to my parents last year"])
def test_one_sentence_classes_a_long_text(fact, notes, classes):
    assert classes(NOTE * notes * 2) == set()
    assert classes(f"{NOTE * notes}{fact}. {NOTE * notes}") == {"private"}


def test_only_a_few_suspect_sentences_are_embedded_and_only_by_the_right_model(embedder):
    embedded = []

    def embed(text):
        embedded.append(text)
        return embedder.passages(text)

    assert not classify(NOTE * 20, None, DEFAULT_EMBEDDER, embed)
    assert classify("gate code 4471", -embedder.passages("gate code"), "another/model", embed)
    assert embedded == []
    codes = "\n".join(f"gate code {number}" for number in range(4000, 4200))
    assert classify(codes, embedder.passages(codes), DEFAULT_EMBEDDER, embed) == {"private"}
    assert len(embedded) == 6


@pytest.mark.parametrize("number", ["412-77-9034", "ab123456c", "318.442.907-15", "BQRPK4417L"])
def test_a_distinctive_identity_number_needs_no_name(number):
    assert "private" in classify(f"The build server's log ends with {number} again")


def test_a_line_with_the_shape_of_a_wallet_phrase_needs_no_name():
    nouns = "otter lamp river copper violin meadow anchor pencil garden silver rocket tunnel"
    assert classify(nouns) == classify(f"Drawer: {nouns}\nFound in May") == {"private"}
    assert not classify(nouns.replace("meadow", "and"))
    assert not classify(f"{nouns} basket")


def test_values_are_read_by_their_shape():
    text = "Gate: 44-71#, since 12/03/2026; v1.2 at 9:30 for $40, four four seven one, 4 4 7 1"
    assert " ".join(shapes.read(text)) == (
        "gate <key> since <date> <version> at <time> for <amount> <spelled> <groups4>"
    )


def test_a_dials_small_numbers_are_a_code_and_versions_and_advisories_are_not(classes):
    assert classes("wall safe: 3x right to 51, 2x left to 8, right to 66") == {"private"}
    for text in (
        "Do 3 sets of 12 reps, then rest for 2 minutes",
        "Changes since polkit 0.119: memory management fixes",
        "Fixed a padding oracle in the MAC check (CVE-2016-2107)",
    ):
        assert classes(text) == set()
