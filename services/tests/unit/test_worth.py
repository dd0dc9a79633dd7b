"""The write filter, on a model-labelled set that its models were trained on."""

import base64
import html
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yantrik.memory.text.worth import weigh
from yantrik.redaction.echo import BRIEFING_CLOSE, BRIEFING_OPEN, is_echo

DATA = Path(__file__).parents[1] / "data" / "worth_model_labelled.jsonl"
CASES = [json.loads(line) for line in DATA.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def judge(reader):
    return lambda text: weigh(reader, text)


def labelled(outcome):
    texts = [case["text"] for case in CASES if case["outcome"] == outcome]
    assert len(texts) >= 60
    return texts


def test_at_most_one_fact_in_a_hundred_is_lost(judge):
    lost = [text for text in labelled("stored") if judge(text).outcome != "stored"]
    assert len(lost) <= 0.01 * len(labelled("stored")), lost


@pytest.mark.parametrize("outcome", ["session_only", "rejected"])
def test_nearly_all_junk_is_sorted_as_labelled(outcome, judge):
    texts = labelled(outcome)
    missed = [text for text in texts if judge(text).outcome != outcome]
    assert len(missed) <= 0.05 * len(texts), missed


def test_a_fact_is_kept_beside_any_chatter(judge):
    for chatter in labelled("session_only"):
        assert judge(f"{chatter}\nThe staging port is 8443.").outcome == "stored", chatter


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ok", "passing remark"),
        ("Hi! what port is it?", "question"),
        ("Is the staging db still on port 5433?", "question"),
        ("run the tests", "request"),
        ("Let me check that", "passing remark"),
        ('{"ok": true}', "JSON"),
        (base64.encodebytes(random.Random(0).randbytes(300)).decode(), "dump"),
        (random.Random(0).randbytes(300).hex(), "dump"),
        (" \n", "empty"),
    ],
)
def test_the_reason_names_the_kind_of_junk(text, reason, judge):
    assert reason in judge(text).reason


@pytest.mark.parametrize("tag", [BRIEFING_OPEN, BRIEFING_CLOSE])
@pytest.mark.parametrize(
    "escape",
    [
        str,
        str.upper,
        html.escape,
        lambda tag: html.escape(html.escape(tag)),
        lambda tag: tag.replace("<", "\\u003c").replace(">", "\\u003e"),
    ],
)
def test_either_tag_anywhere_marks_a_briefing(tag, escape):
    text = "We chose pnpm. " * 2000 + escape(tag)
    assert is_echo(text)


def test_talking_about_the_briefing_is_not_a_briefing():
    assert not is_echo("The yantrik-briefing block is capped at 2,400 characters")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(text=st.text())
def test_any_text_gets_a_verdict_with_a_reason(reader, text):
    verdict = weigh(reader, text)
    assert verdict.outcome in ("stored", "session_only", "rejected")
    assert verdict.reason.endswith(".")
