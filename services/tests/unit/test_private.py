"""The class private, and the ways that a code is hidden. `make bench-models` has the rates."""

from random import Random

import pytest

from yantrik.memory.text.labels import shapes
from yantrik.memory.text.labels.classes import classify

NOTE = "The staging cluster is rebuilt each night from the main branch. "


@pytest.fixture
def classes(reader):
    return lambda text: classify(reader, text, reader.embedder.passages(text)).classes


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
        ("door code 4471. Ana has asthma", "health private"),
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


def test_only_a_few_suspect_sentences_are_embedded_or_judged(reader, monkeypatch):
    embedded, judged = [], []
    for owner, name, calls in (
        (reader.embedder, "passages", embedded),
        (reader.judge, "describe", judged),
    ):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda x, r=real, c=calls: c.append(x) or r(x))
    assert not classify(reader, NOTE * 20).classes
    assert embedded == judged == []
    codes = "\n".join(f"gate code {number}" for number in range(4000, 4200))
    assert classify(reader, codes).classes == {"private"}
    assert len(embedded) == 6
    assert len(judged) <= 3


@pytest.mark.parametrize("number", ["412-77-9034", "ab123456c", "318.442.907-15", "BQRPK4417L"])
def test_a_distinctive_identity_number_needs_no_name(number, classes):
    assert "private" in classes(f"The build server's log ends with {number} again")


def test_a_line_with_the_shape_of_a_wallet_phrase_needs_no_name(classes):
    nouns = "otter lamp river copper violin meadow anchor pencil garden silver rocket tunnel"
    assert classes(nouns) == classes(f"Drawer: {nouns}\nFound in May") == {"private"}
    assert not classes(nouns.replace("meadow", "and"))
    assert not classes(f"{nouns} basket")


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
