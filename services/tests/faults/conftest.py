import pytest

from tests.support.machine import Machine


@pytest.fixture(scope="session")
def battered(tmp_path_factory):
    """One machine for the tests that throw input at it, and care only that it is still sound."""
    machine = Machine(tmp_path_factory.mktemp("battered") / "home")
    try:
        yield machine.launch("grants", "memory", "gateway", "brain", "vault")
    finally:
        machine.stop()
