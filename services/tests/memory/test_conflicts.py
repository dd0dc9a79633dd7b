import signal

import pytest

from tests.support.machine import ALL_GRANTS, eventually, texts
from yantrik.surface.client import RemoteError

OLD, NEW = "Audit is on 12 March", "Audit is on 13 March"


def disputed(memory):
    older, newer = memory.store(OLD), memory.store(NEW)
    (conflict,) = eventually(lambda: memory.conflicts()["conflicts"])
    assert (conflict["a"], conflict["b"]) == (older, newer)
    return conflict


@pytest.mark.parametrize(
    ("older", "newer"),
    [(OLD, NEW), ("Always squash merges in tern", "Never squash merges in tern")],
)
def test_both_sides_of_a_clash_stay_marked_and_the_newer_comes_first(memory, older, newer):
    memory.store(older)
    memory.store(newer)
    eventually(lambda: memory.conflicts()["conflicts"])
    hits = memory.recall(query=older)["hits"]
    assert texts(hits) == [newer, older]
    assert all("disputed" in hit["flags"] and hit["trust"] < 0.5 for hit in hits)
    assert memory.found(older, top_k=1) == memory.found(older, top_k=1, deep=True) == [newer]


def test_a_conflict_is_flagged_with_nobody_asking(memory):
    memory.store(OLD)
    memory.store(NEW)
    eventually(lambda: memory.audit()["entries"][0]["outcome"] == "conflict flagged")


def test_a_kill_before_the_check_only_delays_it(machine):
    machine.memory.store(OLD)
    machine.memory.store(NEW)
    machine.restart(signal.SIGKILL)
    assert len(eventually(lambda: machine.memory.conflicts()["conflicts"])) == 1


def test_newer_means_said_later_and_the_past_is_not_in_dispute(memory):
    memory.store("I now work at Calloway", at="2025-06-10")
    memory.store("I work at Brightmoor", at="2025-01-10")
    eventually(lambda: memory.conflicts()["conflicts"])
    assert memory.found("where do I work?") == ["I now work at Calloway", "I work at Brightmoor"]
    (then,) = memory.recall(query="where do I work?", as_of="2025-03-15")["hits"]
    assert then["text"] == "I work at Brightmoor"
    assert "disputed" not in then["flags"]


def test_facts_that_can_both_be_true_and_other_scopes_are_left_alone(memory, tmp_path):
    for text in ("Ilse maintains billing", "Ilse reviews search", "I like tea", "I like jazz"):
        memory.store(text)
    for text in ("Ravi is the team's designer", "Mona is the team's tester"):
        memory.store(text)
    for text, place in ((OLD, "one"), (NEW, "two")):
        memory.store(text, namespace=place)
        memory.store(text, namespace="work", project=str(tmp_path / place))
    disputed(memory)


def test_saying_the_older_side_again_makes_it_the_newer(memory):
    disputed(memory)
    assert memory.remember(text=OLD)["outcome"] == "duplicate"
    assert memory.found("audit") == [OLD, NEW]


@pytest.mark.parametrize(
    ("resolution", "text", "current"),
    [
        ("keep_a", None, {OLD}),
        ("keep_b", None, {NEW}),
        ("keep_both", None, {OLD, NEW}),
        ("rewrite", "Audit is on 14 March", {"Audit is on 14 March"}),
        ("rewrite", OLD, {OLD}),
    ],
)
def test_a_resolved_conflict_stays_resolved(machine, resolution, text, current):
    memory = machine.memory
    memory.resolve_conflict(id=disputed(memory)["id"], resolution=resolution, text=text)
    machine.restart(signal.SIGKILL)
    hits = memory.recall(query="audit")["hits"]
    assert set(texts(hits)) == current
    assert [hit["flags"] for hit in hits] == [[]] * len(current)
    assert memory.conflicts()["conflicts"] == []
    assert memory.conflicts(status="resolved")["conflicts"][0]["resolution"] == resolution


def test_correcting_one_side_ends_the_dispute(memory):
    memory.correct(id=disputed(memory)["a"], text="The audit needs the 2024 ledgers")
    assert memory.conflicts()["conflicts"] == []


def test_an_agent_may_only_propose_and_the_person_decides_in_review(shared):
    agent, conflict = shared.mind("agent", *ALL_GRANTS), disputed(shared.memory)
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        agent.resolve_conflict(id=conflict["id"], resolution="keep_a")
    agent.propose_resolution(id=conflict["id"], resolution="keep_a")
    assert shared.memory.found("audit") == [NEW, OLD]
    assert "agent proposes: keep older" in shared.run("review").stdout
    shared.run("review", conflict["id"][:8], "--keep", "older")
    assert shared.memory.found("audit") == [OLD]
    assert shared.run("review").stdout == "Nothing to review.\n"


def test_forgetting_the_loser_of_a_conflict_leaves_the_winner(memory):
    conflict = disputed(memory)
    memory.resolve_conflict(id=conflict["id"], resolution="keep_b")
    assert memory.forget_memory(id=conflict["a"])["ids"] == [conflict["a"]]
    assert texts(memory.history(id=conflict["b"])["revisions"]) == [NEW]


def test_the_latest_of_many_changes_comes_first_even_when_the_oldest_is_asked_for(memory):
    for port in range(8001, 8012):
        memory.store(f"The API port is {port}")
        memory.conflicts()
    assert memory.found("is the API port 8001", top_k=1) == ["The API port is 8011"]
