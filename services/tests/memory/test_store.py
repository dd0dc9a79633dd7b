import os

from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Memory, SearchData, new_id
from yantrik.memory.storage.store import connections
from yantrik.memory.storage.store.database import Store


def test_a_store_of_very_long_memories_opens_and_copies_within_the_databases_memory_limit(tmp_path):
    times = dict.fromkeys(("at", "event_start", "event_end", "recorded_at"), 0.0)
    filing = {"kind": "user", "type": "semantic", "domain": "d", "namespace": "n", "writer": "w"}
    store = Store(tmp_path / "long.duckdb")
    for _ in range(100):
        memories = [
            Memory(id=new_id(), text=os.urandom(32_000).hex(), importance=0.5, **filing, **times)
            for _ in range(15)
        ]
        store.apply(
            Change(added=[(m, SearchData(0, b"", "m", os.urandom(100_000))) for m in memories])
        )
    store.copy_to(tmp_path / "copy.duckdb")
    store.close()
    copy = Store(tmp_path / "copy.duckdb")
    assert [seq for columns in copy.scan() for seq in columns["seq"]] == list(range(1, 1501))
    copy.close()
    for file in tmp_path.iterdir():
        file.unlink()


def test_the_memory_that_a_copy_needs_does_not_grow_with_the_store(tmp_path, monkeypatch):
    times = dict.fromkeys(("at", "event_start", "event_end", "recorded_at"), 0.0)
    filing = {"kind": "user", "type": "semantic", "domain": "d", "namespace": "n", "writer": "w"}
    store, rows = Store(tmp_path / "many.duckdb"), 160_000
    memory = Memory(id=new_id(), text="a note", importance=0.5, **filing, **times)
    store.apply(Change(added=[(memory, SearchData(0, b"", "m", b""))]))
    for start in range(2, rows, 5000):
        store._db.execute(
            "INSERT INTO memories SELECT memories.* REPLACE (range AS seq, "
            "repeat(md5(range::TEXT), 20) AS text, repeat(md5(range::TEXT), 12)::BLOB AS vectors) "
            f"FROM memories, range({start}, {start + 5000}) WHERE seq = 1"
        )
    store.close()
    store = Store(tmp_path / "many.duckdb")
    monkeypatch.setattr(connections, "WORKING_MEMORY", "280MB")
    connections.empty_cache(store._db)

    store.copy_to(tmp_path / "copy.duckdb")
    store.close()
    copy = Store(tmp_path / "copy.duckdb")
    assert copy.count() == rows + 1
    copy.close()
