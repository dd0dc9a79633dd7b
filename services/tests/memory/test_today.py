"""Today's answer comes first, the earlier one is there when asked for, and a near miss is none."""

import pytest

from tests.support.machine import texts

VIOLIN, CELLO = "The instrument I play is the violin", "gave up the violin, on cello now"
LEEDS, YORK = "I live in Leeds", "moved to york last month"
OTHERS = [
    "My sister lives in Hull",
    "My sister's flight lands at 18:40 on Friday",
    "The piano tuner comes in March",
    "got a new mobile number",
]


@pytest.fixture
def memory(reused):
    for day, text in enumerate([VIOLIN, LEEDS, *OTHERS, CELLO, YORK], 1):
        reused.memory.store(text, at=f"2025-03-{day:02}")
    return reused.memory


def settle(memory):
    for conflict in memory.conflicts()["conflicts"]:
        memory.resolve_conflict(id=conflict["id"], resolution="keep_b")


def test_only_the_changes_are_in_conflict(memory):
    sides = (one["memories"] for one in memory.conflicts()["conflicts"])
    assert {tuple(texts(pair.values())) for pair in sides} == {(VIOLIN, CELLO), (LEEDS, YORK)}


def test_the_newer_fragment_answers_and_the_older_fact_is_shown_as_earlier(reused, memory):
    question = "which instrument do I play?"
    new, old, _ = memory.answer(query=question)["hits"]
    assert (new["text"], new["confident"], new["earlier"]) == (CELLO, True, False)
    assert (old["text"], old["confident"], old["earlier"]) == (VIOLIN, False, True)
    assert "earlier, since changed" in reused.run("ask", question).stdout
    assert memory.found(question, top_k=2) == [CELLO, VIOLIN]


def test_it_still_answers_once_the_conflict_is_settled_among_many_likelier_notes(reused, memory):
    settle(memory)
    memory.load([{"text": f"Guest {n} will play an instrument in act {n}"} for n in range(40)])
    question = "which instrument do I play?"
    best = memory.answer(query=question)["hits"][0]
    assert (best["text"], best["confident"], best["replaces"]["text"]) == (CELLO, True, VIOLIN)
    assert f"earlier (2025-03-01): {VIOLIN}" in reused.run("ask", question).stdout


@pytest.mark.parametrize("is_settled", [False, True])
def test_a_question_about_before_gets_the_earlier_fact(memory, is_settled):
    if is_settled:
        settle(memory)
    best = memory.answer(query="Where did I live before?")["hits"][0]
    assert (best["text"], best["confident"], best["earlier"]) == (LEEDS, True, True)
    assert memory.answer(query="Where do I live?")["hits"][0]["text"] == YORK


def test_a_hidden_earlier_fact_is_not_shown_beside_its_successor(reused, memory):
    mind = reused.mind("plain", "recall_ordinary")
    (loser,) = (one["id"] for one in memory.list_memories()["memories"] if one["text"] == LEEDS)
    settle(memory)
    questions = ("Where do I live?", "Where did I live before?")
    assert all(LEEDS in str(mind.answer(query=question)) for question in questions)
    memory.set_sensitivity(id=loser, sensitivity="private")
    assert not any(LEEDS in str(mind.answer(query=question)) for question in questions)


def test_someone_elses_fact_is_no_answer_about_me(memory):
    assert memory.answer(query="when does my sister's flight land?")["confident"]
    assert not memory.answer(query="when does my flight land?")["confident"]
    assert not memory.answer(query="where does my brother live?")["confident"]
