"""Each written row and tombstone says which change of which machine it came from."""

import json
import os
import shutil

import duckdb
import pytest

from tests.support.in_process import Direct, opened

TEA, KILN, CAT = "Tea is served at four", "The kiln cools overnight", "The cat sleeps in the porch"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def stamps(memory, table="memories", key="text"):
    """Return each row's (origin, counter), read from a backup made now."""
    with duckdb.connect(memory.backup()["path"], read_only=True) as db:
        rows = db.execute(f"SELECT {key}, origin, counter FROM {table}").fetchall()
    return {name: (origin, counter) for name, origin, counter in rows}


def tombstone_stamps(home):
    lines = (home / "state/memory/tombstones.log").read_text().splitlines()
    made = [entry["bury"] for entry in map(json.loads, lines) if "bury" in entry]
    return [(tombstone["origin"], tombstone["counter"]) for tombstone in made]


def machine_of(stamp):
    return stamp[0].partition("-")[0]


def test_every_sort_of_write_is_stamped_and_the_counter_rises(home):
    with opened(home) as app:
        memory = Direct(app)
        tea = memory.remember(text=TEA)["id"]
        made = [stamps(memory)[TEA]]
        memory.relate_entities(subject="tea", predicate="is in", object="hall")
        made += stamps(memory, "triples", "id").values()
        memory.add_fix(error="error: no wren in the nest", fix="touch wren")
        made += stamps(memory, "fixes", "id").values()
        memory.set_sensitivity(id=tea, sensitivity="private")
        made.append(stamps(memory)[TEA])
        memory.correct(id=tea, text="Tea is served at five")
        [together] = {*stamps(memory).values(), *stamps(memory, "derivations", "parent").values()}
        made.append(together)
        memory.forget_memory(id=tea)
        made += tombstone_stamps(home)
        memory.erase()
    with opened(home) as app:
        Direct(app).remember(text=KILN)
        made.append(stamps(Direct(app))[KILN])
    origins, counters = zip(*made, strict=True)
    assert len(made) == 7
    assert set(origins) == {(home / "state/memory/memory.origin").read_text()}
    assert list(counters) == sorted(set(counters))


def test_a_tombstone_that_removes_no_row_has_a_stamp_of_its_own(home):
    with opened(home) as app:
        memory = Direct(app)
        for topic in ("zebras", "volcanoes"):
            memory.forget_topic(topic=topic, confirm=True)
        memory.remember(text=KILN)
        assert len({*tombstone_stamps(home), stamps(memory)[KILN]}) == 3


def test_a_use_is_saved_and_leaves_the_stamp_alone(home):
    with opened(home) as app:
        memory = Direct(app)
        memory.remember(text=TEA)
        before = stamps(memory)[TEA]
        assert stamps(memory, key="uses") == {0: before}
        memory.recall(query="When is tea served?")
    with opened(home) as app:
        assert stamps(Direct(app), key="uses") == {1: before}


def test_a_restore_keeps_the_old_stamps_and_never_gives_one_again(home):
    with opened(home) as app:
        memory = Direct(app)
        memory.remember(text=TEA)
        backup = memory.backup()["name"]
        memory.remember(text=KILN)
        before = stamps(memory)
        memory.restore(name=backup)
        memory.remember(text=CAT)
        after = stamps(memory)
    assert after[TEA] == before[TEA]
    assert after[CAT][0] != before[KILN][0]
    assert machine_of(after[CAT]) == machine_of(before[KILN])


def test_the_stamp_of_a_lost_change_is_never_given_again(home, tmp_path):
    with opened(home) as app:
        Direct(app).remember(text=KILN)
        lost = stamps(Direct(app))[KILN]
        crashed = shutil.copytree(home, tmp_path / "crashed")
    os.truncate(crashed / "state/memory/memory.duckdb.wal", 0)
    with opened(crashed) as app:
        Direct(app).remember(text=CAT)
        [(text, stamp)] = stamps(Direct(app)).items()
    assert (text, machine_of(stamp)) == (CAT, machine_of(lost))
    assert stamp[0] != lost[0]


def test_another_machine_has_another_origin(tmp_path):
    found = set()
    for name in ("one", "other"):
        with opened(tmp_path / name) as app:
            Direct(app).remember(text=TEA)
            found.add(machine_of(stamps(Direct(app))[TEA]))
    assert len(found) == 2
