import subprocess
import sys

import pytest

from tests.cli.test_commands import in_terminal
from tests.support.machine import ALL_GRANTS, texts
from yantrik.surface.client import RemoteError

KEY, TOPIC = "The spare key is under the blue flowerpot", "orthodontist Quillfeather"


@pytest.fixture
def agent(shared):
    return shared.mind("agent", *ALL_GRANTS)


def waiting(machine):
    return [proposal["id"] for proposal in machine.json("review")["forgetting"]]


def test_a_proposal_changes_nothing_until_the_person_accepts_it(shared, agent):
    key = shared.memory.store(KEY)
    proposal = agent.propose_forgetting(id=key[:6])["id"]
    assert agent.propose_forgetting(id=key)["id"] == proposal
    shared.memory.correct(id=key, text="The spare key is with Ilse")
    shared.restart()
    shown = shared.run("review").stdout
    assert all(part in shown for part in ("agent would forget this memory", KEY, "with Ilse"))
    assert shared.memory.found("spare key")
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        agent.forgetting_proposals()
    shared.run("review", proposal[:8], "--accept")
    assert shared.memory.found("spare key") == waiting(shared) == []


def test_declining_keeps_the_memory(shared, agent):
    shared.run("review", agent.propose_forgetting(id=shared.memory.store(KEY))["id"], "--decline")
    assert (shared.memory.found("spare key"), waiting(shared)) == ([KEY], [])


def test_a_proposed_topic_is_previewed_and_leaves_no_byte_once_it_is_forgotten(shared, agent):
    shared.memory.store("Quillfeather is the orthodontist on Mill Lane")
    proposal = agent.propose_forgetting(topic=TOPIC)["id"]
    assert agent.propose_forgetting(topic="Quillfeather orthodontists")["id"] == proposal
    shared.mind("other", *ALL_GRANTS).propose_forgetting(topic=TOPIC)
    shared.memory.backup()
    assert len(shared.files_holding(TOPIC)) == 2
    shown = in_terminal(shared, "review", typed="a\n")
    assert "Mill Lane" in shown
    assert shown.count("would forget the topic") == 1  # the other's went with the topic
    assert shared.json("purge")["outcome"] == "clean"
    assert shared.files_holding("Quillfeather") == []
    shared.memory.restore(name="latest")
    assert waiting(shared) == []
    with pytest.raises(RemoteError, match="ruled out"):
        agent.propose_forgetting(topic=TOPIC)


def test_a_restore_does_not_bring_back_a_proposal_about_a_forgotten_memory(shared, agent):
    gone, kept = shared.memory.store(KEY), shared.memory.store("The cat sleeps in the porch")
    proposals = [agent.propose_forgetting(id=one)["id"] for one in (gone, kept)]
    shared.memory.backup()
    shared.memory.forget_memory(id=gone)
    shared.memory.restore(name="latest")
    assert waiting(shared) == proposals[1:]


def test_a_writers_proposals_are_capped_and_displace_none_of_another_sort(shared, agent):
    agent.propose_machine_notes(text="Use podman here.")
    for number in range(50):
        agent.propose_forgetting(topic=f"locker {number}")
    with pytest.raises(RemoteError, match="yantrik review"):
        agent.propose_forgetting(topic="locker 50")
    assert texts(shared.json("review")["proposals"]) == ["Use podman here.\n"]
    agent.propose_machine_notes(text="Use docker here.")
    shared.mind("other", *ALL_GRANTS).propose_forgetting(topic="locker 50")
    assert len(waiting(shared)) == 51


def test_a_proposal_names_one_thing_and_neither_everything_nor_a_secret(memory):
    for args, why in (
        ({}, "either"),
        ({"id": memory.store(KEY), "topic": "key"}, "either"),
        ({"topic": "everything"}, "Name a topic"),
        ({"topic": "my password is hunter2zz9!"}, "holds a secret"),
    ):
        with pytest.raises(RemoteError, match=why):
            memory.propose_forgetting(**args)


def test_going_through_some_proposals_shows_only_those(shared, agent):
    for text in ("Audit is on 12 March", "Audit is on 13 March"):
        shared.memory.store(text)
    conflict = shared.memory.conflicts()["conflicts"][0]["id"]
    proposals = {
        "Audit": agent.propose_resolution(id=conflict, resolution="keep_a")["id"],
        "flowerpot": agent.propose_forgetting(id=shared.memory.store(KEY))["id"],
        "podman": agent.propose_machine_notes(text="Use podman here.")["id"],
    }
    for word, proposal in proposals.items():
        code = f"from yantrik.cli.review import go_through; go_through([{proposal!r}], ask=False)"
        shown = subprocess.check_output([sys.executable, "-c", code], env=shared.env, text=True)
        assert [other for other in proposals if other in shown] == [word]
