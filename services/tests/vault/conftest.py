import pytest

from tests.support.machine import Machine
from tests.support.vault import PASSPHRASE, vault_of


@pytest.fixture
def own(stopped):
    """A new, unlocked vault with no other service."""
    vault_of(stopped.launch("vault")).init(passphrase=PASSPHRASE)
    return stopped


@pytest.fixture(scope="module")
def _common(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("vault") / "home").launch("vault")
    vault_of(machine).init(passphrase=PASSPHRASE)
    yield machine
    machine.stop()


@pytest.fixture
def common(_common):
    """An unlocked vault that a module's tests share."""
    vault_of(_common).unlock(passphrase=PASSPHRASE)
    return _common
