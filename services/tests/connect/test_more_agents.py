"""Cursor, Copilot CLI, VS Code, OpenCode and Claude Desktop, whose formats are each their own."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.connect.person import snapshot
from tests.support.hooks import ENV
from tests.support.machine import BIN, Memory
from yantrik.hooks import agents

HOOKS = {
    "claude": ".claude/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".copilot/hooks/yantrik.json",
    "vscode": ".copilot/hooks/yantrik-vscode.json",
}
PLUGIN = ".config/opencode/plugins/yantrik.js"
DECISION = "We chose pnpm for Heron"


def fire(person, owner, event, payload, **env):
    """Run the hook that the owner's file has for the event, and return its reply."""
    (entry,) = person.settings(HOOKS[owner])["hooks"][event]
    (hook,) = entry.get("hooks", [entry])
    command = hook["bash" if owner == "copilot" else "command"]
    said = person.sh(command, json.dumps(payload), person.bare_env() | env)
    return json.loads(said) if said else None


def decide(person):
    memory = Memory(person.machine.socket)
    memory.store(
        f"{DECISION} in {person.home.parent.name}", kind="decision", project=str(person.home)
    )
    return memory


def recorded(person):
    events = [one for one in person.activity() if one["kind"] not in ("stop", "compact")]
    return [(event["writer"], event["text"], event["status"]) for event in events]


def from_cursor(person, event, **fields):
    common = {"conversation_id": "one", "generation_id": "turn", "cursor_version": "3.1.0"}
    return common | {"hook_event_name": event, "workspace_roots": [str(person.home)]} | fields


def cursor_ran(person, command):
    given = {"tool_name": "Shell", "tool_input": {"command": command}, "tool_use_id": command}
    return from_cursor(person, "postToolUse", cwd="", tool_output='{"exitCode":0}', **given)


def from_vscode(person, event, **fields):
    common = {"timestamp": "2026-02-09T10:30:00.000Z", "session_id": "one"}
    return common | {"hook_event_name": event, "cwd": str(person.home)} | fields


def vscode_ran(person, command):
    given = {"tool_name": "run_in_terminal", "tool_input": {"command": command}}
    response = "oops\n\nCommand exited with code 2"
    return from_vscode(person, "PostToolUse", tool_use_id=command, tool_response=response, **given)


def test_cursor_records_as_itself_and_once_though_it_runs_claudes_hooks_too(person):
    decide(person)
    person.run("connect", "claude")
    start = from_cursor(person, "sessionStart")
    assert fire(person, "claude", "SessionStart", start) is None
    fire(person, "claude", "PostToolUse", cursor_ran(person, "make unconnected"))
    person.run("connect", "cursor")
    person.folder = person.home / ".cursor"  # where it runs the person's hooks
    assert DECISION in fire(person, "cursor", "sessionStart", start)["additional_context"]
    assert fire(person, "claude", "SessionStart", start) is None
    token = person.token("claude")
    fire(person, "claude", "PostToolUse", cursor_ran(person, "make lent"), YANTRIK_TOKEN=token)
    fire(person, "claude", "PostToolUse", cursor_ran(person, "make borrowed"))
    for event, borrowed, payload in [
        ("postToolUse", "PostToolUse", cursor_ran(person, "make both")),
        ("stop", "Stop", from_cursor(person, "stop", status="completed")),
        ("sessionEnd", "SessionEnd", from_cursor(person, "sessionEnd", reason="user_close")),
    ]:
        assert fire(person, "cursor", event, payload) is None
        assert fire(person, "claude", borrowed, payload) is None
    person.folder = person.home
    assert recorded(person) == [
        ("cursor", "make borrowed", 0),
        ("cursor", "make both", 0),
        ("cursor", "user_close", None),
    ]


def test_vscode_and_copilot_each_record_once_though_they_run_each_others_hooks(person):
    decide(person)
    person.run("connect", "claude", "copilot")
    fire(person, "copilot", "postToolUse", vscode_ran(person, "make unconnected"))
    person.run("connect", "vscode")
    start = from_vscode(person, "SessionStart", source="new")
    told = fire(person, "vscode", "SessionStart", start)["hookSpecificOutput"]
    assert DECISION in told["additionalContext"]
    assert fire(person, "copilot", "sessionStart", start) is None
    for owner, event in [
        ("claude", "PostToolUse"),
        ("copilot", "postToolUse"),
        ("vscode", "PostToolUse"),
    ]:
        fire(person, owner, event, vscode_ran(person, "make editor"))

    common = {"sessionId": "two", "timestamp": 1770633000000, "cwd": str(person.home)}
    told = fire(person, "copilot", "sessionStart", common | {"source": "new"})
    assert DECISION in told["additionalContext"]
    given, result = {"command": "make cli"}, "<exited with exit code 0>"
    ending = {"resultType": "success", "textResultForLlm": result}
    ran = common | {"toolName": "bash", "toolArgs": json.dumps(given), "toolResult": ending}
    fire(person, "copilot", "postToolUse", ran)
    copy = {
        "tool_name": "Bash",
        "tool_input": given,
        "tool_result": {"text_result_for_llm": result},
    }
    for owner in ("claude", "vscode"):
        fire(person, owner, "PostToolUse", from_vscode(person, "PostToolUse", **copy))
    assert recorded(person) == [("vscode", "make editor", 2), ("copilot", "make cli", 0)]


def test_claude_hears_after_a_compaction_and_nothing_at_a_stop(person):
    decide(person)
    person.run("connect", "claude")
    assert "matcher" not in person.settings(HOOKS["claude"])["hooks"]["SessionStart"][0]
    common = {"session_id": "one", "cwd": str(person.home), "last_assistant_message": DECISION}
    for event in ("Stop", "PreCompact"):
        payload = common | {"hook_event_name": event}
        assert fire(person, "claude", event, payload, YANTRIK_HOOK_DEBUG="1") is None
    payload = common | {"hook_event_name": "SessionStart", "source": "compact"}
    assert DECISION in str(fire(person, "claude", "SessionStart", payload))


@pytest.mark.parametrize("version", ["1", "2"])
def test_the_plugin_reports_an_opencode_session_and_passes_on_the_context(person, version):
    memory = decide(person)
    here = {"project": str(person.home)}
    memory.store(f"The staging database {version} listens on port 543{version}", **here)
    memory.add_fix(error="KeyError: 'opencode'", fix="set OPENCODE", **here)
    person.run("connect", "opencode")
    # A busy test machine must not decide whether the hook ends in time.
    plugin = person.write("plugin.mjs", person.read(PLUGIN).replace("= 3000;", "= 60000;"))
    prompt = f"Which port does the staging database {version} listen on?"
    host = Path(__file__).with_name("opencode_host.mjs")
    command = shlex.join(map(str, ["node", host, plugin, version, person.home, prompt]))
    env = person.bare_env() | {"PATH": ENV["PATH"]}
    system, after_prompt, after_command = json.loads(person.sh(command, env=env))
    assert DECISION in system
    assert f"port 543{version}" in after_prompt
    assert re.search("KeyError.*set OPENCODE", after_command)
    expected = [("app.py", None), ("make", 2), ("exit", None)]
    assert recorded(person) == [("opencode", *event) for event in expected]


@pytest.mark.parametrize("version", ["1", "2"])
def test_the_plugin_sends_the_last_message_at_a_stop_and_a_compaction(person, version):
    source = (Path(agents.__file__).parent / "opencode.js").read_text()
    plugin = person.write("plugin.mjs", source.replace("HOOK_COMMAND", "cat >>sent; echo >>sent"))
    host = Path(__file__).with_name("opencode_host.mjs")
    command = shlex.join(map(str, ["node", host, plugin, version, person.home, "Hello"]))
    person.sh(command, env={"PATH": ENV["PATH"]})
    sent = [json.loads(line) for line in person.read("sent").splitlines()]
    assert [(one["hook_event_name"], one.get("last_assistant_message")) for one in sent[-3:]] == [
        ("Stop", "All done"),
        ("PreCompact", "All done"),
        ("SessionEnd", None),
    ]
    assert {one["session_id"] for one in sent} == {"ses_1"}


@pytest.mark.parametrize(
    ("agent", "name", "key", "extras"),
    [
        ("cursor", ".cursor/mcp.json", "mcpServers", {"type": "stdio"}),
        ("copilot", ".copilot/mcp-config.json", "mcpServers", {"type": "local", "tools": ["*"]}),
        ("vscode", ".config/Code/User/mcp.json", "servers", {"type": "stdio"}),
        ("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers", {}),
        ("opencode", ".config/opencode/opencode.json", "mcp", {"type": "local"}),
    ],
)
def test_the_mcp_entry_is_in_the_agents_own_form_beside_the_others(
    person, agent, name, key, extras
):
    program, arguments = str(BIN / "yantrik"), ["mcp", "--as", agent]
    env = {"YANTRIK_HOME": str(person.machine.home)}
    ours = {"command": program, "args": arguments, "env": env}
    if agent == "opencode":
        ours = {"command": [program, *arguments], "environment": env}
    person.write(name, json.dumps({key: {"yantrik": {"command": ["mine"]}}}))
    assert "did not add" in person.run("connect", agent, code=1)
    person.write(name, json.dumps({key: {"docs": {"command": "docs"}}}, indent="\t"))
    before = snapshot(person.home)
    person.run("connect", agent)
    assert person.settings(name) == {key: {"docs": {"command": "docs"}, "yantrik": extras | ours}}
    assert [tool["name"] for tool in person.json("connect")["tools"] if tool["connected"]] == [
        agent
    ]
    person.run("disconnect", agent)
    assert snapshot(person.home) == before


def test_opencodes_jsonc_file_is_used_and_keeps_its_comments_and_commas(person):
    text = '{\n  // Mine\n  "theme": "dark", // at night\n}\n'
    path = person.write(".config/opencode/opencode.jsonc", text)
    person.run("connect", "opencode")
    assert path.read_text().startswith(text.removesuffix("}\n") + '  "mcp": {')
    assert not path.with_suffix(".json").exists()
    person.run("disconnect", "opencode")
    assert path.read_text() == text


def test_a_plugin_of_the_same_name_is_neither_replaced_nor_deleted(person):
    person.write(PLUGIN, "export default {};\n")
    before = snapshot(person.home)
    assert "did not write" in person.run("connect", "opencode", code=1)
    person.run("disconnect", "opencode")
    assert snapshot(person.home) == before


def test_the_version_stays_for_a_hook_that_was_added_since(person):
    person.run("connect", "cursor")
    held = person.settings(HOOKS["cursor"])
    held["hooks"]["stop"].append(mine := {"command": "./notify.sh"})
    person.write(HOOKS["cursor"], json.dumps(held))
    person.run("disconnect", "cursor")
    assert person.settings(HOOKS["cursor"]) == {"version": 1, "hooks": {"stop": [mine]}}


def test_folders_that_agents_share_go_with_the_last_of_them(person):
    names = ["vscode", "copilot", "opencode", "claude-desktop"]
    person.run("connect", *names)
    assert set(snapshot(person.home)) >= {".copilot/hooks", ".config/Claude"}
    person.run("disconnect", *names)
    assert snapshot(person.home) == {}
