import os
import secrets
import shutil
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("machine")

import vm  # noqa: E402
from machine import Container, roots  # noqa: E402
from steps import BRAIN, GRANTS, MEMORY, PROMPT, VAULT  # noqa: E402
from yantrik.privileged.persistence.tools import run  # noqa: E402

RESULTS = vm.BUILD / "test-results"


def pytest_collection_modifyitems(items):
    """Two workers each start on one half of the list, so the long QEMU tests head the halves."""
    slow = [item for item in items if item.get_closest_marker("qemu")]
    quick = [item for item in items if item not in slow]
    first = max(len(items) // 2 - 1, 0)
    items[:] = slow[:1] + quick[:first] + slow[1:] + quick[first:]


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
        booted.succeed(f"systemctl status --lines=40 {MEMORY} {GRANTS} {VAULT} {BRAIN}")
        # The welcome calls the service, and must not do so in the middle of a test.
        booted.wait_for_console(PROMPT)
        # Nor must the boot's purge.
        booted.succeed("systemctl stop yantrik-vault-purge.timer")
        yield booted


@pytest.fixture(scope="session")
def untouched(image_root, worker_id):
    """One boot shared by the tests that only look."""
    with Container(image_root, RESULTS / f"untouched-{worker_id}") as booted:
        yield booted


@pytest.fixture
def password():
    return secrets.token_urlsafe(12).replace("-", "_")


@pytest.fixture
def loop(tmp_path):
    """Make a loop device of so many MiB, which may start with an image."""
    with ExitStack() as cleanup:

        def attach(size, image=None):
            file = tmp_path / f"{os.urandom(4).hex()}.img"
            shutil.copyfile(image or os.devnull, file)
            os.truncate(file, size << 20)
            cleanup.callback(file.unlink)
            device = run("losetup", "--find", "--show", "--partscan", file).strip()
            cleanup.callback(run, "losetup", "--detach", device)
            run("partx", "--update", device, fine=(0, 1))
            return device

        yield attach
