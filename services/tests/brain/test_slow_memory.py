"""The brain and the vault while one of their calls waits for the memory's answer."""

import socket
import socketserver
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from tests.support.machine import Memory, texts
from tests.support.vault import PASSPHRASE, fresh, vault_of
from yantrik.purge.vault_values import MARKER
from yantrik.surface.client import Client, RemoteError
from yantrik.surface.wire import address

NAME = "Okonkwo-Brightmoor"
SOON = "in 5 hours"


class Relay(socketserver.ThreadingUnixStreamServer):
    """Takes the memory's socket, passes every request on, and can hold one answer back."""

    daemon_threads = True

    def __init__(self, path):
        self.memory = path.rename(path.with_name("relayed.sock"))
        self._marks = []
        self._held, self._released = threading.Event(), threading.Event()
        with address(path) as name:
            super().__init__(name, None)

    def finish_request(self, request, client_address):
        with (
            suppress(OSError),
            socket.socket(socket.AF_UNIX) as memory,
            address(self.memory) as name,
        ):
            memory.connect(name)
            answers = memory.makefile("rb")
            for line in request.makefile("rb"):
                memory.sendall(line)
                answer = answers.readline()
                if self._marks and self._marks[0].encode() in line:
                    self._marks.clear()
                    self._held.set()
                    self._released.wait()
                request.sendall(answer)

    @contextmanager
    def holding(self, mark, call):
        """Start `call`, and hold the answer to the first request with `mark` for the block."""
        self._marks.append(mark)
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(call)
            try:
                assert self._held.wait(60)
                yield future
            finally:
                self._released.set()


@pytest.fixture
def relay(stopped):
    """A machine whose brain and vault reach the memory through a relay."""
    stopped.launch("memory", "grants")
    with Relay(stopped.socket) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        stopped.launch("brain", "vault").brain.tick()
        vault_of(stopped).init(passphrase=PASSPHRASE)
        yield relay
        relay.shutdown()


def at_its_revision(machine, service, action, **args):
    """Return a function that runs the action, expecting the revision that the service has now."""

    def call(method, **params):
        with Client(machine.home / f"run/{service}.sock") as client:
            return client.call(method, **params)

    revision = call("app.describe")["revision"]
    return lambda: call("app.act", action=action, args=args, expect_revision=revision)


def test_the_vault_answers_while_a_store_waits_for_the_memory(stopped, relay):
    vault, value = vault_of(stopped), fresh()
    store = at_its_revision(stopped, "vault", "store", name="gate", value=value)
    with relay.holding("purge_secrets", store) as storing:
        assert vault.conceal(texts=[value])["texts"] == [MARKER]
        assert vault.get(name="gate")["value"] == value
        assert not storing.done()
    assert storing.result()["result"]["memory"]["problem"] is None


def test_the_brain_answers_while_a_backup_waits_for_the_memory(stopped, relay):
    brain, value = stopped.brain, fresh()
    with relay.holding("screen", at_its_revision(stopped, "brain", "backup")) as backing_up:
        brain.set_reminder(text=f"Open the gate with {value}", at=SOON)
        assert brain.purge_secrets(values=[value])["redacted"] == 1
        assert "Open the gate" in stopped.memory.briefing()["text"]
        assert not backing_up.done()
    with pytest.raises(RemoteError, match="STALE"):  # the reminder came first
        backing_up.result()
    assert at_its_revision(stopped, "brain", "backup")()["accepted"]


def test_a_secret_stored_between_the_check_and_the_commit_is_redacted(stopped, relay):
    brain, value = stopped.brain, fresh()
    with relay.holding(value, lambda: brain.set_reminder(text=f"Try {value}", at=SOON)):
        assert vault_of(stopped).store(name="gate", value=value)["memory"]["redacted"] == 0
    assert texts(brain.reminders()["reminders"]) == [f"Try {MARKER}"]


def test_a_topic_forgotten_between_the_check_and_the_commit_stays_out(stopped, relay):
    coder = Memory(stopped.home / "run/brain.sock", stopped.token("coder", "remember"))
    coder.set_reminder(text="Water the fern", at=SOON)
    with relay.holding(NAME, lambda: coder.set_reminder(text=f"Mail {NAME}", at=SOON)):
        Memory(relay.memory).forget_topic(topic=NAME, confirm=True)
        stopped.brain.urges()  # the brain catches up, with the new reminder not yet in its state
    assert texts(stopped.brain.reminders()["reminders"]) == ["Water the fern"]


def test_a_late_answer_does_not_take_what_the_person_has_said_again_since(stopped, relay):
    brain, text = stopped.brain, f"Call {NAME}"
    brain.set_reminder(text=text, at=SOON)
    Memory(relay.memory).forget_topic(topic=NAME, confirm=True)
    with relay.holding(NAME, brain.urges):
        assert brain.reminders()["reminders"] == []
        brain.set_reminder(text=text, at=SOON)
    assert texts(brain.reminders()["reminders"]) == [text]
