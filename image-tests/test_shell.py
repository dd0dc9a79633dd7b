"""The shell and its apps as user units of the person's. The tests share one boot."""

import json
import shlex

import pytest

import vm
from machine import Container
from machine.base import PERSON
from steps import PROMPT, guest_script, user_systemctl, wait_for_gateway

SHELL = "yantrik-shell.service"
ACTION = "yos act terminal run command='echo ran >>runs'"
OWN_APP = '''"""A bell."""
from yantrik.shell.kit import Arguments, Grade, action

@action(Grade.SAFE)
def ring(call, args: Arguments):
    return {"by": call.caller.name}
'''


@pytest.fixture(scope="module")
def machine(image_root, worker_id):
    with Container(image_root, vm.BUILD / f"test-results/shell-{worker_id}") as booted:
        booted.wait_for_console(PROMPT)
        yield booted


def act(machine, words):
    return json.loads(machine.succeed(f"yos act {words} --json", PERSON))


def of_unit(machine, unit, name):
    return machine.succeed(user_systemctl(f"show --value --property={name} {unit}"), PERSON)


def add_mind(machine, name):
    return machine.yantrik("mind", "add", name, "--grant", "act", user="root")["token"]


def shell_status(machine):
    services = json.loads(machine.run("yantrik status --json", PERSON).stdout)["services"]
    return next(service for service in services if service["name"] == "shell")


def test_it_sleeps_until_it_is_called(machine, record_property):
    machine.succeed("systemctl restart yantrik-apps", PERSON)
    machine.succeed("yantrik status; yantrik doctor; yantrik welcome", PERSON)
    assert of_unit(machine, SHELL, "ActiveState") == "inactive"

    timed = machine.run("TIMEFORMAT=%R; time yos describe shell", PERSON)
    assert "open_app (standard)" in timed.stdout
    assert of_unit(machine, SHELL, "ActiveState") == "active"
    assert shell_status(machine)["summary"] == of_unit(machine, SHELL, "StatusText")
    record_property("first_call_seconds", timed.stderr.strip())
    record_property("rss_kib", machine.succeed(f"ps -o rss= {of_unit(machine, SHELL, 'MainPID')}"))

    assert act(machine, "shell open_app name=notes")["text"].startswith("notes:")
    sockets = "/run/yantrik/{shell,app-{shell,notes,files,system,terminal}}.sock"
    assert machine.succeed(f"stat -L -c %F {sockets}").split() == ["socket"] * 6


def test_the_system_app_reads_real_units_and_the_journal(machine):
    for scope, unit in (("no", "yantrik-memory.service"), ("yes", SHELL)):
        [found] = act(machine, f"system units match={unit} user={scope}")["units"]
        assert found["active"] == "active"
    assert "Ready" in str(act(machine, "system journal unit=yantrik-memory.service")["lines"])


def test_a_sandboxed_mind_runs_a_command_once_the_person_approves(machine):
    def as_mind(script):
        run = "yantrik mind run hands --project /home/yantrik/project -- bash -c"
        return machine.run(f"{run} {shlex.quote(script)} </dev/null").output

    add_mind(machine, "hands")
    machine.succeed("mkdir project; touch runs", PERSON)
    refusal = as_mind(ACTION)
    assert "GRANT: terminal.run is dangerous" in refusal
    request = refusal.split("grant=")[1].strip()
    granted = f"{ACTION} --grant {request}"
    tried = as_mind(f"unset YANTRIK_TOKEN; yos act shell approve id={request}; {granted}")
    assert "GRANT: shell.approve is for the person" in tried
    assert machine.succeed("cat runs", PERSON) == ""

    act(machine, f"shell approve id={request}")
    assert "unknown, used or expired" in as_mind(f"{granted}; {granted}")
    assert machine.succeed("cat runs", PERSON) == "ran"


def test_the_gateway_wakes_the_shell_for_an_app_of_the_persons_own(machine):
    folder = ".config/yantrik/apps"
    machine.succeed(f"mkdir {folder}; echo {shlex.quote(OWN_APP)} >{folder}/bell.py", PERSON)
    machine.succeed(user_systemctl(f"stop {SHELL}"), PERSON)
    wait_for_gateway(machine)
    call = json.dumps({"app": "bell", "action": "ring"})
    reply = machine.succeed(guest_script("mcp_call.py", add_mind(machine, "far"), "os_act", call))
    assert json.loads(reply)["result"] == {"by": "far"}

    machine.succeed(user_systemctl(f"stop {SHELL}"), PERSON)
    listed = [app["app"] for app in json.loads(machine.succeed("yos ls --json", PERSON))["apps"]]
    assert [listed.count(name) for name in ("bell", "notes", "shell")] == [1, 1, 1]


def test_another_account_is_refused_and_gets_no_shell_of_its_own(machine):
    machine.succeed("useradd -m -u 1001 guest; systemctl start user@1001.service")
    assert "list_notes" in machine.succeed("yos describe notes", PERSON)
    for command in ("yos describe notes", "yos act shell open_app name=notes"):
        assert "GRANT: uid 1001 is not the account" in machine.fail(command, "guest")
    states = user_systemctl("is-active yantrik-shell.socket yantrik-consolidate.timer")
    assert machine.run(states, "guest").stdout.split() == ["inactive"] * 2
    assert machine.succeed(states, PERSON).split() == ["active"] * 2


def test_with_no_model_the_companion_still_remembers(machine):
    machine.succeed("yantrik chat -m 'remember that the boiler is serviced in October'", PERSON)
    hit = machine.yantrik("recall", "boiler")["hits"][0]
    assert (hit["text"], hit["writer"]) == ("The boiler is serviced in October", "person")
    machine.succeed(user_systemctl("restart yantrik-shell.service"), PERSON)
    assert "boiler is serviced" in machine.succeed("yantrik conversations boiler", PERSON)


def test_the_timer_is_armed_and_its_run_needs_no_model(machine):
    assert of_unit(machine, "yantrik-consolidate.timer", "NextElapseUSecRealtime")
    machine.succeed(user_systemctl("start yantrik-consolidate.service"), PERSON)
    assert of_unit(machine, "yantrik-consolidate.service", "ExecMainStartTimestamp")


def test_systemd_finds_no_fault_in_the_user_units(machine):
    verify = "XDG_RUNTIME_DIR=/run/user/$UID systemd-analyze --user verify yantrik-*"
    checked = machine.run(f"cd /usr/lib/systemd/user; {verify}", PERSON)
    assert (checked.status, checked.output) == (0, "")


def test_status_fails_while_a_bad_setting_stops_the_shell(machine):
    settings = "/etc/yantrik/conf.d/90-bad.toml"
    machine.succeed(user_systemctl(f"stop {SHELL}"), PERSON)
    machine.succeed(f"printf '[shell]\\nceiling = 3\\n' >{settings}")
    try:
        assert "systemctl --user status" in machine.fail("yos describe notes", PERSON)
        assert not shell_status(machine)["ok"]
    finally:
        machine.succeed(f"rm {settings}")
    assert shell_status(machine)["ok"]
