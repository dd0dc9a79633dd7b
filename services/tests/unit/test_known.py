import base64
import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.purge.hints import Hints
from yantrik.purge.vault_values import MARKER, VaultValues
from yantrik.redaction import redact
from yantrik.vault.fingerprints import Fingerprints

VALUE = 'Plum & "Tractor" süd'


@pytest.mark.parametrize(
    "spelled",
    [
        VALUE,
        VALUE.upper(),
        quote(VALUE),
        json.dumps(VALUE)[1:-1],
        VALUE.encode().hex().upper(),
        base64.b64encode(VALUE.encode()).decode(),
    ],
)
def test_a_value_is_found_in_each_spelling(spelled):
    for finder in (VaultValues, Fingerprints):
        assert finder([VALUE]).redact(f"İt is {spelled}.") == f"İt is {MARKER}."


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_value_is_found_inside_longer_base64(user):
    encoded = base64.b64encode(f"{user}{VALUE}!".encode()).decode()
    assert len(VaultValues([VALUE]).redact(encoded).replace(MARKER, "")) < 12


def test_a_short_value_counts_only_as_a_whole_word():
    assert VaultValues(["1234", "a"]).redact("a 1234, not 51234") == f"a {MARKER}, not 51234"


def test_markers_are_left_alone():
    text = f"password={MARKER}"
    assert VaultValues(["vault", "redacted"]).redact(text) == redact(text).text == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("xyz", min_size=8, max_size=10), min_size=1, max_size=3), st.data())
def test_no_value_is_left_however_they_overlap(values, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*values, "x", "y", " "]), max_size=8)))
    redacted = VaultValues(values).redact(text)
    assert not any(value in redacted for value in values)
    assert Fingerprints(values).redact(text) == redacted


@pytest.mark.parametrize("value", [VALUE, "4821", "otter", "k9!x-Fern", f"v1_{'a1B2' * 8}"])
def test_hints_match_a_value_that_stands_in_a_text(value):
    hints = Hints.model_validate_json(Hints.of([value], "salt").model_dump_json())
    for place in ("{}", "It opens to {}.", "run --with={}&b=2", "请用 {} 登录"):
        assert hints.match(place.format(value.upper()))
        assert not hints.match(place.format("something else"))


def test_hints_cannot_confirm_a_guess():
    """Many wrong guesses match too: one in 16 for a PIN, and one in 1,024 otherwise."""
    hints = Hints.of(["4821", "fern4821x"], "salt")
    assert 500 < sum(hints.match(f"{guess:04}") for guess in range(10_000)) < 750
    assert 10 < sum(hints.match(f"fern{guess:05}") for guess in range(20_000)) < 35
