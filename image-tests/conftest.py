import secrets
import shutil

import pytest

pytest.register_assert_rewrite("machine")

import vm  # noqa: E402
from machine import Container, roots  # noqa: E402
from steps import MEMORY, PROMPT  # noqa: E402

RESULTS = vm.BUILD / "test-results"


def pytest_collection_modifyitems(items):
    """The quick container tests go first."""
    items.sort(key=lambda item: item.get_closest_marker("qemu") is not None)


@pytest.fixture
def logs(request):
    """The folder for this test's journal, console log and screenshot."""
    folder = RESULTS / request.node.name.replace("/", "_")
    shutil.rmtree(folder, ignore_errors=True)
    return folder


@pytest.fixture(scope="session")
def image_root():
    return roots.image()


@pytest.fixture
def machine(image_root, logs):
    """The image, freshly booted in a container, for this test alone."""
    with Container(image_root, logs) as booted:
        # Fail at once if it is not running; each command would wait a long time for it.
        booted.succeed(f"systemctl status --lines=40 {MEMORY}")
        # The welcome calls the service, and must not do so in the middle of a test.
        booted.wait_for_console(PROMPT)
        yield booted


@pytest.fixture(scope="session")
def untouched(image_root):
    """One boot shared by the tests that only look."""
    with Container(image_root, RESULTS / "untouched") as booted:
        yield booted


@pytest.fixture
def password():
    return secrets.token_urlsafe(12).replace("-", "_")
