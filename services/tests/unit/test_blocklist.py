import pytest

from yantrik.host.blocklist import Blocklist


@pytest.mark.parametrize(
    ("entry", "blocked", "allowed"),
    [
        ("project falcon", "About PROJECT\n  Falcon.", "project falconry"),
        ("cat", "concat the cat", "concatenate"),
        ("acme", "ＡＣＭＥ called", "acmes"),
        ("acme", "acme_prod", "acme2"),
        ("straße", "STRASSE 4", "Hauptstraße"),
        ("café", "cafe\u0301 au lait", "cafeteria"),
        ("don't tell", "Don’t tell", "do tell"),
        ("杭州", "服务器在杭州机房", "服务器在苏州"),
        ("nginx", "重启nginx之后", "nginxconf"),
        ("राम", "राम आया", "रामायण"),
        ("salar*", "Salaries are private", "a basalar"),
        ("*coin", "bitcoin wallet", "coinage"),
        ("my * diagnosis", "my recent eye diagnosis", "diagnosis of my car"),
        ("c++", "I write C++17", "I write C"),
        ("c#", "C# code", "C code"),
        ("(a+)+$", "see (a+)+$", "aaaa"),
        ("falcon  # the merger", "falcon", "the merger"),
        (r"\#private", "tagged #private", "private"),
        (r"a\*b", "a*b", "axb"),
    ],
)
def test_an_entry_blocks_its_phrase_and_no_lookalike(entry, blocked, allowed):
    blocklist = Blocklist.parse(entry)
    assert blocklist.match(blocked) == 1
    assert blocklist.match(allowed) is None


def test_line_numbers_count_comments_and_blank_lines():
    blocklist = Blocklist.parse("\ufeff# heron\r\n\r\n * \r\nfalcon\r\ntern\r\n")
    assert blocklist.match("tern and falcon") == 4
    assert blocklist.match("heron # and anything else") is None


def test_many_wildcards_do_not_backtrack():
    blocklist = Blocklist.parse("a*" * 40 + "b")
    assert blocklist.match("a" * 60_000) is None
    assert blocklist.match("a" * 60_000 + "b") == 1
