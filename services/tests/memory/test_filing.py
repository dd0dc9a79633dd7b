import secrets

import pytest

from tests.support.machine import ALL_GRANTS
from yantrik.surface.client import RemoteError

ILL = "I was diagnosed with type 2 diabetes and take metformin"
PAID = "My salary is 84,000 euros a year"


def class_of(memory, memory_id):
    return memory.get_memory(id=memory_id)["sensitivity"]


def test_a_writer_can_raise_a_class_and_never_lower_it(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS)
    ill = agent.store(ILL, sensitivity="ordinary")
    assert class_of(memory, ill) == "health"
    assert class_of(memory, agent.store(PAID, sensitivity="Health")) == "health+finance"
    assert class_of(memory, agent.store("Thursday at four suits me", domain="Health")) == "health"
    assert (
        class_of(memory, agent.store("The form is in the drawer", metadata={"on": ILL})) == "health"
    )
    assert class_of(memory, agent.correct(id=ill, text="I walk to work now")["id"]) == "health"
    agent.relate_entities(subject="I", predicate="was diagnosed with", object="diabetes")
    assert agent.list_memories()["total"] == agent.list_triples()["total"] == 0

    plain = agent.store("The cat sleeps in the porch")
    assert agent.found("cat") == ["The cat sleeps in the porch"]
    agent.remember(text="The cat sleeps in the porch", sensitivity="finance")
    assert class_of(memory, plain) == "finance"


def test_only_the_person_lowers_a_class_and_that_lasts(shared, new_machine):
    ill, agent = shared.memory.store(ILL), shared.mind("agent", *ALL_GRANTS, "recall_health")
    with pytest.raises(RemoteError, match="is for the person"):
        agent.set_sensitivity(id=ill, sensitivity="ordinary")
    assert "health" in shared.run("recall", "metformin").stdout.splitlines()[1]
    shared.run("classify", ill[:8], "ordinary")
    shared.restart()
    assert shared.mind("plain", "recall_ordinary").found("metformin") == [ILL]
    shared.run("export", "all.jsonl")
    other = new_machine().start()
    other.run("import", shared.home / "all.jsonl")
    assert class_of(other.memory, ill) == "ordinary"


def test_an_idempotency_key_belongs_to_one_text_of_one_writer_also_after_a_restart(shared):
    agent = shared.mind("agent", "remember")
    first = agent.store("The kiln cools overnight", idempotency_key="k1")
    shared.restart()
    assert agent.remember(text="The kiln cools overnight", idempotency_key="k1")["id"] == first
    clash = agent.remember(text="The glaze dries in a day", idempotency_key="k1")
    assert (clash["outcome"], clash["idempotency_conflict"], clash["id"]) == (
        "rejected",
        True,
        first,
    )
    shared.mind("other", "remember").store("The glaze dries in a day", idempotency_key="k1")


def test_metadata_is_redacted_limited_and_merged_by_a_correction(machine):
    memory, secret = machine.memory, secrets.token_urlsafe(18)
    fields = {"tool": "make", "tries": 3, "env": {"password": secret}}
    stored = memory.store("The kiln cools overnight", metadata=fields)
    assert memory.correct(id=stored, metadata={"tries": 4}, importance=0.9)["id"] == stored
    machine.restart()
    shown = memory.recall(query="kiln")["hits"][0]
    assert (shown["metadata"]["tool"], shown["metadata"]["tries"], shown["importance"]) == (
        "make",
        4,
        0.9,
    )
    assert machine.files_holding('"tool":"make"')
    assert machine.files_holding(secret) == []
    deep = {"a": [[[[[[[[1]]]]]]]]}
    for bad, cause in (({"a": "x" * 5000}, "4 KiB"), (deep, "nested")):
        with pytest.raises(RemoteError, match=cause):
            memory.remember(text="The glaze dries in a day", metadata=bad)


def test_a_provisional_memory_is_flagged_and_less_trusted_until_confirmed(memory):
    stored = memory.store("The kiln cools overnight", provisional=True)
    shown = memory.get_memory(id=stored)
    assert (shown["flags"], shown["trust"]) == (["provisional"], 0.6)
    memory.confirm(id=stored)
    assert memory.get_memory(id=stored)["flags"] == ["signed"]


def test_recall_filters_by_label_and_can_include_old_revisions(memory):
    old = memory.store("The kiln cools overnight", source="document", subtype="rule")
    memory.store("The kiln was bought in a sale", domain="pottery")
    assert memory.found("kiln", domain="pottery") == ["The kiln was bought in a sale"]
    memory.correct(id=old, text="The kiln cools for two days")
    assert memory.found("kiln", subtype="rule") == ["The kiln cools for two days"]
    assert len(memory.found("kiln", source="document", revisions=True)) == 2
