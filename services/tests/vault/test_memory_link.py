import json
import os
import secrets
import string
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.machine import Machine, eventually
from tests.support.vault import PASSPHRASE, vault_of
from yantrik.purge.vault_values import MARKER
from yantrik.surface.client import Client


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("linked") / "home").launch("memory", "vault")
    vault_of(machine).init(passphrase=PASSPHRASE)
    yield machine
    machine.stop()


def plain_words():
    """A value that no secret rule would take for one."""
    return "purple " + "".join(secrets.choice(string.ascii_lowercase) for _ in range(7)) + " teapot"


def exported(machine):
    file = machine.home.parent / "export.jsonl"
    machine.run("export", file)
    return file.read_text().lower()


def test_storing_a_value_redacts_the_earlier_copies_and_says_how_many(linked):
    value = plain_words()
    linked.memory.store(f"The shed opens to {value} since May")
    linked.memory.store(f"Ilse wrote {value.upper()} on the fridge")
    assert value in linked.memory.found("shed opens")[0]
    assert "Redacted 2 earlier copies" in linked.run("vault", "store", "shed", stdin=value).stdout
    assert linked.memory.found("shed opens")[0] == f"The shed opens to {MARKER} since May"
    assert value not in exported(linked)
    assert "no copy" in linked.run("vault", "store", "unseen", stdin=plain_words()).stdout
    trail = [(e["action"], e["id"]) for e in linked.json("audit")["entries"]]
    assert {("vault_store", "shed"), ("vault_redact", None)} <= set(trail)


def test_while_unlocked_no_way_in_lets_a_value_through(linked):
    value, control, memory = plain_words(), plain_words(), linked.memory
    vault_of(linked).store(name="gate", value=value)
    for word, place in ((value, "gate"), (control, "loft")):
        memory.store(f"The {place} answers to {word}")
        memory.store(f"The {place} has a manual", ref=f"notes/{word}")
        memory.store(f"The {place} was painted", metadata={"hint": [word]})
        memory.relate_entities(subject=place, predicate="opens with", object=word)
        memory.load([{"text": f"An old note on the {place} says {word}"}])
    everything = exported(linked)
    assert (everything.count(value), everything.count(control)) == (0, 5)
    assert linked.files_holding(value) == []
    assert linked.files_holding(control)


def test_a_common_word_can_be_stored_and_left_in_memory(linked):
    before, after = "The ledger runs on postgres", "Backups of postgres go to the cellar"
    linked.memory.store(before)
    linked.run("vault", "store", "user", "--no-redact", stdin="postgres")
    vault_of(linked).unlock(passphrase=PASSPHRASE)
    linked.memory.store(after)
    assert {before, after} <= set(linked.memory.found("postgres"))
    assert "not kept out" in linked.run("vault", "store", "short", stdin="123").stderr


def test_copies_written_while_values_are_being_stored_do_not_stay_and_nothing_hangs(linked):
    values = [plain_words() for _ in range(6)]

    def store():
        with Client(linked.home / "run/vault.sock") as vault:
            for value in values:
                revision = vault.call("app.describe")["revision"]
                args = {"name": os.urandom(4).hex(), "value": value}
                done = vault.call("app.act", action="store", args=args, expect_revision=revision)
                assert done["result"]["memory"]["problem"] is None

    with ThreadPoolExecutor(1) as pool:
        storing = pool.submit(store)
        for number, value in enumerate(values * 3):
            linked.memory.remember(text=f"Locker {number} answers to {value}")
        storing.result()
    everything = exported(linked)
    assert "locker 17 answers to" in everything
    assert [value for value in values if value in everything] == []


def test_a_value_stored_while_memory_is_down_is_redacted_once_it_is_back(linked):
    value = plain_words()
    linked.memory.store(f"The mill answers to {value}")
    linked.halt("memory")
    assert "not running" in vault_of(linked).store(name="mill", value=value)["memory"]["problem"]
    linked.launch("memory")
    eventually(lambda: f"The mill answers to {MARKER}" in linked.memory.found("mill"))
    assert value not in json.dumps(linked.memory.recall(query=value)["hits"])
