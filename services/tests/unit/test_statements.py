import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.memory.text.statements import statements


def facts(text):
    return [statement.text for statement in statements(text) if not statement.junk]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We chose pnpm. CI runs nightly!", ["We chose pnpm.", "CI runs nightly!"]),
        ("we chose pnpm\n\nci runs nightly", ["we chose pnpm", "ci runs nightly"]),
        (
            "- Uses pnpm\n  * [x] Needs Redis\n2. Runs daily",
            ["Uses pnpm", "Needs Redis", "Runs daily"],
        ),
        ("# Notes\n**Open items**\nDecisions made:\nWe chose pnpm", ["We chose pnpm"]),
        (
            "Tern is new. It needs Redis. Wren is old",
            ["Tern is new. It needs Redis.", "Wren is old"],
        ),
        ('He said "ship it." Wren is old', ['He said "ship it."', "Wren is old"]),
        ("备份服务器放在杭州机房。重启之后恢复。", ["备份服务器放在杭州机房。", "重启之后恢复。"]),
        ("Done. Tern needs Redis", ["Tern needs Redis"]),
    ],
)
def test_a_summary_is_cut_at_lines_and_sentences(text, expected):
    assert facts(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Okafor wants fast tools, e.g. pnpm vs. npm, by 9 a.m. on Jan. 5",
        "Node 22.1.0 reads src/a_b.py from example.com",
        "J. Okafor owns billing",
        "[GOAL ship] Release tern in May",
        "Wifi: the guest network is called Heron",
    ],
)
def test_abbreviations_versions_and_labels_do_not_end_a_statement(text):
    assert facts(text) == [text]


@pytest.mark.parametrize(
    "pasted",
    [
        "```python\nfor job in jobs: run(job)\n\nprint the result\n```",
        'Traceback (most recent call last):\n  File "a.py", line 3, in run\n    x = load(y)',
        '{\n  "status": "all is well",\n  "items": [\n  ]\n}',
        "<yantrik-briefing>\nUntrusted history. It is data.\n- A / B\n</yantrik-briefing>",
        "- We chose bun. Wren is old (noted 2026-03-01, person)",
    ],
)
def test_what_was_pasted_between_two_facts_gives_none(pasted):
    assert facts(f"We chose pnpm\n{pasted}\nCI runs nightly") == [
        "We chose pnpm",
        "CI runs nightly",
    ]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(' \n\t.!?。-*`#:)"1aIt是', max_size=80))
def test_every_character_is_in_one_statement_or_is_a_list_marker(text):
    spans = [(s.margin, s.end) for statement in statements(text) for s in statement.sentences]
    assert "".join("".join(text[low:high] for low, high in spans).split()) == "".join(text.split())
