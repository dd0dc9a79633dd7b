"""A backup file crosses the services' sandboxes, and makes a blank machine the same."""

import json

from machine.base import PERSON
from steps import FACT, QUERY, add_mind, best_hit, remember_the_fact, set_password, with_password

FORGOTTEN, WORDS = "The old lease ended in May", "five words guard this backup"
STATE = "/var/lib/yantrik"


def test_everything_comes_back_and_grants_wait_for_the_password(machine, password):
    def as_person(command):
        return machine.succeed(f"cd && {command}", PERSON)

    remember_the_fact(machine)
    signed = machine.yantrik("remember", "The van is red")["id"]
    proof = machine.yantrik("confirm", signed)["proof"]
    machine.yantrik("forget", machine.yantrik("remember", FORGOTTEN)["id"])
    machine.yantrik("remind", "Ring the vet", "--at", "tomorrow")
    as_person(f"echo {WORDS} | yantrik vault init; echo x{password} | yantrik vault store wifi")
    as_person("echo 'Answer in Welsh.' > .config/yantrik/MACHINE.md")
    set_password(machine, password)
    token = add_mind(machine, password, "coder", "recall_ordinary")
    made = json.loads(as_person(f"echo {WORDS} | yantrik backup all --encrypt --json"))
    assert made["holds"] == ["memory", "vault", "brain", "minds", "files"]
    assert as_person("stat -c %a all") == "600"
    assert "own files" in machine.fail(f"yantrik backup {STATE}/memory/memory.duckdb")

    machine.succeed(
        "systemctl stop yantrik.target yantrik-{memory,grants,vault,brain}.{socket,service}\n"
        f"find {STATE}/{{memory,grants,vault,brain}} -mindepth 1 -delete\n"
        f"find ~{PERSON}/.config/yantrik -mindepth 1 -delete\n"
        "systemctl start yantrik.target"
    )
    assert best_hit(machine) is None
    done = json.loads(as_person(f"echo {WORDS} | yantrik restore all --json"))
    assert done["minds"]["waiting"] == ["coder"]
    assert best_hit(machine) == FACT
    assert machine.yantrik("why", signed)["proof"] == proof
    assert machine.yantrik("forgotten")["tombstones"]
    assert "ring the vet" in as_person("yantrik remind").lower()
    as_person(f"echo {WORDS} | yantrik vault unlock")
    assert as_person("yantrik vault get wifi") == f"x{password}"
    assert as_person("cat .config/yantrik/MACHINE.md") == "Answer in Welsh."

    recall = f"YANTRIK_TOKEN={token} yantrik recall '{QUERY}'"
    assert "grants approve" in machine.fail(recall, PERSON)
    assert "password" in machine.fail("yantrik grants approve --yes", PERSON)
    as_person(with_password(password, "yantrik grants approve --yes"))
    assert FACT in as_person(recall)
    checks = {check["name"]: check["ok"] for check in machine.yantrik("doctor")["checks"]}
    assert checks["repairs"]
