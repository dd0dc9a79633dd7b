"""Broken input to each parser is read or refused in words, and never causes a fault."""

import json
import random
import subprocess
from collections import Counter
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from tests.faults import junk
from tests.faults.effort import SEED, times
from tests.support.hooks import GRANTS
from tests.support.machine import BIN
from yantrik import dates, readers
from yantrik.errors import YantrikError
from yantrik.policy import reader

FAULT = "A request failed"
ROUNDS = times(400, 20_000)


@pytest.fixture
def chance():
    return random.Random(SEED)


def outcome(read, *arguments):
    """Any error but ours escapes."""
    try:
        read(*arguments)
    except YantrikError as error:
        str(error).encode(errors="backslashreplace")
        return "refused"
    return "read"


def test_the_socket_answers_each_broken_request_once_and_stays_open(battered, chance):
    params = {"action": "recall", "args": {"query": "ferry", "top_k": 3}, "agent_token": None}
    request = {"jsonrpc": "2.0", "id": 1, "method": "app.act", "params": params}
    ping, codes = b'{"jsonrpc": "2.0", "id": "ping", "method": "rpc.ping"}\n', Counter()
    with battered.connect() as connection, connection.makefile("rb") as replies:
        for _ in range(ROUNDS):
            connection.sendall((line := junk.broken(chance, request)) + b"\n" + ping)
            if (reply := json.loads(replies.readline()))["id"] != "ping":
                codes[reply.get("error", {}).get("code")] += 1
                assert "hit a fault" not in str(reply), line
                assert json.loads(replies.readline())["id"] == "ping", line
    assert codes.keys() == {None, -32700, -32600, -32601, -32602}


def test_a_broken_grants_file_is_refused_or_grants_only_what_it_says(tmp_path, chance):
    entry = {"recall_ordinary": True, "forget": False, "namespaces": ["work"]}
    file, outcomes = tmp_path / reader.NAME, Counter()

    def read():
        for rights in reader.parse(reader.read_text(file)).minds.values():
            assert rights.flags <= {"recall_ordinary", "forget"}
            assert all(flag.encode() in file.read_bytes() for flag in rights.flags)

    for _ in range(ROUNDS):
        file.write_bytes(junk.broken(chance, {"version": 1, "minds": {"coder": entry}}))
        outcomes[outcome(read)] += 1
    assert outcomes.keys() == {"read", "refused"}


EXPORTS = {
    "a.jsonl": {"text": "The ferry leaves at noon", "at": "2020-05-05", "metadata": {"a": [1]}},
    "b.jsonl": {"record": "triple", "subject": "Tern", "predicate": "is in", "object": "Go"},
    "mem0.json": {"results": [{"memory": "Likes tea", "created_at": "2020", "categories": ["a"]}]},
    "graph.jsonl": {"type": "entity", "name": "Tern", "entityType": "app", "observations": ["Go"]},
    "notes.md": b"---\ntitle: a\n---\n# 2020-05-05\n- Tea\n  - hot\n\n|a|b|\n|-|-|\n|c|d|\n```\nx",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_record_of_a_broken_import_is_taken_or_refused_by_itself(
    battered, tmp_path, chance, name
):
    file, records = tmp_path / name, []

    def read():
        found = readers.read(file)
        records.extend(item.record for item in found if isinstance(item, readers.Item))

    for _ in range(times(20, 500)):
        file.write_bytes((junk.mangled if ".md" in name else junk.broken)(chance, EXPORTS[name]))
        outcome(read)
    assert records
    file = tmp_path / "all.jsonl"
    file.write_text("\n".join(map(json.dumps, records)))
    battered.run("import", file, code=None)
    assert FAULT not in battered.log.read_text()


PAYLOADS = [
    {"hook_event_name": "UserPromptSubmit", "prompt": "When does the ferry leave?"},
    {
        "hook_event_name": "PostToolUseFailure",
        "tool_name": "Bash",
        "tool_input": {"command": "cd src && make"},
        "error": "Exit code 2\nmake: no rule",
        "duration_ms": 12,
    },
    {
        "hook_event_name": "AfterTool",
        "tool_name": "run_shell_command",
        "tool_input": {"command": "make", "dir_path": "src"},
        "tool_response": {"llmContent": "Output: no rule\nExit Code: 2"},
    },
    {
        "hook_event_name": "PostToolUse",
        "tool_name": "Edit",
        "tool_input": {"file_path": "a.c", "old_string": "a", "new_string": "b\nc"},
    },
]


def test_a_hook_never_disturbs_its_tool_whatever_it_is_sent(battered, tmp_path, chance):
    token = battered.token("hooked", *GRANTS)
    env = battered.env | {"YANTRIK_TOKEN": token, "YANTRIK_HOOK_MILLISECONDS": "30000"}
    for number in range(times(25, 1000)):
        payload = junk.broken(chance, chance.choice(PAYLOADS) | {"session_id": f"s{number}"})
        command = [BIN / "yantrik-hook", tool := chance.choice(["claude", "gemini", "codex"])]
        done = subprocess.run(command, input=payload, env=env, cwd=tmp_path, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b""), (tool, payload)
        assert not done.stdout or json.loads(done.stdout).keys() == {"hookSpecificOutput"}
    assert battered.json("activity", "--project", tmp_path)["events"]
    assert FAULT not in battered.log.read_text()


TIMES = (
    *("2024-02-29T23:59:59.5+05:30", "Thu, 29 Feb 2024 10:00:00 GMT", "29.02.2024", "1709164800"),
    *("next friday at 9:30pm", "in 2 hours and 30 minutes", "3 weeks ago", "the 31st of May 2031"),
    *("last summer", "2024-W09-4", "between March and May", "tomorrow at noon UTC+2", "Q3 2024"),
)


def test_a_broken_time_is_read_or_refused(chance):
    zones, outcomes = [UTC, ZoneInfo("Pacific/Kiritimati"), ZoneInfo("America/Havana")], Counter()
    for _ in range(ROUNDS):
        words = chance.choice(TIMES).split()
        stray = chance.choice([*TIMES, *junk.WORDS, *map(str, junk.NUMBERS), "0", "24", "9999"])
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(2)] = [stray[: chance.choice((1, 4, 100))]]
        text, now = " ".join(words), datetime(2024, 3, 10, tzinfo=chance.choice(zones))
        outcomes[outcome(dates.parse_time, text, now.tzinfo, now)] += 1
        outcome(dates.parse_due, text, now), outcome(dates.read_request, f"Call home {text}", now)
        for span in (dates.event_span(text, now), *(d.span for d in dates.find_dates(text, now))):
            assert span is None or span.start <= span.end, text
        dates.query_span(f"What happened {text}?", now)
    assert outcomes.keys() == {"read", "refused"}
