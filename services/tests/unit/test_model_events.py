import pytest

from yantrik.llm.errors import Malformed
from yantrik.llm.events import DONE, events_in

TEXT = {"text": "é\u2028日"}


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize(
    ("body", "events"),
    [
        ('\ufeff: ping\r\n\r\ndata: {"text": "é\u2028日"}\r\n\r\ndata: [DONE]', [TEXT, DONE]),
        ('data: {"text":\rdata: "é\u2028日"}\rdata: {}\r', [TEXT, {}]),
        ('\n {"text":\n"é\u2028日"}\n', [TEXT]),
        ('error: {"code": 500}\n\n', [{"error": {"code": 500}}]),
        ("", []),
    ],
)
def test_events_are_read_however_the_bytes_arrive(body, events, size):
    raw = body.encode()
    assert list(events_in(raw[at : at + size] for at in range(0, len(raw), size))) == events


@pytest.mark.parametrize("body", [b"<html>", b"data: {broken\n\n", b'{"cut": '])
def test_another_kind_of_body_is_malformed(body):
    with pytest.raises(Malformed):
        list(events_in([body]))
