import base64
import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.erasure.known import MARKER, Known
from yantrik.redaction import redact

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
    assert Known([VALUE]).conceal(f"İt is {spelled}.") == f"İt is {MARKER}."


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_value_is_found_inside_longer_base64(user):
    encoded = base64.b64encode(f"{user}{VALUE}!".encode()).decode()
    assert len(Known([VALUE]).conceal(encoded).replace(MARKER, "")) < 12


def test_a_short_value_counts_only_as_a_whole_word():
    assert Known(["1234", "a"]).conceal("a 1234, not 51234") == f"a {MARKER}, not 51234"


def test_markers_are_left_alone():
    text = f"password={MARKER}"
    assert Known(["vault", "redacted"]).conceal(text) == redact(text).text == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text("xyz", min_size=8, max_size=10), min_size=1, max_size=3), st.data())
def test_no_value_is_left_however_they_overlap(values, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*values, "x", "y", " "]), max_size=8)))
    concealed = Known(values).conceal(text)
    assert not any(value in concealed for value in values)
