import json
import shlex
import sys

import pytest

from tests.support.machine import Memory
from yantrik.surface.client import RemoteError


@pytest.fixture
def alone(stopped):
    return stopped.launch("grants")


def whoami(machine, token):
    return Memory(machine.home / "run/grants.sock", token=token).whoami()


def editor(old, new):
    change = f"file.write_text(file.read_text().replace({old!r}, {new!r}))"
    script = f"import pathlib, sys; file = pathlib.Path(sys.argv[1]); {change}"
    return {"VISUAL": shlex.join([sys.executable, "-c", script])}


def test_a_mind_is_added_rotated_and_removed(alone):
    first = alone.json(
        "mind", "add", "Claude", "--grant", "remember", "forget", "-g", "act,believe"
    )
    assert whoami(alone, first["token"])["grants"] == ["remember", "believe", "forget", "act"]
    assert "already added" in alone.run("mind", "add", "claude", code=2).stderr
    second = alone.run("mind", "rotate", "claude").stdout.split()[7]
    assert whoami(alone, second)["name"] == "claude"
    with pytest.raises(RemoteError, match="no known mind"):
        whoami(alone, first["token"])
    listed = alone.run("mind", "list").stdout
    assert "remember, believe, forget, act" in listed
    assert "can act as you" in listed
    alone.run("mind", "remove", "claude")
    with pytest.raises(RemoteError, match="no known mind"):
        whoami(alone, second)
    assert list(json.loads(alone.grants_file.read_text())["minds"]) == ["companion"]
    alone.run("mind", "remove", "claude", code=4)


def test_adding_a_mind_approves_only_the_grants_given(alone):
    alone.set_grants("claude", "recall_health")
    alone.set_grants("codex", "remember")
    added = alone.json("mind", "add", "claude", "--grant", "remember", "--namespace", "Work")
    assert (added["grants"], added["namespaces"]) == (["remember"], ["Work"])
    waiting = {mind["name"]: mind["waiting"] for mind in alone.json("grants")["minds"]}
    assert waiting == {"claude": ["recall_health"], "codex": ["remember"]}
    assert "waits for: yantrik grants approve" in alone.run("status", code=3).stdout


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["claude", "--grant", "remeber"], "Did you mean 'remember'?"),
        (["claude", "--grant", "credentials"], "Credentials can never be granted"),
        (["claude", "--namespace", ""], "needs a name"),
        (["claude", "--namespace", "household"], "add --grant household"),
        (["person"], "is taken"),
        (["../x"], "up to 32 letters"),
    ],
)
def test_a_bad_name_or_flag_is_refused_and_nothing_is_written(stopped, args, said):
    assert said in stopped.run("mind", "add", *args, code=2).stderr
    assert not stopped.grants_file.exists()


def test_adding_a_mind_leaves_a_damaged_file_as_it_is(alone):
    alone.grants_file.write_text('{"minds": {')
    assert "Mend the grants file" in alone.run("mind", "add", "claude", code=1).stderr
    assert alone.grants_file.read_text() == '{"minds": {'


def test_edit_saves_a_sound_file_approves_nothing_and_keeps_a_damaged_one_aside(alone):
    shown = alone.run("grants", "edit", **editor('"act"', '"recall_health"')).stdout
    assert "+ recall_health" in shown
    assert alone.json("grants", "show")["minds"][0]["grants"][-1] == "forget"
    sound = alone.grants_file.read_text()
    refused = alone.run("grants", "edit", code=1, **editor("true\n", "true,\n")).stderr
    assert "Remove the comma" in refused
    assert alone.grants_file.read_text() == sound
    draft = refused.split()[-1]
    assert "Remove the comma" in alone.run("grants", "check", draft, code=1).stdout


def test_edit_brings_back_a_lost_file_from_the_baseline(alone):
    token = alone.token("claude", "remember")
    alone.grants_file.unlink()
    assert whoami(alone, token)["trouble"]
    alone.run("grants", "edit", VISUAL="true")
    assert whoami(alone, token)["grants"] == ["remember"]


def test_explain_gives_the_reason_for_each_grant_and_the_last_refusals(shared):
    claude = shared.mind("claude", "remember")
    shared.set_grants("claude", "remember", "believe")
    with pytest.raises(RemoteError):
        claude.recall(query="anything")
    lines = {
        line.split()[0]: line
        for line in shared.run("grants", "explain", "claude").stdout.splitlines()
        if line
    }
    assert "granted and approved" in lines["remember"]
    assert "waits for approval" in lines["believe"]
    assert "not in its entry" in lines["recall_health"]
    assert any("recall  denied: no grant" in line for line in lines.values())
    assert "Did you mean 'claude'" in shared.run("grants", "explain", "claud", code=4).stderr


def test_without_systemd_status_says_that_grants_are_advisory(whole):
    assert "Grants are advisory" in whole.run("status").stdout


def test_a_minds_token_is_redacted_from_memories(shared):
    token = shared.token("claude", "remember")
    assert shared.memory.remember(text=f"Claude connects with {token} now")["redacted"]
    assert shared.files_holding("Claude connects with")
    assert shared.files_holding(token) == []
