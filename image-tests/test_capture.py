"""Hooks and fixes, as `yantrik connect` sets them up."""

import json
import secrets
import shlex

import pytest

from machine.base import PERSON
from steps import (
    MEMORY,
    add_mind,
    at_a_terminal,
    files_holding,
    guest_script,
    set_password,
    with_password,
)

MISSING = "ModuleNotFoundError: No module named 'wrenlib'"
SPOOL = "/var/lib/yantrik/spool"
# A busy test machine must not decide whether an answer comes in time.
PATIENT = "export YANTRIK_HOOK_MILLISECONDS=30000"


@pytest.fixture
def connect(machine, password):
    set_password(machine, password)
    machine.succeed(
        "git config --global user.name Test; git config --global user.email test@example.invalid\n"
        "git init -q api; echo 'import wrenlib' >api/app.py",
        PERSON,
    )

    def connect(*names):
        for name in names:
            machine.succeed(f"cd api; {with_password(password, f'yantrik connect {name}')}", PERSON)

    return connect


def agent(machine, name, *commands, first=PATIENT):
    script = guest_script("coding_agent.py", name, *commands)
    return machine.succeed(f"cd api; {first}; {script}", PERSON)


def activity(machine):
    return [(e["writer"], e["text"], e["status"]) for e in machine.yantrik("activity")["events"]]


def test_a_second_agent_is_told_what_the_first_tried(machine, connect):
    connect("claude", "gemini")
    tries = "python3 app.py", "mkdir vendor", "python3 app.py", "touch wrenlib.py", "python3 app.py"
    assert "Worked" not in agent(machine, "claude", *tries)

    machine.succeed("cd api; rm wrenlib.py; printf '\\n\\nimport os, wrenlib' >job.py", PERSON)
    told = agent(machine, "gemini", "python3 job.py").splitlines()
    assert [line.partition(" (noted")[0] for line in told[2:-1]] == [
        f"This error was met before: {MISSING}",
        "Worked:",
        "- touch wrenlib.py",
        "Did not work, so do not repeat:",
        "- mkdir vendor",
    ]
    asked = machine.succeed("cd api; { python3 job.py 2>&1 || :; } | yantrik fix", PERSON)
    assert "Worked\n  ✓ touch wrenlib.py" in asked
    assert "Did not work\n  ✗ mkdir vendor" in asked


def test_spooled_events_arrive_once_and_a_purge_leaves_no_trace_of_them(machine, connect, password):
    connect("claude")
    add_mind(machine, password, "boxed", "remember")
    secret = secrets.token_hex(16)
    payload = {"hook_event_name": "PostToolUse", "tool_name": "Bash"}
    boxed = json.dumps(payload | {"tool_input": {"command": "make quillfeather"}})
    in_sandbox = shlex.quote(f"echo {shlex.quote(boxed)} | yantrik-hook claude")

    machine.succeed(f"systemctl kill --signal=STOP {MEMORY}")
    agent(machine, "claude", "touch quillfeather", f"export API_TOKEN={secret}", first=":")
    run = with_password(password, f"yantrik mind run boxed -- sh -c {in_sandbox}")
    machine.succeed(f"cd api; {run}; rm quillfeather", PERSON)
    assert len([path for path in files_holding(machine, "quillfeather") if SPOOL in path]) == 2
    assert not files_holding(machine, secret)
    assert "Permission denied" in machine.fail(f"ls {SPOOL}", PERSON)
    assert "Permission denied" in machine.fail(f"cat {SPOOL}/$(id -u {PERSON}).jsonl", "daemon")

    machine.succeed(f"systemctl kill --signal=CONT {MEMORY}")
    machine.wait_until(lambda: not machine.succeed(f"ls {SPOOL}"), "the spool to empty")
    assert activity(machine) == [
        ("boxed", "make quillfeather", 0),
        ("claude", "export API_TOKEN=[redacted: secret]", 0),
        ("claude", "touch quillfeather", 0),
    ]
    machine.yantrik("forget", "--topic", "quillfeather", "--confirm")
    assert machine.yantrik("purge")["outcome"] == "clean"
    assert files_holding(machine, "quillfeather") == []


def test_typed_commands_and_commits_are_recorded_until_they_are_disconnected(machine, connect):
    def type_in(*lines):
        keys = "\n".join([" cd api", *lines, " exit 0", ""])
        machine.succeed(at_a_terminal("bash --login", ("$ ", keys)), PERSON)

    before = machine.succeed("cat .bashrc", PERSON)
    connect("shell", "git")
    type_in("python3 app.py", "yantrik remember The gate is green", "git add .; git commit -m One")
    machine.wait_until(lambda: len(activity(machine)) >= 3, "the commands to arrive")
    recorded = {
        ("shell", "python3 app.py", 1),
        ("git", "One", None),
        ("shell", "git add .; git commit -m One", 0),
    }
    assert set(activity(machine)) == recorded

    machine.succeed("cd api; yantrik disconnect shell git", PERSON)
    type_in("git commit --allow-empty -m Two")
    assert set(activity(machine)) == recorded
    assert machine.succeed("cat .bashrc", PERSON) == before
    machine.fail("test -e api/.git/hooks/post-commit", PERSON)
