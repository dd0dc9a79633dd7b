import pytest

from tests.support.hooks import repository
from tests.support.machine import Machine


@pytest.fixture(scope="module")
def common(tmp_path_factory):
    """One machine for the tests that keep to a project of their own."""
    machine = Machine(tmp_path_factory.mktemp("common") / "home").start(minds=True)
    yield machine
    machine.stop()


@pytest.fixture
def project(tmp_path):
    return repository(tmp_path / "work" / "api")
