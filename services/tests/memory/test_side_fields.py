"""Privacy beside a memory's text: its labels, metadata, triples, fixes and reminders."""

import json

from tests.support.machine import Memory, texts

PHRASES = {
    "ref": "door code is 730915",
    "source": "alarm code 648207",
    "domain": "safe combination 591384",
    "subtype": "phone PIN 817346",
    "session": "passport number 533401872",
}
FILING = [
    {"ref": "Door codes 2024.md:4471", "session": "482193", "source": "code-4471"},
    {"ref": "line 4471", "session": "session 12", "source": "Slack thread 1204"},
    {"ref": "PR 4821", "session": "chat 2026-03-14 09:30", "domain": "smart home"},
]


def test_a_code_in_a_label_hides_the_memory_and_filing_does_not(shared):
    memory = shared.memory
    for field, phrase in PHRASES.items():
        memory.store(f"The cottage has a {field} book", **{field: phrase})
    visible = [f"The cottage has {count} rooms" for count in ("two", "three", "four")]
    for text, labels in zip(visible, FILING, strict=True):
        memory.store(text, **labels)
    plain = Memory(shared.socket, shared.token("plain", "recall_ordinary"))
    assert sorted(texts(plain.list_memories()["memories"])) == sorted(visible)
    trusted = Memory(shared.socket, shared.token("trusted", "recall_private"))
    assert [text for text in PHRASES.values() if text not in str(trusted.list_memories())] == []


def test_the_writer_is_told_of_a_private_memory_and_the_list_finds_it(shared):
    said = shared.json("remember", "gate code 4471")
    assert f"yantrik classify {said['id'][:8]} ordinary" in said["reason"]
    plain = shared.json("remember", "The gate is green")
    assert "private" not in plain["reason"]
    mind = Memory(shared.socket, shared.token("coder", "remember"))
    own = mind.remember(text="The shed is red")["id"]
    reason = mind.correct(id=own, text="The shed's padlock code is 5520")["reason"]
    assert ("recall_private" in reason, "classify" in reason) == (True, False)

    shared.memory.store("The blue folder is in the hall", sensitivity="health+private")
    classes = ("private", "health", "health+private", "finance", "ordinary")
    assert [shared.json("list", "--class", name)["total"] for name in classes] == [3, 1, 1, 0, 1]


def test_a_marked_part_is_kept_in_no_field(stopped):
    machine = stopped.launch("memory", "brain")
    marked = "kestrel <private>ptarmigan</private>"
    machine.memory.store("The cabin is by the lake", metadata={"notes": [marked], "beds": 4})
    machine.memory.add_fix(error=f"Error: {marked} broke", fix="restart it")
    machine.brain.set_reminder(text=f"Ring {marked}", at="in 2 hours")
    kept = machine.memory.list_memories(), machine.memory.list_fixes(), machine.brain.reminders()
    assert all("kestrel" in json.dumps(found) for found in kept)
    assert kept[0]["memories"][0]["metadata"] == {"notes": ["kestrel"], "beds": 4}
    assert machine.files_holding("kestrel")
    assert machine.files_holding("ptarmigan") == []


def test_a_triple_that_names_a_password_in_any_way_is_redacted(shared):
    secret = [
        ("router", "has_password", "dragonfly"),
        ("wifi password", "is", "foxglove"),
        ("nas", "password is", "larkspur"),
    ]
    harmless = [
        ("Ada", "has_password", "true"),
        ("password", "is", "required"),
        ("admin password", "uses", "Keycloak"),
        ("password manager", "is", "Enpass"),
        ("login form", "has_password_field", "masked"),
        ("session token", "is", "short-lived"),
        ("primary key", "is", "order_id"),
    ]
    for subject, predicate, value in secret + harmless:
        shared.memory.relate_entities(subject=subject, predicate=predicate, object=value)
    kept = sorted(triple["object"] for triple in shared.memory.list_triples()["triples"])
    assert kept == sorted(["[redacted: password]"] * 3 + [value for _, _, value in harmless])
