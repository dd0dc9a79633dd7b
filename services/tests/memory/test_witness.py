import hashlib
import json

import duckdb
import pytest

from tests.support.machine import ALL_GRANTS
from yantrik.errors import YantrikError
from yantrik.surface.client import RemoteError
from yantrik.witness import merkle, proof

FACTS = [f"Beehive {n} stands by the east fence" for n in range(5)]


def confirm_all(memory):
    return [memory.confirm(id=memory.store(text))["id"] for text in FACTS]


def test_the_tree_is_hashed_as_rfc_6962_says():
    def sha(*parts):
        return hashlib.sha256(b"".join(parts)).digest()

    a, b, c = (sha(b"\0", data) for data in (b"a", b"b", b"c"))
    assert merkle.leaf_hash(b"").hex().startswith("6e340b9cffb37a989ca544e6bb780a2c")
    assert merkle.root([a, b, c]) == sha(b"\1", sha(b"\1", a, b), c)


def test_every_leaf_of_every_small_tree_leads_to_the_root_from_its_own_place_only():
    for size in range(1, 20):
        leaves = [merkle.leaf_hash(bytes([n])) for n in range(size)]
        for index in range(size):
            path = merkle.inclusion_path(leaves, index)
            roots = [merkle.root_from_path(leaf, index, size, path) for leaf in leaves]
            assert [root == merkle.root(leaves) for root in roots] == [
                n == index for n in range(size)
            ]


def test_a_proof_verifies_offline_with_the_public_key_alone(machine, new_machine):
    ids = confirm_all(machine.memory)
    machine.restart()
    key, shown = machine.json("witness")["public_key"], machine.run("why", ids[2], "--json").stdout
    elsewhere = new_machine()
    assert FACTS[2] in elsewhere.run("verify", "-", "--key", key, stdin=shown).stdout
    other_key = elsewhere.start().json("witness")["public_key"]
    refused = elsewhere.run("verify", "-", "--key", other_key, stdin=shown, code=1)
    assert "did not sign" in refused.stderr
    forged = json.loads(shown)
    forged["memory"]["text"] = "Beehive 2 is mine"
    assert "another text" in machine.run("verify", "-", stdin=json.dumps(forged), code=1).stderr


def test_a_proof_with_any_part_changed_fails(memory):
    good = memory.why(id=confirm_all(memory)[2])["proof"]
    key = bytes.fromhex(good["public_key"])
    proof.verify(good, key)
    changes = [{name: good[name][::-1]} for name in ("text", "at", "salt", "signature", "path")]
    changes += [{name: good[name][::-1]} for name in ("root", "root_signature")]
    changes += [{"index": 3}, {"size": 6}, {"size": -1}, {"path": []}, {"text": None}]
    changes += [{"salt": good["salt"] + b"B".hex(), "text": good["text"][1:]}]
    for change in changes:
        with pytest.raises(YantrikError):
            proof.verify(good | change, key)


def test_trust_follows_the_writer_and_confirmation_and_an_edit_voids_the_signature(shared):
    agent, memory = shared.mind("agent", *ALL_GRANTS), shared.memory
    stored = agent.store(FACTS[0])
    assert shared.run("recall", "beehive").stdout.startswith("◇")
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        agent.confirm(id=stored)
    shared.run("confirm", stored)
    (hit,) = memory.recall(query="beehive")["hits"]
    assert (hit["flags"], hit["trust"]) == (["signed"], 1.0)
    assert shared.run("recall", "beehive").stdout.startswith("◆")
    edited = memory.correct(id=stored, text="Beehive 0 stands by the pond")["id"]
    (hit,) = memory.recall(query="beehive")["hits"]
    assert (hit["flags"], hit["trust"], memory.why(id=edited)["proof"]) == ([], 0.8, None)


def test_an_edit_behind_the_services_back_voids_the_signature(machine):
    confirm_all(machine.memory)
    machine.stop()
    with duckdb.connect(machine.state / "memory.duckdb") as db:
        db.execute("UPDATE memories SET text = 'Beehive 0 is mine' WHERE text = ?", [FACTS[0]])
    listed = machine.start().memory.list_memories()["memories"]
    assert {m["text"] for m in listed if "signed" in m["flags"]} == set(FACTS[1:])


def test_the_log_holds_no_text_and_a_forget_leaves_other_proofs_whole(machine):
    ids = confirm_all(machine.memory)
    root = machine.memory.witness()["root"]
    machine.memory.forget_memory(id=ids[0])
    kept = machine.memory.why(id=ids[1])["proof"]
    proof.verify(kept, bytes.fromhex(kept["public_key"]))
    assert kept["root"] == root
    assert "witness.log" in machine.files_holding(kept["signature"])
    for private in (FACTS[1], kept["salt"], ids[1], hashlib.sha256(FACTS[1].encode()).hexdigest()):
        assert "witness.log" not in machine.files_holding(private)


def test_a_memory_tied_to_a_file_is_grounded_until_the_file_changes(machine):
    def flags():
        return machine.memory.recall(query="retries")["hits"][0]["flags"]

    file = machine.home / "client.py"
    file.write_text("RETRIES = 3")
    machine.run("remember", "The client retries three times", "--file", "client.py")
    assert flags() == ["grounded"]
    file.write_text("RETRIES = 5")
    assert flags() == ["drifted"]
    file.unlink()
    assert "drifted" in machine.run("recall", "retries").stdout
