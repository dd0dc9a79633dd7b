import pytest

from tests.support.brain import Life


@pytest.fixture
def life():
    return Life()


@pytest.fixture
def alone(stopped):
    """The brain with no other service."""
    return stopped.launch("brain")


@pytest.fixture
def linked(stopped):
    """The brain, the memory and the arbiter."""
    return stopped.launch("memory", "grants").launch("brain")
