"""What `connect` writes for each coding agent really works."""

import json
import re
import shlex

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.connect.person import FILES, snapshot
from tests.support.agents import Agent
from tests.support.hooks import Claude, Codex, Gemini, Kimi
from tests.support.machine import BIN

each_agent = pytest.mark.parametrize("agent", FILES)


def fire(person, agent, event, **fields):
    """Run the hooks whose event and matcher fit, as the agent would."""
    held = person.settings(FILES[agent][0])["hooks"]
    if agent == "kimi":
        groups = [hook | {"hooks": [hook]} for hook in held if hook["event"] == event]
    else:
        groups = held.get(event, [])
    payload = {"hook_event_name": event, "session_id": "one", "cwd": str(person.folder)} | fields
    for group in groups:
        if re.search(group.get("matcher", ""), fields.get("tool_name", "")):
            for hook in group["hooks"]:
                person.sh(hook["command"], json.dumps(payload), person.bare_env())


def stand_in(person, sort):
    """One that has no token of its own, and knows only what is in its settings."""

    class Connected(sort):
        def __init__(self):
            self.folder = person.folder

        def send(self, event, **fields):
            fire(person, sort.name, event, **fields)

    return Connected()


@pytest.mark.parametrize("sort", [Claude, Gemini, Codex, Kimi])
def test_the_hooks_that_were_written_record_a_whole_session(person, sort):
    person.sh(f"{shlex.quote(str(BIN / 'yantrik'))} connect {sort.name}")
    tool = stand_in(person, sort)
    tool.start()
    tool.prompt(said := f"The {sort.name} gateway is deployed with blue-green releases")
    tool.write("app.py", "print(1)\n")
    tool.report("make", 2, "make: *** No targets.  Stop.")
    tool.report("make all")
    tool.send("SessionEnd", reason="other")

    events = person.activity()
    assert [event["text"] for event in events[:-1]] == [said, "app.py", "make", "make all"]
    assert events[-1]["kind"] == "session_end"
    assert {event["writer"] for event in events} == {sort.name}


@pytest.mark.parametrize("agent", ["claude", "codex"])  # one in JSON, one in TOML
def test_the_mcp_entry_starts_and_answers_as_the_agents_mind(person, agent):
    person.run("connect", agent)
    entry = person.servers(agent)["yantrik"]
    client = Client(StdioServerParameters(**entry | {"env": person.bare_env() | entry["env"]}))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        stored = Agent(portal, client).result("remember", text=f"The {agent} key is in the shed")
    assert stored["id"] in person.run("list", "--writer", agent, "--json")


@each_agent
def test_the_mcp_entry_names_the_mind_and_holds_no_token(person, agent):
    person.run("connect", agent)
    assert person.servers(agent) == {
        "yantrik": {
            "command": str(BIN / "yantrik"),
            "args": ["mcp", "--as", agent],
            "env": {"YANTRIK_HOME": str(person.machine.home)},
        }
    }


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [("claude", 5, "Run: yantrik connect claude"), ("../claude", 2, "--as")],
)
def test_mcp_does_not_start_as_a_mind_that_is_not_connected(person, name, code, cause):
    assert cause in person.run("mcp", "--as", name, code=code)


def test_a_matcher_fits_whole_tool_names_only(person):
    person.run("connect", "claude")
    (group,) = person.settings(FILES["claude"][0])["hooks"]["PostToolUse"]
    tools = ["Write", "TodoWrite", "Bash", "BashOutput"]
    assert [tool for tool in tools if re.search(group["matcher"], tool)] == ["Write", "Bash"]


def test_timeouts_and_keys_are_those_that_each_agent_accepts(person):
    person.run("connect", "gemini", "codex", "kimi")
    gemini, codex, kimi = (
        person.settings(FILES[agent][0])["hooks"] for agent in ("gemini", "codex", "kimi")
    )
    assert gemini["SessionEnd"][0]["hooks"][0]["timeout"] == 3000
    assert codex["SessionEnd"][0]["hooks"][0]["timeout"] == 3
    assert {key for hook in kimi for key in hook} == {"event", "command", "matcher", "timeout"}


@pytest.mark.parametrize(
    ("tool", "step"),
    [
        ("claude", "trust a folder"),
        ("gemini", "GEMINI_CLI_TRUST_WORKSPACE=true"),
        ("codex", "/hooks"),
        ("kimi", "no trust step"),
    ],
)
def test_the_trust_step_is_named(person, tool, step):
    assert step in person.run("connect", tool)


@pytest.mark.parametrize(
    ("agent", "variable", "files"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", {"settings.json", ".claude.json"}),
        ("gemini", "GEMINI_CLI_HOME", {".gemini", ".gemini/settings.json"}),
        ("codex", "CODEX_HOME", {"hooks.json", "config.toml"}),
        ("kimi", "KIMI_CODE_HOME", {"config.toml", "mcp.json"}),
    ],
)
def test_a_variable_moves_the_settings_and_disconnect_finds_them_without_it(
    person, agent, variable, files
):
    person.run("connect", agent, **{variable: str(person.home / "elsewhere")})
    assert set(snapshot(person.home)) == {"elsewhere", *(f"elsewhere/{name}" for name in files)}
    person.run("disconnect", agent)
    assert snapshot(person.home) == {}


@each_agent
def test_connecting_from_a_moved_installation_updates_the_entries_in_place(person, agent):
    person.run("connect", agent)
    before = person.hooks(agent)
    (folder := person.home / "new bin").mkdir()
    for program in ("yantrik", "yantrik-hook"):
        (folder / program).symlink_to(BIN / program)
    person.run("connect", agent, program=folder / "yantrik")

    assert person.servers(agent)["yantrik"]["command"] == str(folder / "yantrik")
    assert person.hooks(agent).keys() == before.keys()
    for (command,) in person.hooks(agent).values():
        assert shlex.split(command)[-2:] == [str(folder / "yantrik-hook"), agent]
    person.run("disconnect", agent)
    assert [path.name for path in person.home.iterdir()] == ["new bin"]


def test_without_yantrik_home_the_entries_carry_the_xdg_folders(person, monkeypatch):
    monkeypatch.setattr("yantrik.host.folders.SYSTEM_RUN", f"{person.home}/no system services")
    (state := person.home / "state" / "yantrik").mkdir(parents=True)
    (state / "run").symlink_to(person.machine.home / "run")
    person.run("connect", "claude", YANTRIK_HOME="", XDG_STATE_HOME=str(state.parent))

    assert person.servers("claude")["yantrik"]["env"] == {"XDG_STATE_HOME": str(state.parent)}
    (command,) = person.hooks("claude")["SessionStart"]
    assert shlex.split(command)[0] == f"XDG_STATE_HOME={state.parent}"
    assert person.read(".config/yantrik/tokens/claude").strip()
