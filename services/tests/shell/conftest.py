import pytest

from tests.support.apps import Desk, fake_token
from tests.support.machine import Machine


@pytest.fixture(scope="session")
def _running_desk(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("desk") / "yantrik")
    machine.env["SOME_SERVICE_KEY"] = fake_token()
    try:
        yield Desk(machine).start()
    finally:
        machine.stop()


@pytest.fixture
def desk(_running_desk):
    """The arbiter and the shell, shared between tests, with an empty home."""
    return _running_desk.clear()


@pytest.fixture
def person(desk):
    return desk.person


@pytest.fixture
def mind(desk):
    """A new mind that holds `act`."""
    return desk.mind()
