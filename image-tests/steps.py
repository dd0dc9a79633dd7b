"""Things that a person does, shared by the container, package and QEMU tests."""

import json
import shlex
from itertools import chain
from pathlib import Path

from machine import Machine
from machine.base import PERSON

MEMORY = "yantrik-memory.service"
GRANTS = "yantrik-grants.service"
GATEWAY = "yantrik-gateway.service"
VAULT = "yantrik-vault.service"
BRAIN = "yantrik-brain.service"
PURGE = "yantrik-vault-purge.service"
GRANTS_FILE = "/home/yantrik/.config/yantrik/memory-grants.json"
GATEWAY_PORTS = {"127.0.0.1:7438", "127.0.0.1:7440"}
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


def notices(machine: Machine) -> list[dict]:
    """What is open after one tick."""
    return machine.yantrik("brain", "tick")["urges"]


def set_password(machine: Machine, password: str) -> str:
    return machine.succeed(f"printf '%s\\n' {password} {password} | yantrik password", PERSON)


def assert_sudo_needs(machine: Machine, password: str) -> None:
    assert "password" in machine.fail("sudo -kn true", PERSON)
    machine.fail(f"echo not-{password} | sudo -kS true", PERSON)
    assert machine.succeed(f"echo {password} | sudo -kS id -u", PERSON) == "0"


def with_password(password: str, command: str) -> str:
    return f"echo {password} | {command}"


def add_mind(machine: Machine, password: str, name: str, *grants: str, user: str = PERSON) -> str:
    """The new mind's token."""
    command = f"yantrik mind add {name} --json" + "".join(f" --grant {flag}" for flag in grants)
    return json.loads(machine.succeed(with_password(password, command), user))["token"]


def saving_grants(minds: dict[str, list[str]]) -> str:
    """A command line that saves the grants file as an editor does: private, and by rename."""
    text = json.dumps(
        {"minds": {name: dict.fromkeys(flags, True) for name, flags in minds.items()}}
    )
    new = f"{GRANTS_FILE}.new"
    return f"umask 077; echo {shlex.quote(text)} >{new}; mv {new} {GRANTS_FILE}"


def guest_script(name: str, *arguments: str) -> str:
    """A command line that runs a script of the guest folder with the package's Python."""
    source = (Path(__file__).parent / "guest" / name).read_text()
    return shlex.join(["/usr/lib/yantrik/bin/python", "-Ic", source, *arguments])


def at_a_terminal(command: str, *dialogue: tuple[str, str]) -> str:
    """A command line that runs `command` and, at each prompt in turn, types the keys."""
    return guest_script("typist.py", command, *chain(*dialogue))


def user_systemctl(arguments: str) -> str:
    """A command line for the account's own systemd, which the driver's commands are outside of."""
    return f"XDG_RUNTIME_DIR=/run/user/$UID systemctl --user {arguments}"


def wait_for_gateway(machine: Machine, port: int = 7438) -> None:
    """The first call starts it, and waits until it answers."""
    machine.succeed(f"curl --fail --silent --show-error http://127.0.0.1:{port}/v1/health")


def assert_an_edit_cuts_off_a_connected_mind(machine: Machine, token: str) -> None:
    """The token's mind is named coder, and may recall the fact."""
    wait_for_gateway(machine)
    narrow = saving_grants({"coder": ["remember"]})
    replies = machine.succeed(guest_script("mcp_mind.py", token, QUERY, narrow), PERSON)
    (failed_before, before), (failed_after, after) = json.loads(replies)
    assert (failed_before, failed_after) == (False, True), replies
    assert FACT in before
    assert FACT not in after
    assert "recall_ordinary" in after


def files_holding(
    machine: Machine, text: str, folders: str = "/dev/shm /etc /home /root /run /tmp /var"
) -> list[str]:
    """Every file that can change and has the text in its bytes, and "journal" if that shows it."""
    # In two halves, or the driver's copy of this command would be found.
    sought = f"'{text[:4]}''{text[4:]}'"
    return machine.run(
        f"set +e; grep -rlaiF -e {sought} {folders}\n"
        f"journalctl --sync; journalctl --all -o export | grep -laiF --label=journal -e {sought}"
    ).stdout.split()


def listeners(machine: Machine) -> set[str]:
    return {line.split()[4] for line in machine.succeed("ss -Hlntu").splitlines()}


def in_sandbox(machine: Machine, command: str, unit: str = MEMORY) -> str:
    """A command line that runs with a service's mounts, uid and capabilities."""
    pid, user = (machine.unit_property(unit, name) for name in ("MainPID", "User"))
    names = machine.unit_property(unit, "AmbientCapabilities").split()
    capabilities = ",".join(["-all", *(name.replace("cap_", "+") for name in names)])
    return (
        f"nsenter --target {pid} --mount --root --wd setpriv --clear-groups "
        f"--reuid {user} --regid {user} --inh-caps {capabilities} "
        f"--ambient-caps {capabilities} {command}"
    )
