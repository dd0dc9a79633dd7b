import pytest

from tests.support.machine import ALL_GRANTS, texts
from yantrik.surface.client import RemoteError

PORTS = [f"The proxy listens on port {port}" for port in (8080, 8443, 9000)]


def test_recall_gives_the_current_value_and_history_the_chain(machine):
    memory = machine.memory
    first = memory.store(PORTS[0], at="2024-01-10", kind="decision", namespace="ops")
    second = memory.correct(id=first, text=PORTS[1], at="2024-03-01")["id"]
    third = memory.store(PORTS[2], supersedes=second, at="2024-06-01")
    machine.restart()
    assert memory.found("proxy port", namespace="ops") == [PORTS[2]]
    chain = memory.history(id=first)["revisions"]
    assert chain == memory.history(id=third)["revisions"]
    assert texts(chain) == PORTS
    assert [(r["valid_until"] or "")[:10] for r in chain] == ["2024-03-01", "2024-06-01", ""]
    assert chain[0]["superseded_at"] > chain[0]["recorded_at"] > "2025"
    assert chain[1]["kind"] == "decision"


def test_as_of_answers_with_what_was_true_then(memory):
    memory.correct(id=memory.store(PORTS[0], at="2024-01-10"), text=PORTS[1], at="2024-03-01")
    asked = ("2023-12-31", "2024-02-29", "2024-03-01T00:00:00Z")
    assert [memory.found("proxy", as_of=day) for day in asked] == [[], [PORTS[0]], [PORTS[1]]]


def test_an_old_fact_that_arrives_late_becomes_history(memory):
    newest = memory.correct(id=memory.store(PORTS[0], at="2024-01"), text=PORTS[2], at="2024-06")
    memory.load([{"text": PORTS[1], "at": "2024-03-01", "supersedes": newest["id"]}])
    assert memory.found("proxy") == [PORTS[2]]
    assert memory.found("proxy", as_of="2024-04-01") == [PORTS[1]]
    assert texts(memory.history(id=newest["id"])["revisions"]) == PORTS


def test_a_late_revision_of_an_older_winner_becomes_current(memory):
    """Its date is between the winner's and the loser's, and it must not point to the loser."""
    winner = memory.store(PORTS[0], at="2020-01-10")
    first = memory.store("The proxy listens on port 3128", at="2023-01-10")
    memory.correct(id=first, text=PORTS[1], at="2024-01-10")
    [conflict] = memory.conflicts()["conflicts"]
    assert conflict["a"] == winner
    memory.resolve_conflict(id=conflict["id"], resolution="keep_a")
    late = memory.store(PORTS[2], at="2021-01-10", supersedes=winner)
    assert memory.found("proxy") == [PORTS[2]]
    memory.forget_memory(id=late)
    assert memory.found("proxy") == [PORTS[1]]


def test_superseded_and_forgotten_memories_take_no_result_slot(memory):
    current = memory.store("The proxy listens on port 1000")
    for port in range(1001, 1015):
        current = memory.correct(id=current, text=f"The proxy listens on port {port}")["id"]
        memory.forget_memory(id=memory.store(f"The proxy once used port {port}"))
    memory.store("The cat sleeps in the porch")
    found = memory.found("proxy port", top_k=2)
    assert found == ["The proxy listens on port 1014", "The cat sleeps in the porch"]


def test_a_correction_can_change_only_the_case_or_go_back_and_a_retry_adds_nothing(memory):
    first = memory.store("The office is in paris")
    fixed = memory.correct(id=first, text="The office is in Paris")
    retry = memory.correct(id=first, text="The office is in Paris")
    assert (retry["outcome"], retry["id"]) == ("duplicate", fixed["id"])
    memory.correct(id=first, text="The office is in paris")
    assert memory.found("office") == ["The office is in paris"]
    assert len(memory.history(id=first)["revisions"]) == 3


def test_correcting_to_a_text_that_is_already_known_leaves_one_memory(memory):
    wrong, right = memory.store(PORTS[0]), memory.store(PORTS[1])
    assert memory.correct(id=wrong, text=PORTS[1])["id"] == right
    assert memory.found("proxy") == [PORTS[1]]


def test_only_the_person_can_bring_a_superseded_fact_back(shared):
    memory = shared.memory
    memory.correct(id=memory.store(PORTS[0]), text=PORTS[1])
    assert shared.mind("agent", *ALL_GRANTS).remember(text=PORTS[0])["outcome"] == "duplicate"
    memory.import_records(records=[{"text": PORTS[0]}])
    assert memory.found("proxy") == [PORTS[1]]
    memory.store(PORTS[0])


def test_an_agent_revises_only_its_own_unconfirmed_memories(shared):
    agent = shared.mind("agent", *ALL_GRANTS)
    own = agent.correct(id=agent.store(PORTS[0]), text=PORTS[1])["id"]
    shared.memory.confirm(id=own)
    for memory_id in (own, shared.memory.store("The cat sleeps in the porch")):
        with pytest.raises(RemoteError, match=r"^GRANT:"):
            agent.correct(id=memory_id, text=PORTS[2])


def test_a_correction_back_to_the_first_value_on_the_same_day_is_not_lost(memory):
    first = memory.store(PORTS[0], at="2024-01-10")
    for text in (PORTS[1], PORTS[0]):
        assert memory.correct(id=first, text=text, at="2024-01-10")["outcome"] == "stored"
    assert memory.found("proxy") == [PORTS[0]]


def test_a_revision_made_from_one_project_stays_visible_in_the_others(memory):
    memory.store(PORTS[1], supersedes=memory.store(PORTS[0]), project="/srv/heron")
    assert memory.found("proxy", project="/srv/tern") == [PORTS[1]]
