"""`yantrik review` moves credentials that were stored before the rules knew them to the vault."""

import json
import secrets

import pytest

from tests.support.machine import Machine
from tests.support.vault import PASSPHRASE, Terminal, vault_of
from yantrik.surface.client import RemoteError

OLD, NEW, KEPT = "marigold", "hollyhock", "foxglove"
STRONG = f"Fern{secrets.token_hex(4)}7!x"
BYSTANDER = f"The {NEW} by the gate needs water"


def load_as_stored_earlier(machine, texts):
    """An export is kept word for word, so it brings in what `remember` would redact."""
    file, stand_ins = machine.home.parent / "old.jsonl", list(texts)
    source = Machine(machine.home.parent / "source").start()
    first = source.memory.store(stand_ins[0])
    source.memory.correct(id=first, text=stand_ins[1])
    for text in stand_ins[2:]:
        source.memory.store(text)
    source.run("export", file)
    source.stop()
    content = file.read_text()
    for stand_in, text in texts.items():
        content = content.replace(stand_in, text)
    file.write_text(content)
    machine.run("import", file)


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("credentials") / "home")
    machine.launch("memory", "grants", "vault")
    texts = {
        "The boat is moored in Leith": f"My Netflix password is {OLD}",
        "The boat is moored in Oban": f"My Netflix password is {NEW}",
        "The van is parked in Perth": f"Gmail login: ada@example.com / {STRONG}",
        "The piano was tuned by Ilse": f"Our wifi password is {KEPT}",
        "The kettle was made in Ghent": f"The old TV still shows {STRONG} on its screen",
        "The roof was mended by Omar": BYSTANDER,
    }
    load_as_stored_earlier(machine, texts)
    # The random value can make it look private, and review would then ask about it too.
    listed = machine.memory.list_memories()["memories"]
    (unlabelled,) = (one["id"] for one in listed if "old TV" in one["text"])
    machine.memory.set_sensitivity(id=unlabelled, sensitivity="ordinary")
    machine.run("backup")
    yield machine
    machine.stop()


def offers(machine):
    listed = machine.json("review")["credentials"]
    return {offer["secrets"][0]["name"]: offer for offer in listed}


def everything(machine):
    return json.dumps(machine.memory.export_records())


def test_only_the_person_sees_the_offers_and_they_show_no_value(machine):
    found = offers(machine)
    assert set(found) == {"netflix-password", "gmail-password", "wifi-password"}
    assert found["netflix-password"]["text"] == "My Netflix password is [redacted: password]"
    assert len(found["netflix-password"]["records"]) == 2
    listed = machine.run("review", "--list").stdout
    assert "as gmail-password" in listed
    assert STRONG not in listed + json.dumps(found)
    mind = machine.mind("trusted", "recall_ordinary", "recall_private", "remember", "forget")
    with pytest.raises(RemoteError, match="for the person"):
        mind.stored_credentials()


def test_nothing_is_redacted_until_the_vault_has_it(machine):
    offer_id = offers(machine)["gmail-password"]["id"]
    assert "yantrik vault init" in machine.run("review", offer_id, "--accept", code=4).stderr
    vault_of(machine).init(passphrase=PASSPHRASE)
    vault_of(machine).lock()
    assert "yantrik vault unlock" in machine.run("review", offer_id, "--accept", code=5).stderr
    with pytest.raises(RemoteError, match="not among"):
        machine.memory.redact_credential(id=offer_id, values=["another"])
    assert f"ada@example.com / {STRONG}" in everything(machine)


def test_a_declined_text_stays_private_and_is_not_offered_again(machine):
    offer_id = offers(machine)["wifi-password"]["id"]
    machine.run("review", offer_id[:8], "--decline")
    machine.run("restore", "latest", "--yes")
    assert set(offers(machine)) == {"netflix-password", "gmail-password"}
    kept = machine.memory.get_memory(id=offer_id)
    assert (kept["text"], kept["sensitivity"]) == (f"Our wifi password is {KEPT}", "private")


def test_accepting_moves_every_revisions_value_and_purges_the_bytes(machine):
    vault = vault_of(machine)
    vault.unlock(passphrase=PASSPHRASE)
    vault.store(name="netflix-password", value="an earlier one")
    moved = machine.json("review", offers(machine)["netflix-password"]["id"], "--accept")
    assert moved["names"] == ["netflix-password-2", "netflix-password-3"]
    vault.lock()
    terminal = Terminal(machine, "yantrik review").answer("[a]ccept", "a\n")
    assert "vault get gmail-password" in terminal.answer("Passphrase", f"{PASSPHRASE}\n").finish()

    names = "netflix-password", *moved["names"], "gmail-password"
    assert [vault.get(name=n)["value"] for n in names] == ["an earlier one", NEW, OLD, STRONG]
    assert offers(machine) == {}
    machine.run("purge")
    for gone in (OLD, f"password is {NEW}", STRONG):
        assert machine.files_holding(gone) == []
    assert len(machine.files_holding(BYSTANDER)) > 1  # the store and its backups
    assert BYSTANDER in everything(machine)
    assert "Gmail login: ada@example.com / [redacted: password]" in everything(machine)
