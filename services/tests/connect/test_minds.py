"""The mind and token of a connected tool, and the command's own behaviour."""

import json
import os
import pty
import subprocess

import httpx2
import pytest

from tests.connect.person import FILES, Person, mode_of, snapshot
from tests.support.hooks import GRANTS
from tests.support.machine import BIN, Memory
from yantrik.hooks import agents

AGENTS = sorted([*FILES, "claude-desktop", "copilot", "cursor", "opencode", "vscode"])
TOOLS = [*AGENTS, "git", "shell", "openclaw"]


@pytest.fixture
def equipped(person):
    """With a shell and a repository."""
    person.write(".bashrc", "alias ll='ls -l'\n")
    person.sh("git init -q")
    return person


def everything(person):
    return snapshot(person.home), snapshot(person.machine.config), set(person.minds())


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_gets_a_mind_with_three_grants_and_a_private_token(equipped, tool):
    said = equipped.run("connect", tool)
    assert f"Added the mind {tool}, with recall_ordinary, remember, forget" in said
    token = equipped.token(tool)
    who = Memory(equipped.machine.home / "run/grants.sock", token).whoami()
    assert (who["name"], set(who["grants"])) == (tool, set(GRANTS))
    assert mode_of(equipped.token_file(tool)) == 0o600
    assert mode_of(equipped.token_file(tool).parent) == 0o700
    assert token in str(snapshot(equipped.machine.config))
    assert token not in str(snapshot(equipped.home))
    assert (token in said) == (tool == "openclaw")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_second_connect_changes_nothing_and_disconnect_undoes_the_first(equipped, tool):
    before = snapshot(equipped.home)
    equipped.run("connect", tool)
    connected = everything(equipped)
    assert "already connected" in equipped.run("connect", tool)
    assert everything(equipped) == connected

    assert f"Removed the mind {tool}" in equipped.run("disconnect", tool)
    assert (snapshot(equipped.home), equipped.minds()) == (before, {})
    assert not equipped.token_file(tool).exists()
    assert "was not connected" in equipped.run("disconnect", tool)


@pytest.mark.parametrize("command", ["connect", "disconnect"])
def test_a_dry_run_shows_what_would_change_and_changes_nothing(equipped, command):
    if command == "disconnect":
        equipped.run("connect", *TOOLS)
    before = everything(equipped)
    shown = equipped.json(command, *TOOLS, "--dry-run")["tools"]
    said = equipped.run(command, *TOOLS, "--dry-run")
    assert everything(equipped) == before
    assert f"Would change {equipped.home / '.bashrc'}" in said
    assert f"{'+' if command == 'connect' else '-'}_yantrik_hook()" in said

    def outline(tools):
        return [(t["mind"], [(f["path"], f["diff"]) for f in t["files"]]) for t in tools]

    assert outline(equipped.json(command, *TOOLS)["tools"]) == outline(shown)
    assert everything(equipped) != before


def test_openclaw_is_given_settings_that_the_http_api_accepts(person):
    said = person.run("connect", "openclaw")
    plugin = json.loads(said[said.index("{") : said.index("}") + 1])
    person.machine.launch("gateway")
    try:
        codes = [
            httpx2.get(
                f"{plugin['baseUrl']}/v1/stats",
                headers={"Authorization": f"Bearer {key}"},
                trust_env=False,
                timeout=60,
            ).status_code
            for key in (plugin["apiKey"], "wrong")
        ]
    finally:
        person.machine.halt("gateway")
    assert codes == [200, 401]
    assert snapshot(person.home) == {}


def test_a_mind_that_the_person_added_keeps_its_token_unless_they_say_so(person):
    old = person.json("mind", "add", "claude", "--grant", "recall_ordinary")["token"]
    assert "yantrik connect claude --new-token" in person.run("connect", "claude", code=2)
    assert snapshot(person.home) == {}

    assert person.report("connect", "claude", "--new-token")["mind"] == "renew"
    assert person.token("claude") != old
    assert person.minds()["claude"]["grants"] == ["recall_ordinary"]
    assert "Left the mind claude as it is" in person.run("disconnect", "claude")
    assert "claude" in person.minds()


def test_a_mind_that_the_person_gave_a_new_token_outlasts_disconnect(person):
    person.run("connect", "claude")
    person.run("mind", "rotate", "claude")
    assert person.report("disconnect", "claude")["mind"] == "keep"
    assert "claude" in person.minds()


def test_a_mind_that_was_removed_is_added_again_and_is_never_said_to_stay(person):
    person.run("connect", "claude")
    person.run("mind", "remove", "claude")
    assert person.report("connect", "claude")["mind"] == "add"
    person.run("mind", "remove", "claude")
    assert person.report("disconnect", "claude")["mind"] == "none"
    assert snapshot(person.home) == {}


def told_of(person, name):
    """Whether the list calls it connected, and what the doctor says."""
    (tool,) = [
        tool
        for tool in json.loads(person.run("connect", "--json"))["tools"]
        if tool["name"] == name
    ]
    checks = person.json("doctor", code=1)["checks"]  # some services are not running
    (check,) = [check for check in checks if check["name"] == "connections"]
    return tool["connected"], check["ok"], check["summary"]


@pytest.mark.parametrize(
    ("damage", "cause", "options"),
    [
        (lambda person: person.run("mind", "remove", "claude"), "mind was removed", []),
        (lambda person: person.run("mind", "rotate", "claude"), "no longer works", ["--new-token"]),
        (lambda person: person.token_file("claude").unlink(), "token is gone", ["--new-token"]),
        (lambda person: person.write(".claude/settings.json", "{}"), "no longer have", []),
    ],
    ids=["removed", "rotated", "no token", "no hooks"],
)
def test_a_connection_that_broke_is_told_with_the_command_that_mends_it(
    person, damage, cause, options
):
    person.run("connect", "claude")
    damage(person)
    connected, ok, summary = told_of(person, "claude")
    assert (connected, ok) == (False, False)
    assert cause in summary
    assert f"Run: {' '.join(['yantrik connect claude', *options])}." in summary
    assert summary in person.run("connect")
    person.run("connect", "claude", *options)
    assert told_of(person, "claude") == (True, True, "claude")


@pytest.mark.parametrize("agent", FILES)
def test_connecting_after_an_upgrade_adds_the_new_events(person, monkeypatch, agent):
    with monkeypatch.context() as earlier:
        for event in ("on_stop", "on_compact"):
            earlier.setattr(agents.load(agent), event, "")
        person.run("connect", agent)
    before = person.hooks(agent)
    assert f"To update them: yantrik connect {agent}" in person.run("connect")
    person.run("connect", agent)
    new = {"AfterAgent", "PreCompress"} if agent == "gemini" else {"Stop", "PreCompact"}
    assert person.hooks(agent) == before | dict.fromkeys(new, before["SessionStart"]) != before
    assert "To update" not in person.run("connect")
    person.run("disconnect", agent)
    assert snapshot(person.home) == {}


def test_the_older_kimi_cli_is_never_called_connected(person):
    person.run("connect", "kimi")
    person.write(".kimi/config.toml", "")
    connected, ok, summary = told_of(person, "kimi")
    assert (connected, ok, "older kimi-cli" in summary) == (False, False, True)
    person.run("disconnect", "kimi")
    before = everything(person)
    assert "Install Kimi Code" in person.run("connect", "kimi", code=1)
    assert everything(person) == before
    person.write(".kimi-code/config.toml", "")
    assert "Only Kimi Code runs these hooks" in person.run("connect", "kimi")


def test_what_a_tool_wrote_outlasts_disconnect(person):
    person.run("connect", "kimi")
    Memory(person.machine.socket, person.token("kimi")).store("The boiler is serviced in May")
    person.run("disconnect", "kimi")
    assert "boiler" in person.run("list", "--writer", "kimi")


@pytest.mark.parametrize("command", ["connect", "disconnect"])
def test_a_mind_may_not_connect_or_disconnect_tools(person, command):
    person.run("connect", "claude")
    before = everything(person)
    said = person.run(command, "claude", "codex", code=5, YANTRIK_TOKEN=person.token("claude"))
    assert "only the person" in said
    assert everything(person) == before


def test_with_the_services_down_connect_changes_nothing_but_a_dry_run_works(stopped, tmp_path):
    person = Person(stopped, tmp_path / "person")
    assert "yantrik up" in person.run("connect", "claude", code=3)
    assert "Would create" in person.run("connect", "claude", "--dry-run")
    assert snapshot(person.home) == snapshot(stopped.config) == {}


def test_with_the_services_down_disconnect_takes_the_hooks_out(person, stopped):
    person.run("connect", "claude")
    stopped.config.rmdir()
    stopped.config.symlink_to(person.machine.config)
    said = person.run("disconnect", "claude", YANTRIK_HOME=str(stopped.home))
    assert "yantrik mind remove claude" in said
    assert snapshot(person.home) == {}
    assert not person.token_file("claude").exists()


def test_a_damaged_grants_file_stops_connect_but_not_disconnect(person):
    person.run("connect", "claude")
    sound = (path := person.machine.grants_file).read_text()
    path.write_text("{")
    try:
        assert "Mend the grants file first" in person.run("connect", "codex", code=1)
        person.run("disconnect", "claude")
    finally:
        path.write_text(sound)
    assert (snapshot(person.home), person.minds()) == ({}, {})


def test_with_no_name_it_lists_what_it_finds_and_connects_nothing(person):
    person.env["PATH"] = str(person.write("bin/kimi", "", 0o755).parent)
    person.write(".codex/config.toml", "")
    person.run("connect", "claude")
    tools = person.json("connect")["tools"]
    assert [tool["name"] for tool in tools] == TOOLS
    assert [tool["name"] for tool in tools if tool["found"]] == ["claude", "codex", "kimi"]
    assert [tool["name"] for tool in tools if tool["connected"]] == ["claude"]
    assert person.run("connect").endswith(":\n  yantrik connect codex\n  yantrik connect kimi\n")
    assert set(person.minds()) == {"claude"}


def test_at_a_terminal_it_offers_each_tool_that_it_finds(person):
    person.write(".codex/config.toml", "")
    person.write(".gemini/settings.json", "{}")
    keyboard, terminal = pty.openpty()
    with os.fdopen(keyboard, "r+b", 0) as keys, os.fdopen(terminal, "r+b", 0) as screen:
        keys.write(b"y\nn\n")
        subprocess.run(
            [BIN / "yantrik", "connect"],
            env=person.env | {"PATH": os.devnull},
            cwd=person.home,
            stdin=screen,
            stdout=screen,
            timeout=120,
            check=True,
        )
    assert set(person.minds()) == {"codex"}


def test_an_unknown_tool_is_refused_with_the_known_ones(person):
    assert "'openclaw'" in person.run("connect", "emacs", code=2)
