"""What forgetting does to memories that were consolidated."""

import pytest

from tests.memory.test_consolidation import (
    AGE,
    DOG,
    MERGED,
    NEW_JOB,
    OLD_JOB,
    current,
    everything,
    jobs,
    merge,
)
from tests.support.machine import ALL_GRANTS, texts

WALKS = "My dog is walked at seven"


@pytest.fixture
def memory(reused):
    return reused.memory


def test_a_merge_goes_with_either_side_from_every_copy_and_the_other_side_returns(reused):
    memory, outside = reused.memory, reused.home.parent / "outside.duckdb"
    step, exported = merge(memory), everything(memory)
    reused.run("backup", outside)
    memory.propose_forgetting(id=step["a"])
    assert texts(memory.forgetting_proposals()["proposals"][0]["also"]) == [MERGED]
    assert memory.forget_memory(id=step["a"])["ids"] == [step["a"], *step["kept"]]
    assert current(memory) == [AGE]
    assert len(reused.files_holding("Biscuit")) > 1
    assert reused.json("purge")["outcome"] == "clean"
    assert reused.files_holding("Biscuit") == []
    memory.import_records(records=exported)
    assert current(memory) == [AGE]
    memory.restore(name="latest")
    assert current(memory) == [AGE]
    reused.run("restore", outside, "--yes")
    assert current(memory) == [AGE]


def test_a_merge_that_only_a_backup_still_holds_goes_with_its_side(reused):
    memory = reused.memory
    step = merge(memory)
    memory.backup()
    memory.undo_consolidation(id=step["id"])
    memory.forget_memory(id=step["a"])
    assert len(reused.files_holding(MERGED)) > 1
    assert reused.json("purge")["outcome"] == "clean"
    assert reused.files_holding(MERGED) == []
    memory.restore(name="latest")
    assert current(memory) == [AGE]


def test_a_mind_forgets_its_side_out_of_merges_of_merges_and_rules_out_no_other_side(reused):
    memory, agent = reused.memory, reused.mind("agent", *ALL_GRANTS)
    own, other = agent.store(DOG), reused.mind("other", *ALL_GRANTS)
    first = memory.consolidate_pair(a=own, b=other.store(AGE), verdict="merge", text=MERGED)
    (second,) = memory.consolidate_pair(
        a=first["kept"][0], b=other.store(WALKS), verdict="merge", text=f"{MERGED}. {WALKS}"
    )["kept"]
    memory.correct(id=second, metadata={"vet": "my diabetes medication costs"})
    assert agent.visible(ids=[own, second])["ids"] == [own]
    assert agent.forget_memory(id=own)["ids"] == [own, *first["kept"]]
    assert current(memory) == [AGE, WALKS]
    assert agent.remember(text=WALKS)["outcome"] == "duplicate"
    assert agent.remember(text=MERGED)["outcome"] == "rejected"


def test_a_confirmed_merge_stays_with_a_warning_unless_it_repeats_the_forgotten_words(memory):
    reworded = merge(memory, namespace="one")
    repeating = merge(memory, f"{DOG}. It is a beagle of four years", namespace="two")
    for step in (reworded, repeating):
        memory.confirm(id=step["kept"][0])
    (warning,) = memory.forget_memory(id=reworded["a"], keep=[repeating["a"]])["warnings"]
    assert reworded["kept"][0][:8] in warning
    assert memory.forget_memory(id=repeating["a"])["warnings"] == []
    assert current(memory) == [MERGED, AGE]
    last = memory.forget_memory(id=reworded["b"], keep=[repeating["b"]])
    assert last["ids"] == [reworded["b"]]


def test_what_replaced_a_merge_outlasts_both_of_its_sides(memory):
    step, newer = merge(memory), "I no longer have a dog"
    memory.consolidate_pair(a=step["kept"][0], b=memory.store(newer), verdict="update")
    assert memory.forget_memory(id=step["a"])["forgotten"] == 2
    assert current(memory) == [newer]
    assert memory.forget_memory(id=step["b"])["ids"] == [step["b"]]


def test_a_merge_outlasts_a_memory_that_merely_lost_to_it(memory):
    old, (merged,) = memory.store(OLD_JOB, at="2020-01-01"), merge(memory)["kept"]
    memory.consolidate_pair(a=old, b=merged, verdict="update")
    assert memory.forget_memory(id=old)["ids"] == [old]


def test_a_topic_that_only_one_side_names_takes_the_merge_and_shows_it(memory):
    merge(memory, "My dog Biscuit is a hound, aged four")
    preview = memory.forget_topic(topic="beagle", closeness=1)
    assert [match["why"] for match in preview["matches"]] == ["words", "merge"]
    memory.forget_topic(topic="beagle", closeness=1, confirm=True)
    assert current(memory) == [DOG]


def test_classing_a_side_as_private_hides_its_merge(reused):
    step, agent = merge(reused.memory), reused.mind("agent", "recall_ordinary")
    assert agent.found("dog") == [MERGED]
    reused.memory.set_sensitivity(id=step["a"], sensitivity="health")
    assert agent.found("dog") == []


def test_forgetting_a_loser_spares_the_winner_and_forgetting_a_merge_takes_its_sides(memory):
    update = memory.consolidate_pair(**jobs(memory), verdict="update")
    assert memory.forget_memory(id=update["a"])["ids"] == [update["a"]]
    assert memory.consolidations()["steps"] == []
    assert memory.forget_memory(id=merge(memory)["kept"][0])["forgotten"] == 3
    assert current(memory) == [NEW_JOB]
