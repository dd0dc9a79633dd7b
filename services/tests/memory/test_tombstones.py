"""The log of tombstones, without a service around it."""

from yantrik.memory.tombstones import Tombstones


def log_in(folder):
    folder.mkdir(exist_ok=True)
    return Tombstones(folder)


def files_of(folder):
    return [(folder / f"tombstones.{suffix}").read_bytes() for suffix in ("key", "log")]


def bury(tombstones, topic):
    tombstones.bury(stone := tombstones.carve("person", "topic", [], topic))
    return stone


def stopped(tombstones):
    return [w for w in ("heron", "tern", "crow", "wren") if tombstones.covering(f"A {w}", "agent")]


def test_adopted_tombstones_keep_working_travel_on_and_stay_lifted(tmp_path):
    one, two, three = (log_in(tmp_path / name) for name in "123")
    heron, _, _ = bury(one, "heron"), bury(one, "wren"), bury(two, "tern")
    one.lift(bury(one, "crow"))
    key, log = files_of(tmp_path / "1")
    two.adopt(key, log + b'\0\0\n{"bury": {"id"')
    merged = files_of(tmp_path / "2")
    two.adopt(key, log)
    assert files_of(tmp_path / "2") == merged
    three.adopt(*merged)
    assert stopped(log_in(tmp_path / "3")) == ["heron", "tern", "wren"]

    three.lift(heron)
    three.adopt(key, log)
    one.adopt(*files_of(tmp_path / "3"))
    assert stopped(one) == stopped(three) == ["tern", "wren"]
