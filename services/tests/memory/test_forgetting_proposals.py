import subprocess
import sys

import pytest

from tests.support.machine import ALL_GRANTS, texts
from tests.support.terminal import in_terminal
from yantrik.surface.client import RemoteError

KEY, TOPIC = "The spare key is under the blue flowerpot", "orthodontist Quillfeather"


@pytest.fixture
def memory(reused):
    return reused.memory


@pytest.fixture
def agent(reused):
    return reused.mind("agent", *ALL_GRANTS)


def waiting(machine):
    return [proposal["id"] for proposal in machine.memory.forgetting_proposals()["proposals"]]


def test_a_proposal_changes_nothing_until_it_is_accepted_and_a_correction_outdates_it(
    reused, agent
):
    key = reused.memory.store(KEY)
    proposal = agent.propose_forgetting(id=key[:6])["id"]
    assert agent.propose_forgetting(id=key)["id"] == proposal
    reused.memory.correct(id=key, text="The spare key is with Ilse")
    reused.restart()
    shown = reused.run("review").stdout
    assert all(part in shown for part in ("agent would forget this memory", KEY, "with Ilse"))
    assert reused.memory.found("spare key")
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        agent.forgetting_proposals()
    assert "outdated" in reused.run("review", proposal[:8], "--accept", code=2).stderr
    assert reused.memory.found("spare key") == ["The spare key is with Ilse"]
    again = agent.propose_forgetting(id=key)["id"]
    assert waiting(reused) == [again] != [proposal]
    reused.run("review", again[:8], "--accept")
    assert reused.memory.found("spare key") == waiting(reused) == []


def test_declining_keeps_the_memory(reused, agent):
    reused.run("review", agent.propose_forgetting(id=reused.memory.store(KEY))["id"], "--decline")
    assert (reused.memory.found("spare key"), waiting(reused)) == ([KEY], [])


def test_a_proposed_topic_is_previewed_and_leaves_no_byte_once_it_is_forgotten(reused, agent):
    reused.memory.store("Quillfeather is the orthodontist on Mill Lane")
    proposal = agent.propose_forgetting(topic=TOPIC)["id"]
    assert agent.propose_forgetting(topic="Quillfeather orthodontists")["id"] == proposal
    reused.mind("other", *ALL_GRANTS).propose_forgetting(topic=TOPIC)
    reused.memory.backup()
    assert len(reused.files_holding(TOPIC)) == 2
    shown = in_terminal(reused, "review", typed="a\ns\n")
    assert "Held as private" not in shown  # it may have been held, but it is gone by then
    assert "Mill Lane" in shown
    assert shown.count("would forget the topic") == 1  # the other's went with the topic
    assert reused.json("purge")["outcome"] == "clean"
    assert reused.files_holding("Quillfeather") == []
    reused.memory.restore(name="latest")
    assert waiting(reused) == []
    with pytest.raises(RemoteError, match="ruled out"):
        agent.propose_forgetting(topic=TOPIC)


def test_a_restore_does_not_bring_back_a_proposal_about_a_forgotten_memory(reused, agent):
    gone, kept = reused.memory.store(KEY), reused.memory.store("The cat sleeps in the porch")
    proposals = [agent.propose_forgetting(id=one)["id"] for one in (gone, kept)]
    reused.memory.backup()
    reused.memory.forget_memory(id=gone)
    reused.memory.restore(name="latest")
    assert waiting(reused) == proposals[1:]


def test_a_writers_proposals_are_capped_and_displace_none_of_another_sort(reused, agent):
    agent.propose_machine_notes(text="Use podman here.")
    for number in range(50):
        agent.propose_forgetting(topic=f"locker {number}")
    with pytest.raises(RemoteError, match="yantrik review"):
        agent.propose_forgetting(topic="locker 50")
    assert texts(reused.json("review")["proposals"]) == ["Use podman here.\n"]
    agent.propose_machine_notes(text="Use docker here.")
    reused.mind("other", *ALL_GRANTS).propose_forgetting(topic="locker 50")
    assert len(reused.json("review")["forgetting"]) == 51


def test_a_proposal_names_one_thing_and_neither_everything_nor_a_secret(memory):
    for args, why in (
        ({}, "either"),
        ({"id": memory.store(KEY), "topic": "key"}, "either"),
        ({"topic": "everything"}, "Name a topic"),
        ({"topic": "my password is hunter2zz9!"}, "holds a secret"),
    ):
        with pytest.raises(RemoteError, match=why):
            memory.propose_forgetting(**args)


def test_proposals_travel_with_an_export_but_not_past_a_forgetting(reused, new_machine, tmp_path):
    memory, other, file = reused.memory, new_machine().start(), tmp_path / "all.jsonl"
    key = memory.store(KEY)
    memory.propose_forgetting(id=key)
    memory.propose_forgetting(topic=TOPIC)
    reused.run("export", file)
    for _ in range(2):
        other.run("import", file)
    assert len(waiting(other)) == 2
    assert other.memory.forgetting_proposals() == memory.forgetting_proposals()
    memory.forget_memory(id=key)
    memory.forget_topic(topic=TOPIC, confirm=True)
    reused.run("import", file)
    assert waiting(reused) == []


def test_going_through_some_proposals_shows_only_those(reused, agent):
    for text in ("Audit is on 12 March", "Audit is on 13 March"):
        reused.memory.store(text)
    conflict = reused.memory.conflicts()["conflicts"][0]["id"]
    proposals = {
        "Audit": agent.propose_resolution(id=conflict, resolution="keep_a")["id"],
        "flowerpot": agent.propose_forgetting(id=reused.memory.store(KEY))["id"],
        "podman": agent.propose_machine_notes(text="Use podman here.")["id"],
    }
    for word, proposal in proposals.items():
        code = f"from yantrik.cli.review import go_through; go_through([{proposal!r}], ask=False)"
        shown = subprocess.check_output([sys.executable, "-c", code], env=reused.env, text=True)
        assert [other for other in proposals if other in shown] == [word]
