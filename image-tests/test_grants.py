"""The arbiter under the image's own systemd, where only the password can widen a grant."""

import json

import pytest

from machine.base import PERSON
from steps import (
    FACT,
    GRANTS,
    GRANTS_FILE,
    add_mind,
    assert_sudo_needs,
    at_a_terminal,
    saving_grants,
    set_password,
    with_password,
)

STATE = "/var/lib/yantrik/grants"


@pytest.fixture
def coder(machine, password):
    """Runs a yantrik command as a mind that may recall, on a machine that knows the fact."""
    machine.yantrik("remember", FACT)
    set_password(machine, password)
    token = add_mind(machine, password, "coder", "recall_ordinary")
    return lambda command: machine.run(f"YANTRIK_TOKEN={token} yantrik {command}", PERSON)


def may_remember(coder):
    result = coder("remember 'The van is red'")
    assert result.status in (0, 5), result.output
    return result.status == 0


def test_adding_the_first_mind_makes_the_person_choose_a_password(machine, password):
    add = "yantrik mind add coder --grant remember"
    assert "yantrik password" in machine.fail(add, PERSON)
    assert "coder" not in machine.succeed("yantrik mind list", PERSON)

    prompts = ("New password:", "Retype new password:", "Password of yantrik:")
    shown = machine.succeed(at_a_terminal(add, *((p, f"{password}\n") for p in prompts)), PERSON)
    assert password not in shown
    assert "coder" in machine.succeed("yantrik mind list", PERSON)
    assert_sudo_needs(machine, password)


def test_every_widening_needs_the_password(machine, coder, password):
    machine.succeed(saving_grants({"coder": ["recall_ordinary", "remember"]}), PERSON)
    for command in ("grants approve --yes", "mind add other", "mind rotate coder"):
        assert "password" in machine.fail(f"yantrik {command}", PERSON)
        assert "password" in machine.fail(with_password("wrong", f"yantrik {command}"), PERSON)
    # Nor does it ride on a sudo that the person has just used.
    just_now = f"echo {password} | sudo -S true; sudo -n echo ticket"
    assert "ticket" in machine.fail(f"{just_now}; yantrik grants approve --yes", PERSON)
    assert not may_remember(coder)

    machine.succeed(with_password(password, "yantrik grants approve --yes"), PERSON)
    assert may_remember(coder)
    machine.succeed(with_password(password, "yantrik mind rotate coder"), PERSON)
    assert not may_remember(coder)


def test_root_runs_no_code_from_the_persons_folders(machine, password):
    set_password(machine, password)
    planted = ["json.py", ".local/lib/python3.13/site-packages/usercustomize.py"]
    for file in planted:
        code = "import os; os.mkdir('/tmp/ran-as-%d' % os.getuid())"
        machine.succeed(f'mkdir -p $(dirname {file}); echo "{code}" >{file}', PERSON)
    add_mind(machine, password, "coder")
    machine.succeed("python3 -c pass", PERSON)
    assert machine.succeed("ls -d /tmp/ran-as-*") == "/tmp/ran-as-1000"


def test_the_persons_uid_cannot_widen_by_the_socket_the_baseline_or_a_restart(machine, coder):
    machine.succeed(saving_grants({"coder": ["recall_ordinary", "remember"]}), PERSON)
    seen = json.loads(machine.succeed("yos act grants show_grants --json", PERSON))["fingerprint"]
    approve = f"yos act grants approve seen={seen}"
    for action in ("add_mind name=other", "rotate_token name=coder", "open_run name=coder"):
        assert "password" in machine.fail(f"yos act grants {action}", PERSON)
    assert "password" in machine.fail(approve, PERSON)

    assert "coder" in machine.succeed(f"cat {STATE}/minds.json")
    for write in (f"echo >{STATE}/minds.json", f"touch {STATE}/new", f"mv {STATE} {STATE}.old"):
        assert "Permission denied" in machine.fail(write, PERSON)

    machine.succeed(f"systemctl restart {GRANTS}", PERSON)
    assert FACT in coder("list").stdout
    assert not may_remember(coder)
    machine.succeed(approve)
    assert may_remember(coder)


def test_a_private_file_saved_by_rename_narrows_at_once_and_for_good(machine, coder):
    machine.succeed("chmod 700 ~ ~/.config ~/.config/yantrik", PERSON)
    machine.succeed(saving_grants({"coder": ["recall_ordinary"]}), PERSON)
    assert FACT in coder("list").stdout
    machine.succeed(saving_grants({"coder": []}), PERSON)
    assert coder("list").status == 5
    machine.succeed(f"systemctl stop {GRANTS}", PERSON)
    machine.succeed(saving_grants({"coder": ["recall_ordinary"]}), PERSON)
    assert "yantrik grants approve" in coder("list").stderr


def test_a_replaced_folder_does_not_leave_the_old_grants_in_force(machine, coder):
    machine.succeed(saving_grants({"coder": ["recall_ordinary"]}), PERSON)
    assert FACT in coder("list").stdout
    assert "FAIL" not in coder("status").stdout
    machine.succeed("cd ~/.config; mkdir new; mv yantrik old; mv new yantrik", PERSON)
    machine.succeed(saving_grants({"coder": []}), PERSON)
    machine.wait_until(lambda: "needs the grant" in coder("list").stderr, "the new file to apply")


def test_a_damaged_files_line_and_cause_show_in_systemctl_status(machine, coder):
    def status():
        return machine.succeed(f"systemctl status --lines=0 {GRANTS}", PERSON)

    machine.succeed(f"cp {GRANTS_FILE} sound", PERSON)
    damaged = r'{"minds": {\n"coder": {},\n"coder": {}\n}}'
    machine.succeed(f"printf '{damaged}' >{GRANTS_FILE}", PERSON)
    machine.wait_until(lambda: "line 3: Duplicate id 'coder'" in status(), "the status line")
    assert coder("list").status == 5
    assert FACT in machine.succeed("yantrik list", PERSON)

    machine.succeed(f"mv sound {GRANTS_FILE}", PERSON)
    assert FACT in coder("list").stdout
    machine.wait_until(lambda: "Duplicate" not in status(), "the status line to clear")


def test_with_the_arbiter_down_minds_are_refused_and_the_person_is_not(machine, coder):
    machine.succeed(f"systemctl stop {GRANTS}", PERSON)
    assert FACT in coder("list").stdout  # its socket started it again

    machine.succeed(f"systemctl stop yantrik-grants.socket {GRANTS}", PERSON)
    refused = coder("list")
    assert refused.status == 5
    assert "arbiter" in refused.stderr
    assert FACT in machine.succeed("yantrik list", PERSON)
    assert machine.unit_property(GRANTS, "ActiveState") == "inactive"

    machine.succeed(f"systemctl start {GRANTS}", PERSON)
    assert FACT in coder("list").stdout
