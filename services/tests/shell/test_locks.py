"""The shell holds no lock while it waits for another service."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from yantrik.host.paths import locate
from yantrik.shell.companion.conversations import Conversation
from yantrik.shell.companion.exchanges import Exchange
from yantrik.shell.companion.retraction import prune
from yantrik.shell.companion.services import Services
from yantrik.surface.vault_redaction import Flag, flag_path
from yantrik.surface.wire import address


@pytest.fixture
def slow_vault(desk, monkeypatch):
    """A listening socket in the vault's place, on which the test answers."""
    monkeypatch.setenv("YANTRIK_HOME", str(desk.machine.home))
    paths = locate()
    flag = flag_path(paths, Flag.UNLOCKED)
    flag.parent.mkdir(exist_ok=True)
    with socket.socket(socket.AF_UNIX) as listener, address(paths.socket("vault")) as name:
        listener.bind(name)
        listener.listen()
        listener.settimeout(60)
        flag.touch()
        yield listener
    flag.unlink()
    paths.socket("vault").unlink()


@pytest.mark.parametrize("frozen", [False, True])
def test_an_app_takes_changes_while_the_vault_cleans_a_result(person, mind, slow_vault, frozen):
    params = {"expect_revision": person.notes.describe()["revision"]} if frozen else {}
    with ThreadPoolExecutor() as pool:
        first = pool.submit(mind.notes.call, "new_note", {"name": "First"}, **params)
        connection, _ = slow_vault.accept()
        with connection, connection.makefile("rw") as stream:
            texts = json.loads(stream.readline())["params"]["args"]["texts"]
            assert person.notes.new_note(name="Second")["outcome"] == "created"
            print(json.dumps({"result": {"result": {"texts": texts}}}), file=stream, flush=True)
            assert first.result()["outcome"] == "created"


def test_an_exchange_that_is_added_while_memory_is_asked_is_checked_too(stopped, monkeypatch):
    stopped.launch("memory", "grants")
    monkeypatch.setenv("YANTRIK_HOME", str(stopped.home))
    services, conversation = Services(locate(), "UTC"), Conversation("s")
    prune(conversation, services)
    conversation.add(kept := Exchange("Hello"))
    late, ask = [Exchange("And that?", written={"0" * 16})], services.as_person

    def interrupted(*args, **named):
        assert not conversation.lock.locked()
        if late:
            conversation.add(late.pop())
        return ask(*args, **named)

    monkeypatch.setattr(services, "as_person", interrupted)
    assert prune(conversation, services).away is None
    assert (late, conversation.held) == ([], [kept])
