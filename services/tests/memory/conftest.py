import pytest

from tests.support.machine import Machine


@pytest.fixture(scope="module")
def _running(tmp_path_factory):
    """A machine that serves minds, and the name and bytes of a backup of its empty store."""
    machine = Machine(tmp_path_factory.mktemp("reused") / "home")
    try:
        machine.start(minds=True).memory.backup()
        (empty,) = (machine.state / "backups").iterdir()
        yield machine, empty, empty.read_bytes()
    finally:
        machine.stop()


@pytest.fixture
def reused(_running):
    """Like `shared`, but emptied for each test, which is quicker than starting. Its logs stay."""
    machine, empty, content = _running
    memory = machine.memory
    empty.write_bytes(content)
    memory.restore(name=empty.name)
    for backup in empty.parent.iterdir():
        backup.unlink()
    for stone in memory.list_forgotten()["tombstones"]:
        memory.lift_tombstone(id=stone["id"])
    (machine.config / "blocklist.txt").unlink(missing_ok=True)
    return machine
