import os
import signal

import pytest

from tests.support.machine import Machine
from yantrik.cli.connection import SERVICES

# A shell starts background jobs with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Many containers set this, and then each process of each test compiles all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def new_machine(tmp_path):
    """Makes installations, and stops their daemons afterwards."""
    made = []

    def make():
        made.append(Machine(tmp_path / f"home{len(made)}"))
        return made[-1]

    yield make
    for machine in made:
        machine.stop()


@pytest.fixture
def stopped(new_machine):
    return new_machine()


@pytest.fixture
def machine(stopped):
    return stopped.start()


@pytest.fixture
def memory(machine):
    return machine.memory


@pytest.fixture
def whole(stopped):
    """A machine that runs every service."""
    return stopped.launch(*SERVICES)


@pytest.fixture
def shared(stopped):
    """A machine that also runs the arbiter, and so serves minds."""
    return stopped.start(minds=True)
