"""A class that was raised stays so, whatever store or export comes back."""

import signal

from tests.support.machine import texts

PORCH, SHED = (
    "The garden chairs are stacked in the porch",
    "The garden chairs are stacked in the shed",
)
KETTLE = "The kettle is in the pantry"


def seen_by(mind):
    return set(texts(mind.list_memories()["memories"]))


def test_a_raised_class_survives_restores_and_damage(shared):
    memory, plain = shared.memory, shared.mind("plain", "recall_ordinary")
    memory.store(KETTLE)
    empty = memory.backup()["name"]
    porch = memory.store(PORCH)
    first = memory.backup()["name"]
    memory.correct(id=porch, text=SHED)
    corrected = memory.backup()["name"]
    assert seen_by(plain) == {KETTLE, SHED}

    memory.restore(name=first)
    shared.run("classify", porch, "private+health")
    memory.restore(name=empty)
    for name in (first, corrected):
        memory.restore(name=name)
        assert seen_by(plain) == {KETTLE}
        assert memory.get_memory(id=porch)["sensitivity"] == "health+private"

    shared.stop(signal.SIGKILL)
    (shared.state / "memory.duckdb").write_bytes(b"damaged")
    shared.start(minds=True).run("restore", "latest")
    assert seen_by(memory) == {KETTLE, SHED}
    assert seen_by(plain) == {KETTLE}


def test_an_import_raises_what_is_known_and_lowers_nothing(shared):
    memory, plain = shared.memory, shared.mind("plain", "recall_ordinary")
    empty = memory.backup()["name"]
    porch, _ = memory.store(PORCH), memory.store(KETTLE)
    memory.relate_entities(subject="Tamsin", predicate="visits", object="porch")
    memory.add_fix(error="error: no wren in the nest", fix="touch wren", outcome="worked")
    before = shared.json("export")["records"][1:]
    memory.correct(id=porch, text=SHED)

    def shown():
        return seen_by(plain), plain.list_triples()["total"], len(plain.list_fixes()["worked"])

    assert shown() == ({KETTLE, SHED}, 1, 1)
    raised = [r | {"sensitivity": "health"} for r in before if r.get("text") != KETTLE]
    outcomes = memory.import_records(records=raised)["outcomes"]
    assert {outcome["outcome"] for outcome in outcomes} == {"duplicate"}
    assert shown() == ({KETTLE}, 0, 0)

    memory.restore(name=empty)
    memory.load(before)
    assert shown() == ({KETTLE}, 0, 0)
    memory.import_records(records=[{"text": KETTLE, "sensitivity": "private"}])
    assert seen_by(plain) == set()
