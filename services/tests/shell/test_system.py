"""systemctl and journalctl are stand-ins on the shell's PATH: no test reaches the host's."""

import json

import pytest

from tests.support.apps import fake_key, fake_token, refusal
from yantrik.host.paths import locate
from yantrik.shell.apps.support.systemd_tools import systemctl
from yantrik.shell.kit import Call, Refusal
from yantrik.surface.callers import PERSON

UNITS = """\
cron.service loaded active running Regular background program processing daemon
tmp.mount    loaded active mounted Temporary Directory
web.service  loaded failed failed  The web server
"""


@pytest.fixture(autouse=True)
def _stand_ins(desk):
    answers(desk, "systemctl", "")
    answers(desk, "journalctl", "")


def answers(desk, program, text):
    desk.put(f".{program}", text)
    desk.program(program, f'echo "$*" >> ~/.calls; cat ~/.{program}')


def calls(desk):
    return (desk.home / ".calls").read_text()


def log(desk, messages):
    entry = {"__REALTIME_TIMESTAMP": "1700000000000000", "SYSLOG_IDENTIFIER": "web"}
    rows = [json.dumps(entry | {"MESSAGE": message}) for message in reversed(messages)]
    answers(desk, "journalctl", "\n".join(rows))


def messages(result):
    return [line.partition(" web: ")[2] for line in result["lines"]]


def test_the_state_holds_still(mind):
    before = mind.system.describe()
    resources = mind.system.resources()
    assert 0 < resources["memory"]["available_mib"] <= resources["memory"]["total_mib"]
    assert resources["disks"][0]["path"] == "/"
    assert set(resources["processes"][0]) == {"pid", "name", "memory_mib"}
    assert mind.system.describe() == before


def test_units_come_failed_first(desk, mind):
    answers(desk, "systemctl", UNITS)
    found = mind.system.units()["units"]
    assert [unit["unit"] for unit in found] == ["web.service", "cron.service", "tmp.mount"]
    assert found[0]["description"] == "The web server"
    assert mind.system.units(match="CRON", user=True)["total"] == 1
    assert "--user" in calls(desk)


def test_the_journal_is_cleaned_for_the_person_too(desk, person):
    log(desk, ["started", list(b"\x1b[31mred\x1b[0m"), f"using {fake_token()}", None])
    result = person.system.journal(unit="web", priority="err", since="-2h")
    assert messages(result) == ["started", "red", "using [redacted: github-token]", ""]
    assert result["lines"][0].startswith("2023-11-14T22:13:20+00:00")
    assert "--unit=web --priority=err --since=-2h" in calls(desk)


def test_a_key_that_spans_entries_is_redacted_before_the_cut(desk, person):
    log(desk, ["before", *fake_key().splitlines(), "after"])
    result = person.system.journal(lines=3)
    assert messages(result) == ["before", "[redacted: private-key]", "after"]


def test_a_mind_gets_the_newest_lines_that_fit(desk, mind):
    log(desk, [f"{number} {'word ' * 300}" for number in range(20)])
    first = mind.system.journal()
    assert first["truncated"]
    assert len(json.dumps(first["lines"], ensure_ascii=False)) <= 8000
    older = mind.system.journal(offset=first["next_offset"])
    numbers = [int(message.split()[0]) for message in messages(older) + messages(first)]
    assert numbers == list(range(20 - len(numbers), 20))


def test_controlling_a_unit_waits_for_the_person(desk, mind):
    answers(desk, "systemctl", "active\n")
    assert refusal(mind.system.control_unit, unit="web", verb="restart").approval
    assert not (desk.home / ".calls").exists()
    result = desk.approved(mind.system, "control_unit", unit="web", verb="restart")
    assert result["active"] == "active"
    assert "restart -- web" in calls(desk)


def test_what_nobody_is_asked_to_approve(desk, mind):
    for unit in ("yantrik-grants.service", "*", "--all", "/tmp/x.service", "a b", ""):
        assert refusal(mind.system.control_unit, unit=unit, verb="stop").approval is None
    assert "'start'" in str(refusal(mind.system.control_unit, unit="web", verb="mask"))


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("System has not been booted with systemd as init system", "systemd is not running"),
        ("Failed to stop web.service: Interactive authentication required.", "sudo"),
        ("Failed to stop web.service: Unit web.service not loaded.", "no such unit"),
    ],
)
def test_a_failure_names_its_cause(desk, person, said, told):
    desk.program("systemctl", f"echo '{said}' >&2; exit 1")
    assert told in str(refusal(person.system.control_unit, unit="web", verb="stop"))


def test_without_a_journal_or_systemctl(desk, person, monkeypatch, tmp_path):
    desk.program("journalctl", "echo 'No journal files were found.' >&2")
    assert "no journal here" in str(refusal(person.system.journal))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refusal, match="systemctl is not installed"):
        systemctl(Call(PERSON, locate()), "list-units", user=False)
