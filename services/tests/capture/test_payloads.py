"""Reading each agent's payloads and transcript, with no service."""

import json
import os
import secrets
import subprocess
import sys

import pytest

from yantrik.hooks import agents
from yantrik.hooks.callers import caller
from yantrik.hooks.events import MAX_CHARACTERS
from yantrik.hooks.last_message import TAIL_BYTES

SAID = "The parser is done. Tomorrow: the fences."
PARTS = [{"type": "text", "text": SAID}]
STAMP = "2026-02-09T10:30:00.000Z"
CLAUDE_REPLY = {"type": "assistant", "message": {"role": "assistant", "content": PARTS}}


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})


def read(name, event=None, **payload):
    agent = agents.load(name)
    return agent.events(agent.usual(payload | ({"hook_event_name": event} if event else {})))


def texts(events):
    return [(event["kind"], event.get("text", "")) for event in events]


def transcript(folder, *lines):
    (path := folder / "session.jsonl").write_text("".join(f"{json.dumps(x)}\r\n" for x in lines))
    return str(path)


@pytest.mark.parametrize(
    ("name", "reply", "later"),
    [
        ("claude", CLAUDE_REPLY, {"type": "user", "message": {"content": "No"}}),
        (
            "claude",
            CLAUDE_REPLY,
            {"type": "assistant", "isSidechain": True, "message": {"content": "No"}},
        ),
        (
            "claude",
            CLAUDE_REPLY,
            {"type": "assistant", "message": {"content": [{"type": "thinking", "thinking": "No"}]}},
        ),
        (
            "codex",
            {"payload": {"type": "agent_message", "message": SAID}},
            {"payload": {"type": "user_message", "message": "No"}},
        ),
        ("codex", {"payload": {"item": {"type": "AgentMessage", "content": PARTS}}}, []),
        ("codex", {"payload": {"role": "assistant", "content": PARTS}}, {"payload": 7}),
        (
            "gemini",
            {"type": "gemini", "content": [{"text": "No", "thought": True}, *PARTS]},
            {"$set": {}},
        ),
        (
            "cursor",
            {"role": "assistant", "message": {"content": f"{SAID}\n\n[REDACTED]"}},
            {"role": "user"},
        ),
        (
            "vscode",
            {"type": "assistant.message", "data": {"content": SAID}},
            {"type": "assistant.turn_end"},
        ),
    ],
)
def test_the_last_message_is_found_in_the_transcript(tmp_path, name, reply, later):
    earlier = json.loads(json.dumps(reply).replace("done", "begun"))
    path, agent = transcript(tmp_path, earlier, reply, later), agents.load(name)
    with (tmp_path / "session.jsonl").open("a") as file:
        file.write('{"type": "assistant", "mess')
    assert texts(read(name, agent.on_stop, transcript_path=path)) == [("stop", SAID)]
    assert texts(read(name, agent.on_compact, transcript_path=path)) == [("compact", SAID)]


def test_copilots_events_are_known_by_their_fields(tmp_path):
    path = transcript(tmp_path, {"type": "assistant.message", "data": {"content": SAID}})
    for fields, expected in [
        ({"source": "resume", "initialPrompt": "Hello"}, ("session_start", "")),
        ({"prompt": "Hello"}, ("prompt", "Hello")),
        ({"stopReason": "end_turn", "transcriptPath": path}, ("stop", SAID)),
        ({"trigger": "auto", "transcriptPath": path}, ("compact", SAID)),
        ({"reason": "user_exit"}, ("session_end", "user_exit")),
    ]:
        assert texts(read("copilot", sessionId="one", timestamp=1, **fields)) == [expected]


def test_the_payloads_own_message_comes_before_the_transcript(tmp_path):
    path = transcript(tmp_path, CLAUDE_REPLY)
    told = [
        *read("claude", "Stop", last_assistant_message="Done", transcript_path=path),
        *read("codex", "Stop", last_assistant_message="Done", transcript_path=None),
        *read("gemini", "AfterAgent", prompt="Go", prompt_response="Done"),
    ]
    assert texts(told) == [("stop", "Done")] * 3


def test_without_a_message_within_reach_the_text_is_empty(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    far = transcript(tmp_path, CLAUDE_REPLY, {"type": "user", "message": "x" * TAIL_BYTES})
    for path in (None, 7, "\0", str(tmp_path), str(tmp_path / "pipe"), str(tmp_path / "no"), far):
        assert texts(read("claude", "PreCompact", transcript_path=path)) == [("compact", "")]
    assert texts(read("kimi", "Stop", stop_hook_active=False)) == [("stop", "")]


def test_a_long_message_keeps_its_end_and_the_cut_reveals_nothing():
    def kept(message):
        return read("claude", "Stop", last_assistant_message=message)[0]["text"]

    filler = "word " * MAX_CHARACTERS
    assert kept(f"Start {filler}{SAID}").endswith(f"word {SAID}")
    assert MAX_CHARACTERS - 10 < len(kept(filler)) <= MAX_CHARACTERS
    assert kept(f"{SAID} <private>{filler}") == SAID
    key = "\n".join(secrets.token_hex(32) for _ in range(20))
    block = "-----{0} PRIVATE KEY-----"
    message = f"{block.format('BEGIN')}\n{key}\n{block.format('END')} {filler[:7500]}"
    assert key[-64:] in message[-MAX_CHARACTERS:]
    assert key[-64:] not in kept(message)


def cursor(event="postToolUse", **fields):
    return read("cursor", event, tool_name="Shell", tool_input={"command": "make"}, **fields)


def copilot(result, tool="bash", given='{"command": "make"}', how="success"):
    ending = {"resultType": how, "textResultForLlm": result}
    return read("copilot", toolName=tool, toolArgs=given, toolResult=ending)


def used(name, tool, response, **given):
    return read(name, "PostToolUse", tool_name=tool, tool_input=given, tool_response=response)


def kimi(message):
    given = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    return read("kimi", "PostToolUseFailure", error={"message": message}, **given)


def test_a_status_is_given_only_where_the_agent_vouches_for_it():
    failure, cut = "postToolUseFailure", "Output is truncated (9 of 12.5 KB).\n[Saved to a.log]"
    for (event,), status, output in [
        (cursor(tool_output='{"exitCode":0,"stdout":"fine"}'), 0, ""),
        (cursor(tool_output='{"exitCode":2,"output":"oops"}'), 2, "oops"),
        (cursor(tool_output='{"shellId":7}'), None, ""),
        (cursor(failure, error_message="oops", failure_type="error"), None, "oops"),
        (cursor(failure, error_message="Command failed with exit code 2"), 2, ""),
        (cursor(failure, error_message="Command timed out", failure_type="timeout"), None, ""),
        (copilot("fine\n<exited with exit code 0>"), 0, ""),
        (copilot("oops\n<shellId: 0 completed with exit code 2>"), 2, "oops"),
        (copilot("<exited with exit code 0>\n<command with id: 3 is still running>"), None, ""),
        (used("vscode", "run_in_terminal", "fine", command="make"), None, "fine"),
        (
            used("vscode", "run_in_terminal", "oops\nCommand exited with code 2", command="make"),
            2,
            "oops",
        ),
        (used("opencode", "bash", {"exit": 2, "output": "oops"}, command="make"), 2, "oops"),
        (
            used("opencode", "bash", {"exit": None, "output": "killed"}, command="make"),
            None,
            "killed",
        ),
        (used("opencode", "shell", {"exit": 0, "timeout": True}, command="make"), None, ""),
        (used("opencode", "shell", {"status": "running"}, command="make"), None, ""),
        (kimi(f"oops\nCommand failed with exit code: 2. {cut}"), 2, "oops\n"),
        (kimi(f"oops\nCommand failed with exit code: 2\n{cut}"), 2, "oops\n"),
    ]:
        assert (event["text"], event.get("status"), event.get("output", "")) == (
            "make",
            status,
            output,
        )
    assert cursor(failure, failure_type="permission_denied") == []


def test_each_agents_edits_are_read():
    old, new = "a\nb", "a\nx\ny"
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n a\n-b\n+x\n+y\n*** End Patch"
    camel = {"filePath": "a.py", "oldString": old, "newString": new}
    halves = [camel | {"newString": "a\nx"}, camel | {"oldString": "x", "newString": "x\ny"}]
    for (event,) in [
        read(
            "cursor",
            "afterFileEdit",
            file_path="a.py",
            edits=[{"old_string": old, "new_string": new}],
        ),
        copilot("Updated", "edit", {"path": "a.py", "old_str": old, "new_str": new}),
        copilot("Updated", "apply_patch", patch),
        used("vscode", "replace_string_in_file", "", **camel),
        used("vscode", "multi_replace_string_in_file", "", replacements=halves),
        used("vscode", "apply_patch", "", input=patch),
        used("opencode", "edit", {}, **camel),
        used("opencode", "multiedit", {}, filePath="a.py", edits=halves),
        used("opencode", "patch", {}, patchText=patch),
    ]:
        assert (event["kind"], event["text"], event["added"], event["removed"]) == (
            "edit",
            "a.py",
            2,
            1,
        )
    assert copilot("Created", "create", {"path": "a.py", "file_text": new})[0]["added"] == 3
    assert copilot("No match", "edit", {"path": "a.py"}, how="failure") == []
    assert used("vscode", "replace_string_in_file", "String replacement failed", **camel) == []
    assert used("vscode", "read_file", "", filePath="a.py") == []


def test_gemini_is_told_how_to_read_the_signs_that_it_escapes():
    def told(fix):
        context = f"<yantrik-briefing>\n{fix}\n</yantrik-briefing>"
        reply = agents.load("gemini").reply({"hook_event_name": "AfterTool"}, context)
        return json.loads(reply)["hookSpecificOutput"]["additionalContext"].removesuffix(context)

    assert "&gt; for the greater-than sign" in told("pip install 'pyyaml>=6'")
    assert told("pip install pyyaml") == ""


OWN = {"session_id": "s", "transcript_path": "/home/a/.claude/projects/-src/s.jsonl"}
IN_VSCODE = {"timestamp": STAMP, "transcript_path": "/x/GitHub.copilot-chat/transcripts/s.jsonl"}


@pytest.mark.parametrize(
    ("payload", "variable", "expected"),
    [
        (OWN, "CURSOR_TRACE_ID", "claude"),
        (OWN | {"timestamp": STAMP}, "DEVIN_PROJECT_DIR", "claude"),
        ({"session_id": "s"}, "VSCODE_PID", "claude"),
        (OWN | {"cursor_version": "3.1"}, "CLAUDE_PROJECT_DIR", "cursor"),
        (IN_VSCODE, "COPILOT_CLI", "vscode"),
        ({"timestamp": STAMP}, "CLAUDE_PROJECT_DIR", "vscode"),
        ({"timestamp": STAMP}, "COPILOT_CLI", "copilot"),
        ({"timestamp": STAMP, "stop_reason": "end_turn"}, "TERM", "copilot"),
        ({"timestamp": 1770633000000}, "TERM", "copilot"),
        ({"timestamp": STAMP, "workspaceRoot": "/src"}, "TERM", None),
        ({"session_id": "s"}, "DEVIN_PROJECT_DIR", None),
        ({"session_id": "s", "transcript_path": ""}, "CONTINUE_PROJECT_DIR", None),
    ],
)
def test_the_agent_that_runs_claudes_hook_is_recognised(payload, variable, expected):
    os.environ[variable] = "1"
    assert caller("claude", payload) == expected


def test_the_hook_imports_one_agents_file():
    code = (
        "import sys; from yantrik.hooks import hook; hook.agents.load('kimi'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if ".agents." in name] == ["yantrik.hooks.agents.kimi"]
