"""What is particular to each format of conversation."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import zstandard

from tests.sources.reading import (
    EXPORTS,
    FIX,
    SAID,
    changed,
    events,
    of_bytes,
    of_lines,
    ran,
    said,
    text,
)
from tests.support.transcripts import START, Reply, User, save, write
from yantrik.readers.content import Edit, Turn
from yantrik.readers.items import Problem


def claude(uuid, parent, role, content, message="", **more):
    line = {"parentUuid": parent, "isSidechain": False, "sessionId": "s", "type": role}
    return line | {"uuid": uuid, "message": {"id": message, "content": content}} | more


def test_claude_keeps_only_what_was_said():
    command = "<command-name>/model</command-name>\n<command-args></command-args>"
    queued = {"type": "queued_command", "prompt": "And the docs", "commandMode": "prompt"}
    found = of_lines(
        {"type": "summary", "summary": "Earlier", "leafUuid": "x"},
        claude("1", None, "user", "Skill text", isMeta=True),
        claude("2", "1", "user", command),
        claude("3", "2", "user", [text("[Request interrupted by user]"), text("Rename it")]),
        claude("4", "3", "assistant", [{"type": "thinking", "thinking": "Hm"}], "m"),
        claude("5", "4", "assistant", [text("One.")], "m"),
        claude("6", "5", "assistant", [text("Two.")], "m"),
        claude("6", "5", "assistant", [text("Two.")], "m"),
        claude("7", "6", "attachment", "", attachment=queued),
        claude("8", None, "user", "Search the code", isSidechain=True),
        claude("9", "7", "assistant", [text("API Error: 529")], isApiErrorMessage=True),
        claude("a", None, "user", "Summary of the above", isCompactSummary=True),
        claude("b", "a", "user", "Done", origin={"kind": "task-notification"}),
        claude("c", "b", "user", "Copied", forkedFrom={"sessionId": "t"}),
        {"type": "custom-title", "customTitle": "Renaming"},
    )
    assert [(turn.text, turn.ref, turn.title) for turn in found] == [
        ("Rename it", "3", "Renaming"),
        ("One.\n\nTwo.", "5", "Renaming"),
        ("And the docs", "7", "Renaming"),
    ]


def test_claude_drops_a_rewound_branch():
    before = [
        claude("1", None, "user", "Start"),
        claude("2", "1", "assistant", "Ready"),
        claude("3", "2", "system", ""),
        claude("4", "3", "user", "Use MySQL"),
        claude("5", "4", "assistant", "MySQL it is"),
    ]
    assert said(of_lines(*before))[2:] == ["Use MySQL", "MySQL it is"]
    after = of_lines(*before, claude("6", "2", "user", "Use SQLite"))
    assert said(after) == ["Start", "Ready", "Use SQLite"]
    again = claude("6", None, "user", "Begin")
    assert said(of_lines(*before[:2], again)) == ["Begin"]
    assert len(of_lines(*before, again)) == 5


@pytest.mark.parametrize(
    ("given", "result", "details", "status"),
    [
        ({}, {"content": "ok"}, None, 0),
        ({}, {"content": "Exit code 3\nno", "is_error": True}, "Error", 3),
        ({}, {"content": "The user doesn't want to proceed", "is_error": True}, "", None),
        ({}, {"content": "Exit code 137\n[Request interrupted by user]", "is_error": 1}, "", None),
        ({}, {"content": ""}, {"stdout": "", "interrupted": True}, None),
        ({}, {"content": ""}, {"stdout": "", "backgroundTaskId": "b1"}, None),
        ({"run_in_background": True}, {"content": "started"}, None, None),
    ],
)
def test_claude_statuses(given, result, details, status):
    calls = [
        {"type": "tool_use", "id": "e", "name": "Write", "input": {"file_path": "a"}},
        {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "make", **given}},
    ]
    results = [{"type": "tool_result", "tool_use_id": call, **result} for call in "ce"]
    *edits, command = of_lines(
        claude("1", None, "assistant", calls),
        claude("2", "1", "user", results, toolUseResult=details),
    )
    assert command.status == status
    assert len(edits) == (0 if result.get("is_error") else 1)


def codex(*payloads, **header):
    meta = {"type": "session_meta", "payload": {"id": "s", "cwd": "/p", **header}}
    is_item = ("message", "function_call", "function_call_output")
    lines = [
        {"type": "response_item" if payload["type"] in is_item else "event_msg", "payload": payload}
        for payload in payloads
    ]
    return of_lines(meta, *lines)


def exchange(call, name, given, output):
    return (
        {"type": "function_call", "call_id": call, "name": name, "arguments": json.dumps(given)},
        {"type": "function_call_output", "call_id": call, "output": output},
    )


def completed(kind, **item):
    return {"type": "item_completed", "item": {"type": kind, **item}}


def prompt(words):
    return {"type": "user_message", "message": words}


def test_codex_oldest_layout():
    context = "<environment_context>\n<cwd>/p</cwd>\n</environment_context>"
    answer = json.dumps({"output": "no", "metadata": {"exit_code": 1}})
    patch = "*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch"
    found = of_lines(
        {"id": "s", "timestamp": "2025-08-08T14:38:57.803Z", "instructions": None},
        {"record_type": "state"},
        {"type": "message", "role": "user", "content": [text(context, "input_text")]},
        {"type": "message", "role": "user", "content": [text("Test it", "input_text")]},
        *exchange("1", "shell", {"command": ["bash", "-lc", "make a"], "workdir": "lib"}, answer),
        *exchange("2", "shell", {"command": ["grep", "a b"]}, "exec command rejected by user"),
        *exchange("3", "shell", {"command": ["apply_patch", patch]}, answer),
        *exchange("4", "shell", {"command": ["apply_patch", patch]}, answer.replace("1", "0")),
    )
    assert said(found) == ["Test it"]
    assert [command[:2] for command in ran(found)] == [("make a", 1), ("grep 'a b'", None)]
    assert [(event.session, event.folder) for event in found[:2]] == [("s", "/p"), ("s", "/p/lib")]
    assert [event.call for event in found if isinstance(event, Edit)] == ["4"]


@pytest.mark.parametrize(("keys", "status"), [("", 1), ("\x03", None)])
def test_codex_follows_a_command_through_write_stdin(keys, status):
    running = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"
    ended = "Wall time: 1 seconds\nProcess exited with code 1\nOutput:\nfailed"
    [command] = codex(
        *exchange("1", "exec_command", {"cmd": "make"}, f"{running}Process exited with code 0\n"),
        *exchange("2", "write_stdin", {"session_id": 7, "chars": keys}, ended),
    )
    assert (command.call, command.status) == ("1", status)
    assert command.output == "Process exited with code 0\nfailed"


def test_codex_newest_layout():
    call, answer = exchange("1", "shell_command", {"command": "ls"}, "Exit code: 0\nOutput:\na")
    run = {"command": ["/bin/zsh", "-lc", "make"], "cwd": "file:///my%20p", "exit_code": 2}
    changes = {"/p/a": {"type": "update", "unified_diff": "--- a\n+++ a\n@@ -1 +1 @@\n-a\n+b\n+c"}}
    found = codex(
        {"type": "message", "role": "user", "content": [text("Injected", "input_text")]},
        completed("UserMessage", id="u", content=[text("# Files\n## My request for Codex:\nGo")]),
        call,
        completed("CommandExecution", id="1", exit_code=0, aggregated_output="a"),
        answer,
        completed("CommandExecution", id="2", aggregated_output="no", **run),
        completed("FileChange", id="3", status="failed", changes=changes),
        completed("FileChange", id="4", status="completed", changes=changes),
        completed("AgentMessage", id="a", content=[text("Done", "Text")]),
        {"type": "agent_message", "message": "Done"},
    )
    assert said(found) == ["Go", "Done"]
    assert ran(found) == [("ls", 0, "a"), ("make", 2, "no")]
    assert (changed(found), found[2].folder) == ([("/p/a", 2, 1)], "/my p")


def test_codex_drops_what_is_undone_inherited_or_a_subagents():
    undo = {"type": "thread_rolled_back", "num_turns": 2}
    assert said(codex(*map(prompt, "abc"), undo, prompt("d"))) == ["a", "d"]
    assert codex(prompt("a"), source={"subagent": "review"}) == []
    old, own, new = (f"019fc8be-000{n}-7000-8000-000000000000" for n in "123")
    turns = [{"type": "task_started", "turn_id": old}, prompt("a")]
    turns += [{"type": "task_started", "turn_id": new}, prompt("b")]
    assert said(codex(*turns, id=own, forked_from_id=old)) == ["b"]


def test_codex_compressed(tmp_path):
    data = write("codex", tmp_path, FIX).read_bytes()
    packed = zstandard.compress(data[:500]) + zstandard.compress(data[500:])
    assert of_bytes(packed) == of_bytes(data)
    found = of_bytes(packed + b"damage" * 9)
    assert (said(found), type(found[-1])) == (SAID, Problem)


def gemini(ref, content, kind="user", **more):
    return {"id": ref, "type": kind, "content": content, **more}


def test_gemini_replays_rewinds_and_keeps_what_compression_drops():
    summary = [gemini("s", "<state_snapshot>All</state_snapshot>"), gemini("copy", "Second")]
    found = of_lines(
        {"sessionId": "s", "projectHash": "h"},
        {"$set": {"messages": [gemini("0", "<session_context>Linux</session_context>")]}},
        gemini("1", [{"text": "First"}, {"text": "<hook_context>A hook's</hook_context>"}]),
        gemini("2", "Par", "gemini"),
        gemini("2", [{"text": "Hm", "thought": True}, {"text": "Partly"}], "gemini"),
        gemini("3", "Undone"),
        gemini("4", "Undone too", "gemini"),
        {"$rewindTo": "3"},
        gemini("5", "Second"),
        gemini("6", "/stats"),
        gemini("7", "Quota exceeded", "error"),
        *summary,
        {"$set": {"messages": summary}},
        gemini("8", "Third"),
    )
    assert said(found) == ["First", "Partly", "Second", "Third"]


@pytest.mark.parametrize("indent", [None, 2])
def test_gemini_older_document(indent):
    output = (
        "Command: make\nDirectory: (root)\nOutput: no\nError: (none)\nExit Code: 2\n"
        "Signal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7"
    )
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"name": "run_shell_command", "args": {"command": "make"}, "result": result}
    messages = [gemini("1", "Build"), gemini("2", "Failed", "gemini", toolCalls=[call])]
    document = {"sessionId": "s", "projectHash": "h", "messages": messages}
    found = of_bytes(json.dumps(document, indent=indent).encode())
    assert (said(found), ran(found)) == (["Build", "Failed"], [("make", 2, "no")])
    assert {event.session for event in found} == {"s"}


def test_kimi_undoes_only_the_persons_prompts(tmp_path):
    path = write("kimi", tmp_path, [User("a"), Reply("b"), User("c"), Reply("d")])
    save(path, [{"type": "turn.steer", "input": [text("e")], "origin": {"kind": "cron_job"}}], "a")
    assert said(events(path)) == ["a", "b", "c", "d"]
    save(path, [{"type": "context.undo", "count": 1}], "a")
    assert said(events(path)) == ["a", "b"]


def test_copilot_drops_rewound_and_injected_messages(tmp_path):
    path = write("copilot", tmp_path, [User("a"), User("b"), Reply("c")], session="s")
    more = [
        {"type": "session.snapshot_rewind", "data": {"upToEventId": "s-1"}},
        {"type": "user.message", "data": {"content": "d", "source": "skill-pdf"}},
        {"type": "assistant.message", "agentId": "helper", "data": {"content": "e"}},
        {"type": "user.message", "data": {"content": "f", "transformedContent": "g"}},
    ]
    assert said(events(save(path, more, "a"))) == ["a", "f"]


def test_cursor_has_no_results_and_a_time_only_in_its_prompts(tmp_path):
    path = write("cursor", tmp_path, FIX, session="s")
    stamp = "<timestamp>Sunday, Feb 1, 2026, 10:40 PM (UTC-4)</timestamp><user_query>a</user_query>"
    found = events(save(path, [{"role": "user", "message": {"content": [text(stamp)]}}], "a"))
    assert (ran(found), changed(found)) == ([("make test", None, "")] * 2, [])
    assert (found[0].at, found[-1].at) == (None, START)
    assert (found[0].session, found[0].folder) == ("s", "/srv/shop")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_opencode_sees_the_wal_and_changes_no_file(tmp_path):
    path = write("opencode", tmp_path, [User("old")])
    before = contents(path.parent)
    assert said(events(path)) == ["old"]
    assert contents(path.parent) == before
    with closing(sqlite3.connect(path)) as running:
        running.execute("SELECT * FROM session").fetchall()
        write("opencode", tmp_path, [User("new")], start=START + 60)
        copy = shutil.copytree(path.parent, tmp_path / "a copy?") / path.name
    before = contents(copy.parent)
    assert said(events(copy)) == ["old", "new"]
    assert contents(copy.parent) == before
    copy.with_name("opencode.db-shm").unlink()
    assert [type(event) for event in events(copy)] == [Problem, Turn]
    assert sorted(contents(copy.parent)) == ["opencode.db", "opencode.db-wal"]


def test_opencode_drops_subagents_reverts_and_synthetic_parts(tmp_path):
    write("opencode", tmp_path, [User("task")], session="child")
    path = write("opencode", tmp_path, [User("a"), User("b"), User("c")], session="s")
    assert said(events(path)) == ["task", "a", "b", "c"]
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            UPDATE session SET parent_id = 's' WHERE id = 'child';
            UPDATE session SET revert = '{"messageID": "s-2"}';
            UPDATE part SET data = json_set(data, '$.synthetic', 1) WHERE id = 's-1';
        """)
    assert said(events(path)) == ["a"]


def test_opencode_version_2_replaces_a_migrated_session(tmp_path):
    path = write("opencode", tmp_path, [User("a")], session="s")
    state = {"status": "completed", "input": {"command": "make"}, "metadata": {"exit": 2}}
    tool = {"type": "tool", "id": "c", "name": "shell", "state": state | {"content": [text("no")]}}
    rows = [("user", {"text": "a"}), ("synthetic", {"text": "b"})]
    rows.append(("assistant", {"content": [text("Hm", "reasoning"), text("c"), tool]}))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE session_v2 AS SELECT * FROM session")
        database.execute("CREATE TABLE session_message (id, session_id, type, seq, data)")
        for n, (kind, data) in enumerate(rows):
            row = (f"m{n}", kind, n, json.dumps(data))
            database.execute("INSERT INTO session_message VALUES (?, 's', ?, ?, ?)", row)
    assert (said(events(path)), ran(events(path))) == (["a", "c"], [("make", 2, "no")])


def test_chatgpt_reads_the_current_branch_without_markers():
    def node(parent, role, words, kind="text", **more):
        content = {"content_type": kind, "parts": [{"asset_pointer": "image"}, words]}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}

    cited = (
        'Go to \ue200entity\ue202["city","Paris","France"]\ue201.'
        " \ue200cite\ue202turn0search1\ue201 It is mild【3†source】."
    )
    hidden = {"is_visually_hidden_from_conversation": True}
    mapping = {
        "0": node("7", "user", "Instructions", metadata=hidden),
        "1": node("0", "user", "Where?", "multimodal_text"),
        "2": node("1", "assistant", "A first try"),
        "3": node("1", "assistant", "search", recipient="web"),
        "4": node("3", "tool", "Results"),
        "5": node("4", "assistant", "Hm", "thoughts"),
        "7": node("5", "assistant", cited),
    }
    found = of_lines([{"title": "Trip", "mapping": mapping, "current_node": "7", "id": "s"}])
    assert said(found) == ["Where?", "Go to Paris. It is mild."]
    assert {(turn.session, turn.title) for turn in found} == {("s", "Trip")}


def test_claude_export_reads_the_current_branch_without_thinking():
    def message(uuid, parent, sender, **more):
        return {"uuid": uuid, "parent_message_uuid": parent, "sender": sender, **more}

    parts = [{"type": "thinking", "thinking": "Hm"}, text("Rome")]
    messages = [
        message("1", "root", "human", text="Where?", content=[]),
        message("2", "1", "assistant", text="A first try"),
        message("3", "1", "assistant", text="Hm Rome", content=parts),
    ]
    assert said(of_lines([{"uuid": "s", "chat_messages": messages}])) == ["Where?", "Rome"]


@pytest.mark.parametrize("kind", EXPORTS)
@pytest.mark.parametrize("damage", [b',{"uuid": "cut', b"," + b"[" * 100_000], ids=["cut", "deep"])
def test_a_damaged_export_gives_what_came_before(tmp_path, kind, damage):
    found = of_bytes(write(kind, tmp_path, FIX).read_bytes().rstrip(b"]\n") + damage)
    assert (said(found), type(found[-1])) == (SAID, Problem)


def test_the_plain_file():
    found = of_lines(
        {"role": "system", "text": "Be brief"},
        {"role": "user", "text": "a", "at": "2026-02-02T03:40:00+01:00", "session": 4, "ref": 0},
        {"role": "assistant", "content": "b", "at": START + 0.5},
        {"role": "user", "text": "c", "at": "soon"},
        {"role": "user", "text": 5},
    )
    assert found[:3] == [
        Turn(role="user", text="a", at=START, session="4", ref="0", line=2),
        Turn(role="assistant", text="b", at=START + 0.5, session="", line=3),
        Turn(role="user", text="c", session="", line=4),
    ]
    assert [(type(event), event.line) for event in found[3:]] == [(Problem, 5)]
