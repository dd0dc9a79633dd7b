import shutil

import pytest

from tests.connect.person import Person
from tests.support.machine import Machine


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("connect") / "yantrik").start(minds=True)
    yield machine
    machine.stop()


@pytest.fixture
def person(running, tmp_path):
    """The space and the quote in the home folder's name must survive every shell."""
    yield (person := Person(running, tmp_path / "Ann O'Neil"))
    for name in person.minds():
        person.run("mind", "remove", name)
    for folder in ("connect", "tokens"):
        shutil.rmtree(running.config / folder, ignore_errors=True)
