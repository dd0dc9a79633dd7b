import pytest

from yantrik.host.text import decode

TEXTS = ["a", "é", "Zoë", "£5", "€", "naïve – “x”\r\n", "½ ° ±", "~{ab~}", "\x1b[31mrouge é\x1b[0m"]
DECLARED = '<?xml version="1.0" encoding="koi8-r"?>é'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    for text in [*TEXTS, DECLARED, "x" * 300_000 + "é"]:
        assert decode(text.encode(encoding)) == text


def test_empty_and_undefined_bytes_are_read_without_a_warning(caplog):
    assert decode(b"") == decode("".encode("utf-8-sig")) == ""
    assert decode(b"caf\xe9 \x81").startswith("café ")
    assert not caplog.records
