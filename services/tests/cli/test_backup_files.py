"""`yantrik backup FILE` holds everything, and `yantrik restore FILE` loses and widens nothing."""

import json
import shutil
import subprocess

import duckdb
import pytest

from tests.capture.test_keeping import report
from tests.support.apps import refusal
from tests.support.machine import BIN, Memory, texts
from tests.support.vault import PASSPHRASE, fresh, vault_of

STORING = ("grants", "memory", "vault", "brain")
KEY, PILLS, LEASE = "The spare key is in the shed", "Tablets are at noon", "The lease ended in May"
NOTES, WORDS = "Answer in Welsh.\n", "five words guard this backup"


def listed(memory):
    return {one["text"]: one for one in memory.list_memories()["memories"]}


def reminders(machine):
    return {one["text"]: one["due"][:16] for one in machine.brain.reminders()["reminders"]}


def grants(machine):
    return {mind["name"]: mind["grants"] for mind in machine.arbiter.show_grants()["minds"]}


def make_vault(machine):
    vault_of(machine).init(passphrase=PASSPHRASE)
    vault_of(machine).store(name="wifi", value=(value := fresh()))
    return value


def secret_in(machine):
    vault_of(machine).unlock(passphrase=PASSPHRASE)
    return vault_of(machine).get(name="wifi")["value"]


@pytest.fixture
def old(stopped):
    """A machine with something of every sort."""
    machine, memory = stopped.launch(*STORING), stopped.memory
    machine.set_grants("companion", "recall_ordinary")
    machine.coder = machine.token("coder", "recall_ordinary", namespaces=["default"])
    machine.set_grants("coder", "recall_ordinary", "recall_health", namespaces=["default"])
    machine.proof = memory.confirm(id=memory.store(KEY))["proof"]
    machine.run("classify", memory.store(PILLS), "health")
    memory.forget_memory(id=memory.store(LEASE))
    machine.secret = make_vault(machine)
    for text, at in (("Renew the passport", "2099-01-01"), (LEASE, "in 3 hours")):
        machine.brain.set_reminder(text=text, at=at)
    machine.brain.observe(source="garden", entity="pond", metric="depth", value=3)
    (machine.config / "MACHINE.md").write_text(NOTES)
    (machine.config / "blocklist.txt").write_text("walnut\n")
    return machine


def test_an_encrypted_backup_makes_a_new_machine_the_same(old, new_machine):
    made = old.json("backup", file := old.home / "all", "--encrypt", stdin=WORDS)
    assert made["holds"] == ["memory", "vault", "brain", "minds", "files"]
    assert (file.stat().st_mode & 0o777, "all" in old.files_holding(KEY)) == (0o600, False)
    new = new_machine().launch(*STORING)
    assert "Wrong passphrase" in new.run("restore", file, stdin="some other words", code=5).stderr
    assert "yantrik grants approve" in new.run("restore", file, stdin=WORDS).stderr
    assert new.json("restore", file, stdin=WORDS)["brain"]["reminders"] == 0  # twice is as once
    new.restart()

    assert listed(new.memory).keys() == {KEY, PILLS}
    assert new.memory.witness() == old.memory.witness()
    assert new.memory.why(id=listed(new.memory)[KEY]["id"])["proof"] == old.proof
    assert secret_in(new) == old.secret
    assert (len(reminders(new)), reminders(new)) == (2, reminders(old))
    assert "pond" in new.run("brain", "entities").stdout
    assert (new.config / "MACHINE.md").read_text() == NOTES
    assert new.memory.list_forgotten(text=LEASE)["tombstones"]

    coder = Memory(new.socket, token=old.coder)
    assert "grants approve" in str(refusal(coder.recall, query="key"))
    assert grants(new) == {"coder": [], "companion": ["recall_ordinary"]}
    new.run("grants", "approve")
    assert grants(new) == grants(old)  # without what the old machine had not approved
    assert listed(coder).keys() == {KEY}


def test_a_machine_with_data_of_its_own_loses_none_of_it(old, new_machine):
    old.run("backup", file := old.home / "all")
    assert "all" in old.files_holding(KEY)
    assert old.files_holding(old.secret) == []
    new, memory = (new := new_machine()).launch(*STORING), new.memory
    secret, own_token = make_vault(new), new.token("coder", "remember")
    memory.confirm(id=memory.store(own := "The boiler is serviced in June"))
    public_key = memory.witness()["public_key"]
    for text in (PILLS, "Renew the passport"):
        memory.forget_memory(id=memory.store(text))
    new.brain.set_reminder(text="Feed the hens", at="tomorrow")
    (new.config / "MACHINE.md").write_text("Be brief.\n")
    (new.config / "blocklist.txt").write_text("almond")

    new.halt("brain")
    assert "Nothing was restored" in new.run("restore", file, code=3).stderr
    assert listed(memory).keys() == {own}
    done = new.launch("brain").json("restore", file)
    assert (done["replaced"], done["left_out"], done["brain"]["left_out"]) == (1, 1, 1)
    assert "signed" in listed(memory)[KEY]["flags"]
    (proof := new.home / "proof").write_text(json.dumps(memory.why(id=listed(memory)[KEY]["id"])))
    new.run("verify", proof, "--key", public_key)
    assert reminders(new).keys() == {"Feed the hens", LEASE}
    assert all(memory.list_forgotten(text=text)["tombstones"] for text in (LEASE, PILLS))
    assert (new.config / "blocklist.txt").read_text() == "almond\nwalnut\n"
    assert (new.config / "MACHINE.md").read_text() == "Be brief.\n"
    assert (done["vault"]["outcome"], secret_in(new)) == ("kept", secret)
    assert Memory(new.home / "run/grants.sock", token=own_token).whoami()["grants"] == ["remember"]
    memory.restore(name=done["previous"])
    assert "signed" in listed(memory)[own]["flags"]

    sealed = (new.home / "state/vault/vault.enc").read_bytes()
    done = new.json("restore", file, "--only", "vault", "--only", "files", "--replace")
    assert (secret_in(new), listed(memory).keys()) == (old.secret, {own})
    assert (new.home / done["vault"]["set_aside"]).read_bytes() == sealed
    assert (new.home / done["files"]["MACHINE.md"]["set_aside"]).read_text() == "Be brief.\n"


def test_two_machines_share_what_they_forgot_and_keep_what_the_person_said_since(old, new_machine):
    new, silver, vineyard = new_machine().launch(*STORING), "Bo pawned the silver", "Leo sold vines"
    old.memory.forget_topic(topic="dentist", confirm=True)
    old.memory.lift_tombstone(id=old.memory.list_forgotten()["tombstones"][0]["id"])
    for text in ("See the dentist", LEASE, silver):
        new.brain.set_reminder(text=text, at="tomorrow")
    new.memory.capture(events=[report(f"echo {silver}"), report("ls")])
    old.memory.forget_memory(id=old.memory.store(silver))
    new.memory.forget_memory(id=new.memory.store(vineyard))
    old.mind("agent", "remember").store(vineyard)
    old.run("backup", file := old.home / "all")
    assert {"events.log", "state.json"} <= {*new.files_holding(silver)}

    done = new.json("restore", file)
    assert (done["left_out"], done["brain"]["left_out"]) == (1, 1)
    assert listed(new.memory).keys() == {KEY, PILLS}
    assert reminders(new).keys() == {"See the dentist", LEASE, "Renew the passport"}
    new.run("purge")
    assert new.files_holding(silver) == new.files_holding(vineyard) == []
    assert len(new.memory.activity()["events"]) == 1

    (new.home / "state/vault/vault.enc").write_text("cut")
    assert (
        "restore FILE --only vault" in new.run("vault", "unlock", stdin=PASSPHRASE, code=1).stderr
    )
    assert "Restored the vault" in new.run("restore", file, "--only", "vault").stdout
    assert "already the same" in new.run("restore", file, "--only", "vault").stdout


def test_what_was_taken_away_since_the_backup_stays_away(old):
    tokens = [old.token(name, "recall_ordinary") for name in ("gone", "turned", "narrowed")]
    old.run("backup", "all")
    old.run("mind", "remove", "gone")
    old.run("mind", "rotate", "turned")
    old.set_grants("narrowed")
    old.memory.forget_topic(topic="passport", confirm=True)
    old.restart()
    outcomes = old.json("restore", "all")["minds"]["outcomes"]
    assert (outcomes["gone"], outcomes["turned"]) == ("revoked", "kept")
    old.run("grants", "approve")
    for token in tokens:
        assert "GRANT" in str(refusal(Memory(old.socket, token=token).recall, query="key"))
    assert Memory(old.socket, token=old.coder).found("key")[0] == KEY
    assert reminders(old).keys() == {LEASE}

    old.halt("vault")
    before = (old.home / "all").read_bytes()
    assert "--without vault" in old.run("backup", "all", code=3).stderr
    assert (old.home / "all").read_bytes() == before
    assert "vault" not in old.json("backup", "all", "--without", "vault")["holds"]


def test_backup_replaces_only_a_backup_and_leaves_it_private(machine):
    home, memory = machine.home, machine.memory
    memory.store(KEY)
    managed = memory.backup()["path"]
    for name in ("bare.duckdb", "extended.duckdb", "other.duckdb"):
        shutil.copy(managed, home / name)
    (home / "other.watermark").touch()
    for name in ("sales.duckdb", "extended.duckdb"):
        with duckdb.connect(home / name) as db:
            db.execute("CREATE TABLE sales AS SELECT 1 AS total")
    (home / "link").symlink_to("sales.duckdb")
    (home / "dangling").symlink_to(machine.state / "incognito")
    (home / "notes").write_text("Roast DUCK on Sunday")
    ours = (machine.state / "memory.duckdb", managed, machine.state / "new", "dangling")
    for name in ("sales.duckdb", "extended.duckdb", "other.duckdb", "link", "notes", *ours):
        before = (home / name).exists() and (home / name).read_bytes()
        assert "Choose another name" in machine.run("backup", name, code=1).stderr
        assert ((home / name).exists() and (home / name).read_bytes()) == before

    memory.store(PILLS)
    machine.run("restore", "bare.duckdb")
    assert texts(memory.list_memories()["memories"]) == [KEY]
    for _ in ("a bare copy of the store", "a whole backup"):
        (home / "bare.duckdb").chmod(0o644)
        machine.run("backup", "bare.duckdb")
        assert (home / "bare.duckdb").stat().st_mode & 0o777 == 0o600
    piped = subprocess.check_output([BIN / "yantrik", "backup", "/dev/stdout"], env=machine.env)
    (home / "piped").write_bytes(piped)
    machine.run("restore", "piped")
