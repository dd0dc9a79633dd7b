"""One machine serves these tests. Each has its own mind, confined to its own namespace.

A tombstone holds in every namespace, so a test forgets only text that no other uses.
"""

from itertools import count

import pytest

from tests.support.http_api import Api
from tests.support.machine import ALL_GRANTS, Machine

_numbers = count()


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("http") / "home")
    try:
        yield machine.launch("grants", "memory", "gateway")
    finally:
        machine.stop()


@pytest.fixture
def space():
    return f"http-{next(_numbers)}"


@pytest.fixture
def connect(served, space):
    """Makes a new mind, and a caller with its token."""
    made = []

    def connect(*grants, namespaces=(space,)):
        token = served.token(f"http-{next(_numbers)}", *grants, namespaces=list(namespaces))
        made.append(Api(served.http_port, token))
        return made[-1]

    yield connect
    for api in made:
        api.http.close()


@pytest.fixture
def api(connect):
    return connect(*ALL_GRANTS, "recall_health", "recall_finance")
