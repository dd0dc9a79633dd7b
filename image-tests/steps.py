"""Things that a person does, shared by the container, package and QEMU tests."""

from machine import Machine
from machine.base import PERSON

MEMORY = "yantrik-memory.service"
PROMPT = "yantrik@yantrik"
FACT = "The spare key is under the blue flowerpot"
# It shares no word with the fact, so only a search by meaning can find it.
QUERY = "where did I hide something to unlock a door?"
DISTRACTIONS = ("My dentist is Dr Rao on Mill Street", "I prefer tabs over spaces in Go code")


def remember_the_fact(machine: Machine, user: str = PERSON) -> None:
    for text in (DISTRACTIONS[0], FACT, DISTRACTIONS[1]):
        assert machine.yantrik("remember", text, user=user)["outcome"] == "stored"


def best_hit(machine: Machine, user: str = PERSON) -> str | None:
    hits = machine.yantrik("recall", QUERY, user=user)["hits"]
    return hits[0]["text"] if hits else None


def set_password(machine: Machine, password: str) -> str:
    return machine.succeed(f"printf '%s\\n' {password} {password} | yantrik password", PERSON)


def assert_sudo_needs(machine: Machine, password: str) -> None:
    assert "password" in machine.fail("sudo -kn true", PERSON)
    machine.fail(f"echo not-{password} | sudo -kS true", PERSON)
    assert machine.succeed(f"echo {password} | sudo -kS id -u", PERSON) == "0"


def in_sandbox(machine: Machine, command: str) -> str:
    """A command line that runs with the memory service's mounts, uid and capabilities."""
    pid = machine.unit_property(MEMORY, "MainPID")
    names = machine.unit_property(MEMORY, "AmbientCapabilities").split()
    capabilities = ",".join(["-all", *(name.replace("cap_", "+") for name in names)])
    return (
        f"nsenter --target {pid} --mount --root --wd setpriv --clear-groups "
        f"--reuid yantrik-memory --regid yantrik-memory --inh-caps {capabilities} "
        f"--ambient-caps {capabilities} {command}"
    )
