"""A store from before the present rules: nothing in it leaks, and nothing is destroyed."""

import secrets

import duckdb

from tests.support.in_process import Direct, opened
from tests.support.machine import eventually, texts
from yantrik.memory.upgrade import rules
from yantrik.memory.upgrade.rules import Upgrader
from yantrik.surface.actions import parse
from yantrik.surface.callers import Caller

CODE, SHARED_CODE = "The alarm code is 7719", "The gate code is 4402"
KETTLE, VOWELLED = "The kettle is in the pantry", "مُحَمَّد يعمل في المكتبة"
EXPANDED = "Follow @plan.md\n--- Content from referenced files ---\nShip it in May"


def age(machine):
    """Leave the state as older rules would have: all ordinary, with other terms, and no logs."""
    machine.halt("memory")
    with duckdb.connect(machine.state / "memory.duckdb") as db:
        db.execute("UPDATE memories SET sensitivity = 'ordinary'")
        db.execute("UPDATE triples SET sensitivity = 'ordinary'")
        db.execute("UPDATE memories SET terms = ''::BLOB WHERE text = ?", [VOWELLED])
    old = machine.home / "old.duckdb"
    old.write_bytes((machine.state / "memory.duckdb").read_bytes())
    for name in ("rules", "classes.log"):
        (machine.state / name).unlink()
    machine.launch("memory")
    return old


def test_codes_and_credentials_become_private_and_the_persons_choice_stands(shared):
    memory, plain = shared.memory, shared.mind("plain", "recall_ordinary")
    credential = f"The router password is {secrets.token_hex(6)}Q!"
    for text in (CODE, KETTLE, VOWELLED):
        memory.store(text)
    record = shared.json("export")["records"][1]
    memory.load([record | {"id": "a" * 16, "text": credential}])
    memory.load([record | {"id": "b" * 16, "text": EXPANDED, "source": "prompt"}])
    memory.relate_entities(subject="safe", predicate="has the code", object="90417")
    login = {"subject": "router", "predicate": "has_password", "object": "dragonfly"}
    memory.load([{"record": "triple", "id": "c" * 16} | login])
    memory.set_sensitivity(id=memory.store(SHARED_CODE), sensitivity="ordinary")

    def check():
        assert set(texts(plain.list_memories()["memories"])) == {KETTLE, VOWELLED, SHARED_CODE}
        private = memory.list_memories(sensitivity="private")["memories"]
        assert set(texts(private)) == {CODE, credential, EXPANDED}
        assert (plain.list_triples()["total"], memory.list_triples()["total"]) == (0, 2)
        assert memory.list_triples(**login)["total"] == 1
        assert texts(memory.forget_topic(topic="محمد", closeness=1)["matches"]) == [VOWELLED]

    old = age(shared)
    check()
    shared.run("restore", old)
    check()
    shared.run("purge")
    check()


def test_a_large_store_is_judged_in_the_background_and_leaks_nothing_meanwhile(
    tmp_path, monkeypatch
):
    illness, old, new = "Ana takes 20 mg of sertraline", "I live in Leeds", "I moved to York"
    with opened(tmp_path) as app:
        filler = [{"text": f"Crate {number} went to the depot"} for number in range(150)]
        ids = [Direct(app).remember(text=text)["id"] for text in (illness, CODE, KETTLE, old, new)]
        Direct(app).set_sensitivity(id=ids[1], sensitivity="ordinary")
        Direct(app).import_records(records=filler)
    with duckdb.connect(tmp_path / "state/memory/memory.duckdb") as db:
        db.execute("UPDATE memories SET sensitivity = 'ordinary'; DELETE FROM conflicts")
    (tmp_path / "state/memory/rules").write_text("the hash of older rules")

    def seen(app):
        action = app.actions["list_memories"]
        mind = Caller("plain", grants=frozenset({"recall_ordinary"}))
        return set(
            texts(app.run(action, mind, parse(action.arguments, {"limit": 500}))["memories"])
        )

    with monkeypatch.context() as patched:
        step, steps = Upgrader.step, iter([True])
        patched.setattr(rules, "_SECONDS_AT_START", 0)
        patched.setattr(Upgrader, "step", lambda self: next(steps, False) and step(self))
        with opened(tmp_path) as app:
            judged = eventually(lambda: seen(app))
            assert judged <= set(texts(filler[-64:]))
            assert Direct(app).list_memories()["total"] == 155
            assert "91 still hidden from agents" in app.health().summary
        with opened(tmp_path) as app:  # it goes on where it stopped
            assert seen(app) == judged
    with opened(tmp_path) as app:
        eventually(lambda: KETTLE in seen(app))
        assert seen(app) & {illness, CODE} == {CODE}
        assert Direct(app).get_memory(id=ids[0])["sensitivity"] == "health"
        eventually(lambda: Direct(app).get_memory(id=ids[3])["disputed_by"] == [ids[4]])
