import signal
from concurrent.futures import ThreadPoolExecutor

from tests.support.machine import texts

CAT, DOG, HEN = (f"The {pet} sleeps in the porch" for pet in ("cat", "dog", "hen"))


def listed(machine):
    return set(texts(machine.memory.list_memories(limit=1000)["memories"]))


def test_a_restore_goes_back_while_the_service_runs_and_can_be_undone(machine):
    machine.memory.store(CAT)
    name = machine.json("backup")["name"]
    dog = machine.memory.store(DOG)
    previous = machine.json("restore", name)["previous"]
    assert machine.memory.found("dog") == [CAT]
    machine.memory.store(HEN)
    machine.restart(signal.SIGKILL)
    assert listed(machine) == {CAT, HEN}
    assert machine.memory.audit(id=dog)["entries"][0]["outcome"] == "stored"
    machine.run("restore", previous)
    assert listed(machine) == {CAT, DOG}


def test_a_restore_does_not_bring_back_what_was_forgotten(machine):
    memory = machine.memory
    cat = memory.store(CAT)
    memory.store(DOG)
    memory.relate_entities(subject="cat", predicate="naps in", object="porch", memory_id=cat)
    memory.relate_entities(subject="dog", predicate="chases", object="hen")
    memory.backup()
    memory.forget_memory(id=cat)
    memory.forget_triples(subject="dog")
    assert machine.json("restore", "latest")["left_out"] == 1
    assert listed(machine) == {DOG}
    assert memory.list_triples()["triples"] == []


def test_a_backup_file_restores_on_another_machine(machine, new_machine):
    machine.memory.store(CAT)
    machine.run("backup", "saved.duckdb")
    other = new_machine().start()
    other.run("restore", machine.home / "saved.duckdb")
    assert other.memory.found("where does the kitten nap?") == [CAT]


def test_a_file_that_is_no_backup_changes_nothing(machine):
    machine.memory.store(CAT)
    machine.run("backup", "saved.duckdb")
    whole = (machine.home / "saved.duckdb").read_bytes()
    for content in (b"", b"just some notes", whole[: len(whole) // 2]):
        (machine.home / "bad").write_bytes(content)
        assert "othing was changed" in machine.run("restore", "bad", code=2).stderr
    machine.run("restore", "../memory.duckdb", code=4)
    assert listed(machine) == {CAT}


def test_the_last_seven_daily_backups_are_kept_and_manual_ones_apart(machine):
    manual = machine.memory.backup()["name"]
    daily = [machine.memory.backup(scheduled=True)["name"] for _ in range(9)]
    kept = [backup["name"] for backup in machine.json("backup", "--list")["backups"]]
    assert kept == [*daily[:1:-1], manual]


def test_writes_during_backups_are_all_kept(machine):
    facts = [f"Parcel {n} reached the depot" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(machine.memory.store, fact) for fact in facts]
        while not all(write.done() for write in writes):
            machine.memory.backup()
    assert listed(machine) == set(facts)


def test_a_restore_tells_a_forgotten_memory_from_the_same_words_elsewhere(memory):
    at_work = memory.store(CAT, namespace="work")
    at_home = memory.store(CAT, namespace="home")
    both = memory.backup()["name"]
    memory.forget_memory(id=at_work, keep=[at_home])
    memory.store(CAT, namespace="shed")
    memory.restore(name=both)
    memory.restore(name="latest")
    assert memory.memory_stats()["namespaces"] == {"home": 1}


def test_a_tombstone_key_lost_with_its_spare_stops_the_service_rather_than_unforgetting(machine):
    machine.memory.forget_memory(id=machine.memory.store(CAT))
    machine.stop()
    for key in ("tombstones.key", "spare/tombstones.key"):
        (machine.state / key).unlink()
    assert "tombstones.key is missing" in machine.run(program="yantrik-memory", code=1).stderr


def test_a_later_revision_from_a_backup_stays_out_once_the_memory_is_forgotten(memory):
    first = memory.store("The spare key is under the blue flowerpot")
    memory.store(kept := "The boiler is serviced in May")
    before = memory.backup()["name"]
    memory.correct(id=first, text="The spare key is with the neighbour")
    after = memory.backup()["name"]
    memory.restore(name=before)
    memory.forget_memory(id=first)
    memory.restore(name=after)
    assert [one["text"] for one in memory.list_memories()["memories"]] == [kept]
