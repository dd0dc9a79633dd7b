"""The person's decisions can be taken back exactly, and never bring back what was forgotten."""

import secrets
import signal

import pytest

from tests.memory.test_held import INTERVIEW, doubtful  # noqa: F401
from tests.support.machine import ALL_GRANTS, eventually, texts
from yantrik.errors import Exit
from yantrik.surface.client import RemoteError

OLD, NEW = "The audit is on 12 March", "The audit is on 13 March"
TROWEL = "The trowel hangs in the zq7731 greenhouse"


@pytest.fixture
def memory(reused):
    (reused.config / "MACHINE.md").unlink(missing_ok=True)
    return reused.memory


@pytest.fixture
def agent(reused):
    return reused.mind("agent", *ALL_GRANTS)


def everything(memory):
    """All that a decision may change, as the person can read it."""
    conflicts = memory.conflicts(status="all")["conflicts"]
    current = memory.list_memories()["memories"]
    return {
        "conflicts": conflicts,
        "histories": [memory.history(id=one["id"]) for one in current],
        "triples": memory.list_triples()["triples"],
        "held": memory.held_memories()["memories"],
        "proposals": [memory.notes_proposals(), memory.forgetting_proposals()],
        "decisions": memory.decisions()["decisions"],
    }


def disputed(memory):
    older, newer = memory.store(OLD, at="2024-01-01"), memory.store(NEW)
    memory.relate_entities(subject="audit", predicate="on", object="12 March", memory_id=older)
    return older, newer, eventually(lambda: memory.conflicts()["conflicts"])[0]["id"]


def refusal(memory, decision):
    before = everything(memory)
    with pytest.raises(RemoteError) as raised:
        memory.undo(ids=[decision])
    assert everything(memory) == before
    return str(raised.value)


def test_each_decision_is_undone_exactly(memory, agent):
    older, newer, conflict = disputed(memory)
    wish = agent.propose_resolution(id=conflict, resolution="keep_b")["id"]
    other = memory.store(TROWEL)
    doomed = agent.propose_forgetting(id=other)["id"]
    notes = agent.propose_machine_notes(text="Use uv")["id"]
    before = everything(memory)
    for action, args in [
        *(("resolve_conflict", {"id": conflict, "resolution": f"keep_{k}"}) for k in "ab"),
        ("resolve_conflict", {"id": conflict, "resolution": "keep_both"}),
        ("resolve_conflict", {"id": conflict, "resolution": "rewrite", "text": "No audit"}),
        ("resolve_conflict", {"id": conflict, "resolution": "rewrite", "text": NEW}),
        ("correct", {"id": older, "text": "The audit of my diabetes is on 14 March"}),
        ("correct", {"id": older, "text": "The audit is on 12 Mar", "typo": True}),
        ("correct", {"id": older, "text": "The audit is in May", "at": "2020-01-01"}),
        ("correct", {"id": older, "text": TROWEL}),
        ("correct", {"id": newer, "importance": 0.9}),
        ("set_sensitivity", {"id": older, "sensitivity": "finance"}),
        ("pair_memories", {"a": other, "b": older}),
        *(("close_proposal", {"id": one, "accepted": False}) for one in (wish, doomed, notes)),
    ]:
        decision = getattr(memory, action)(**args)["decision"]
        assert everything(memory) | {"decisions": []} != before, args
        assert memory.decisions()["decisions"][0]["id"] == decision
        assert memory.undo(ids=[decision]) == {"undone": [decision], "refused": []}
        assert everything(memory) == before, args


def test_undo_outlives_a_kill_and_purges_the_withdrawn_text(reused, memory):
    first = memory.store(OLD)
    second = memory.correct(id=first, text=NEW)
    before = everything(memory)
    backdated = memory.correct(id=first, text="The audit is in zq5512", at=second_at(memory, first))
    reused.run("backup")
    reused.restart(signal.SIGKILL)
    assert "Corrected" in reused.run("review", "--decided").stdout
    assert reused.files_holding("zq5512")
    assert backdated["decision"][:8] in reused.run("review", "--undo", "last").stdout
    assert everything(memory) == before
    reused.run("purge")
    assert reused.files_holding("zq5512") == []
    reused.run("review", "--undo", second["decision"][:8])
    assert texts(memory.list_memories()["memories"]) == [OLD]
    assert memory.remember(text=NEW)["outcome"] == "stored"
    assert "nothing to undo" in reused.run("review", "--undo", "last", code=Exit.NOT_FOUND).stderr


def second_at(memory, memory_id):
    return memory.get_memory(id=memory_id)["at"]


def test_an_undone_class_is_held_again_and_teaches_nothing(reused, memory, doubtful):  # noqa: F811
    def class_in(namespace):
        stored = memory.store(doubtful[0], force=True, namespace=namespace)
        return stored, memory.get_memory(id=stored)["sensitivity"]

    teacher = class_in("one")[0]
    decision = memory.classify_held(ids=[teacher], sensitivity="ordinary")["decision"]
    assert class_in("two")[1] == "ordinary"
    memory.undo(ids=[decision])
    plain = memory.store(INTERVIEW)
    memory.undo(ids=[memory.set_sensitivity(id=plain, sensitivity="private")["decision"]])
    (reused.state / "rules").unlink()  # the next start reads the choices from the audit log too
    reused.restart()
    assert teacher in [one["id"] for one in memory.held_memories()["memories"]]
    assert class_in("three")[1] == "private"
    again = memory.store(INTERVIEW.replace("Friday", "Monday"))
    assert {memory.get_memory(id=one)["sensitivity"] for one in (plain, again)} == {"ordinary"}


def test_later_changes_stand_in_the_way_until_they_are_undone(memory):
    _, newer, conflict = disputed(memory)
    before = everything(memory)
    settled = memory.resolve_conflict(id=conflict, resolution="keep_b")["decision"]
    corrected = memory.correct(id=newer, text="The audit is off")
    classed = memory.set_sensitivity(id=corrected["id"], sensitivity="finance")["decision"]
    assert corrected["decision"][:8] in refusal(memory, settled)
    assert classed[:8] in refusal(memory, corrected["decision"])
    result = memory.undo(ids=[settled, classed, corrected["decision"], "0123456789abcdef"])
    assert (len(result["undone"]), len(result["refused"]), everything(memory)) == (3, 1, before)

    corrected = memory.correct(id=newer, text="The audit is off")
    memory.confirm(id=corrected["id"])
    assert "has since been confirmed" in refusal(memory, corrected["decision"])


def test_forgetting_takes_the_decision_and_the_texts_kept_for_it(reused, memory, agent):
    older, _, conflict = disputed(memory)
    agent.propose_resolution(id=conflict, resolution="rewrite", text="The audit is in zq9034")
    settled = memory.resolve_conflict(id=conflict, resolution="keep_b")["decision"]
    (reused.config / "MACHINE.md").write_text(f"# Notes\n- {TROWEL}\n- Ask first\n")
    key = memory.store(TROWEL)
    reused.run("review", agent.propose_machine_notes(text="Use uv")["id"], "--accept")
    topic = agent.propose_forgetting(topic="zq1188")["id"]
    memory.close_proposal(id=topic, accepted=False)
    reused.run("backup")
    markers = ("zq9034", "zq7731", "zq1188")
    assert memory.decisions()["total"] == 3
    assert all(map(reused.files_holding, markers))

    memory.forget_memory(id=older)
    memory.forget_memory(id=key)
    memory.forget_topic(topic="zq1188", confirm=True)
    assert memory.decisions()["total"] == 0
    assert "No decision has that id" in refusal(memory, settled)
    reused.run("purge")
    assert list(map(reused.files_holding, markers)) == [[], [], []]


def test_a_replaced_machine_md_is_put_back_unless_it_may_not_be_kept(reused, memory, agent):
    def accept(text):
        proposal = agent.propose_machine_notes(text=text)["id"]
        return reused.json("review", proposal, "--accept")["decision"]

    file = reused.config / "MACHINE.md"
    created = accept("Ask first")
    replaced = accept("Use uv")
    assert "--undo" in refusal(memory, replaced)
    assert "has changed since" in reused.run("review", "--undo", created, code=2).stderr
    reused.run("review", "--undo", replaced)
    assert file.read_text() == "Ask first\n"
    assert [p["outdated"] for p in memory.notes_proposals()["proposals"]] == [False]
    reused.run("review", "--undo", created)
    assert not file.exists()

    memory.forget_memory(id=memory.store(TROWEL))
    for unkeepable in (f"- {TROWEL}\n", f"token: ghp_{secrets.token_hex(18)}\n"):
        file.write_text(f"# Notes\n{unkeepable}")
        assert (accept("Be brief"), file.read_text()) == (None, "Be brief\n")


def test_a_typo_keeps_the_date_and_the_triples(reused, memory):
    first = memory.store("Maya works at Calloway as a nures", at="2023-05-01T09:30")
    memory.relate_entities(subject="Maya", predicate="at", object="Calloway", memory_id=first)
    mended = reused.json("correct", first, "--typo", "Maya works at Calloway as a nurse")["id"]
    old, new = (memory.get_memory(id=one) for one in (first, mended))
    assert (new["at"], [t["object"] for t in new["triples"]]) == (old["at"], ["Calloway"])
    assert len(memory.list_triples()["triples"]) == 1
    assert texts(memory.list_memories(as_of="2023-06-01")["memories"]) == [new["text"]]
    reused.run("correct", mended, "--typo", "--at", "today", "Maya", code=2)


def test_two_memories_are_paired_even_after_both_were_kept(reused, memory):
    older, newer = memory.store("I am vegetarian"), memory.store(TROWEL)
    conflict = reused.json("review", "--pair", newer[:8], older[:8])["id"]
    assert memory.pair_memories(a=older, b=newer) == {"id": conflict, "decision": None}
    memory.resolve_conflict(id=conflict, resolution="keep_both")
    memory.pair_memories(a=older, b=newer)
    assert [(c["a"], c["b"]) for c in memory.conflicts()["conflicts"]] == [(older, newer)]
    for other, why in ((older, "same memory"), (memory.store(OLD, namespace="job"), "namespaces")):
        with pytest.raises(RemoteError, match=why):
            memory.pair_memories(a=older, b=other)


def test_a_declined_deletion_is_not_proposed_again(memory, agent):
    for subject in ({"id": memory.store(TROWEL)}, {"topic": "trowel"}):
        proposal = agent.propose_forgetting(**subject)["id"]
        decision = memory.close_proposal(id=proposal, accepted=False)["decision"]
        with pytest.raises(RemoteError, match="declined this"):
            agent.propose_forgetting(**subject)
        memory.undo(ids=[decision])
        assert agent.propose_forgetting(**subject)["id"] == proposal


def test_decisions_are_the_persons_alone_and_hidden_in_incognito(memory, agent):
    assert agent.correct(id=agent.store(OLD), text=NEW)["decision"] is None
    decision = memory.set_sensitivity(id=memory.store(TROWEL), sensitivity="health")["decision"]
    for action, args in (("decisions", {}), ("undo", {"ids": [decision]}), ("conflict_queue", {})):
        with pytest.raises(RemoteError, match=r"^GRANT"):
            getattr(agent, action)(**args)
    memory.incognito(on=True)
    hidden, refused = memory.decisions()["decisions"], refusal_in_incognito(memory, decision)
    memory.incognito(on=False)
    assert (hidden, "Incognito" in refused, memory.decisions()["total"]) == ([], True, 1)


def refusal_in_incognito(memory, decision):
    with pytest.raises(RemoteError) as raised:
        memory.undo(ids=[decision])
    return str(raised.value)
