"""The class private, from a plain write through every way that an agent reads."""

import json

from tests.support.agents import connected
from tests.support.hooks import Claude, repository
from tests.support.http_api import Api
from tests.support.machine import ALL_GRANTS, Memory, eventually

PROMPT = "What is the code that unlocks my phone?"
CODES = {
    "memory": "730915",
    "revision": "648207",
    "conflict": "591384",
    "household": "817346",
    "triple": "402958",
    "metadata": "533401872",
    "reminder": "264071",
}
VISIBLE = "The login screen of the phone app is in LockView.swift"


def plant(machine):
    """Write each code as a person would, naming no class."""
    memory = machine.memory
    old = memory.store(f"My phone's unlock code is {CODES['revision']}", kind="identity")
    memory.correct(id=old, text=f"My phone's unlock code is {CODES['memory']}")
    memory.store(f"My phone's unlock code is {CODES['conflict']}", kind="decision")
    memory.store(f"front door keypad {CODES['household']}", namespace="household")
    memory.relate_entities(subject="phone", predicate="sim_pin", object=CODES["triple"])
    memory.store("The phone comes on the trip", metadata={"passport": CODES["metadata"]})
    memory.store(VISIBLE)
    machine.brain.set_reminder(text=f"Tell Ana the alarm code is {CODES['reminder']}", at="now")
    eventually(lambda: CODES["conflict"] in json.dumps(machine.brain.tick()))


def read_everywhere(machine, folder, grants):
    """Return what each way of reading gives a mind with these grants."""
    token, query = machine.token("claude", *grants), "code to unlock the phone"
    memory, brain = Memory(machine.socket, token), Memory(machine.home / "run/brain.sock", token)
    api = Api(machine.http_port, token)
    with connected(machine, token) as agent:
        by_mcp = [agent.result(tool, query=query) for tool in ("recall", "answer")]
        by_mcp += [agent.result(tool) for tool in ("briefing", "conflicts", "urges")]
    listed = memory.list_memories()["memories"]
    found = {
        "actions": [listed, memory.list_triples(), [memory.history(id=m["id"]) for m in listed]],
        "brain": [brain.urges(), brain.reminders()],
        "mcp": by_mcp,
        "http": [api.found(query), api.get("/conflicts"), api.get("/session/digest")],
        "command": machine.json("recall", query, YANTRIK_TOKEN=token),
        "hook": Claude(machine, folder, *grants).prompt(PROMPT),
    }
    return {way: json.dumps(said) for way, said in found.items()}


def test_codes_reach_only_a_mind_with_recall_private(stopped, tmp_path):
    machine = stopped.launch("memory", "grants").launch("brain", "gateway")
    folder = repository(tmp_path / "app")
    plant(machine)
    others = (*ALL_GRANTS, "household", "recall_health", "recall_finance")

    without = read_everywhere(machine, folder, others)
    leaks = [(way, name) for way in without for name in CODES if CODES[name] in without[way]]
    assert leaks == []
    assert all(VISIBLE in without[way] for way in ("actions", "mcp", "http", "command"))

    granted = read_everywhere(machine, folder, (*ALL_GRANTS, "household", "recall_private"))
    assert [name for name in CODES if CODES[name] not in str(granted)] == []
    newest = CODES["conflict"]
    assert [way for way in granted if newest not in granted[way]] == []


def test_no_mind_has_the_grant_until_the_person_gives_it(shared):
    shared.memory.store("gate code 4471")
    assert "recall_private" not in str(shared.arbiter.show_grants()["minds"])
    plain = shared.json("mind", "add", "plain", "--grant", "recall_ordinary")["token"]
    trusted = shared.json("mind", "add", "trusted", "--grant", "recall_private")["token"]
    assert Memory(shared.socket, plain).found("gate code") == []
    assert Memory(shared.socket, trusted).found("gate code") == ["gate code 4471"]
    assert "recall_private" in shared.run("grants", "explain", "plain").stdout
    assert "4471" in shared.run("ask", "what is the gate code?").stdout
