import resource
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import duckdb
import pytest

from tests.support.machine import eventually, texts
from yantrik.surface.client import RemoteError, Unavailable

KEY = "The spare key is under the blue flowerpot"


def test_every_acknowledged_write_survives_a_kill_once(machine):
    acknowledged, enough = [], threading.Event()

    def write(writer):
        try:
            for n in range(10_000):
                acknowledged.append(machine.memory.store(f"Parcel {writer}x{n} reached the depot"))
                if len(acknowledged) > 60:
                    enough.set()
        except Unavailable:
            return

    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, writer) for writer in range(8)]
        assert enough.wait(120)
        machine.stop(signal.SIGKILL)
    assert [writer.result() for writer in writers] == [None] * 8
    kept = machine.start().memory.list_memories(limit=1000)["memories"]
    assert set(acknowledged) <= {memory["id"] for memory in kept}
    assert len(set(texts(kept))) == len(kept)


def test_the_same_text_from_many_writers_at_once_is_stored_once(memory):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: memory.remember(text=KEY), range(8)))
    assert sorted(result["outcome"] for result in results) == ["duplicate"] * 7 + ["stored"]


def test_text_lies_uncompressed_in_the_file_so_that_erasure_can_be_checked(machine):
    machine.memory.load([{"text": f"Crate {n} went to the harbour depot"} for n in range(300)])
    machine.stop()
    assert machine.files_holding("Crate 217 went to the harbour depot") == ["memory.duckdb"]


def health_over_http(machine):
    with closing(HTTPConnection("127.0.0.1", machine.http_port, timeout=60)) as connection:
        connection.request("GET", "/v1/health")
        return connection.getresponse().status


def test_when_writes_fail_nothing_is_acknowledged_and_status_says_so(whole):
    machine = whole
    machine.memory.store(KEY)
    pid, limits = machine.daemon.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1024, limits[1]))
    with pytest.raises(RemoteError, match="Cannot save"):
        machine.memory.remember(text="The boiler is serviced in May")
    assert "writes are failing" in machine.run("status", code=3).stdout
    assert machine.memory.found("boiler") == [KEY]
    assert health_over_http(machine) == 502

    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    machine.memory.store("The boiler is serviced in May")
    eventually(lambda: "writes are failing" not in machine.run("status").stdout)
    assert health_over_http(machine) == 200
    machine.restart(signal.SIGKILL)
    assert machine.memory.memory_stats()["active"] == 2


def test_a_second_daemon_leaves_the_first_alone(machine):
    second = machine.run(program="yantrik-memory", code=1)
    assert "Another memory service uses" in second.stderr
    machine.memory.store(KEY)


@pytest.mark.parametrize("unknown", [3, 99])
def test_a_store_of_an_unknown_format_is_refused_untouched(machine, unknown):
    machine.stop()
    store = machine.state / "memory.duckdb"
    with duckdb.connect(store) as db:
        db.execute(f"UPDATE meta SET format = {unknown}")
    before = store.read_bytes()
    assert f"format {unknown}" in machine.run(program="yantrik-memory", code=1).stderr
    assert store.read_bytes() == before
