import pytest

from tests.support.machine import Machine


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A machine with a gateway, for tests that keep to minds and namespaces of their own."""
    machine = Machine(tmp_path_factory.mktemp("served") / "home")
    try:
        machine.launch("grants", "memory", "gateway")
        yield machine
    finally:
        machine.stop()
