"""What holds for every format of conversation."""

import io
import sqlite3
from contextlib import closing

import pytest
import zstandard

from tests.sources.reading import (
    BRIEFING,
    EXPORTS,
    FIX,
    SAID,
    TEXT_FORMATS,
    changed,
    events,
    of_bytes,
    ran,
    said,
)
from tests.support.transcripts import START, Reply, Run, User, save, write
from yantrik.readers.content import Command, Edit, Turn, Unreadable
from yantrik.readers.conversations import (
    AGENTS,
    FORMATS,
    HEAD_BYTES,
    homes,
    log,
    read,
    recognise,
    streams,
    transcripts_in,
)
from yantrik.readers.items import Problem


@pytest.mark.parametrize("kind", FORMATS)
def test_a_renamed_file_is_recognised_and_read_without_a_path(tmp_path, kind):
    data = write(kind, tmp_path, FIX).read_bytes()
    assert recognise("notes.txt", data) == kind
    assert said(of_bytes(data)) == SAID


@pytest.mark.parametrize("agent", [name for name in AGENTS if name != "cursor"])
def test_a_fix_comes_in_order_with_its_ids(tmp_path, agent):
    found = events(write(agent, tmp_path, FIX, session="s"))
    assert [type(event) for event in found] == [Turn, Command, Edit, Command, Turn]
    assert ran(found) == [("make test", 2, "cart.c:3: error"), ("make test", 0, "ok")]
    assert changed(found) == [("/srv/shop/cart.c", 2, 1)]
    assert [event.call for event in found[1:4]] == ["s-1", "s-2", "s-3"]
    assert {(event.session, event.folder) for event in found} == {("s", "/srv/shop")}
    assert [event.at - START for event in found] == [0, 10, 20, 30, 40]


@pytest.mark.parametrize("kind", FORMATS)
def test_private_parts_and_the_briefing_are_left_out(tmp_path, kind):
    steps = [
        User(f"{BRIEFING}\nBook it <private>for Ann</private> today"),
        User(BRIEFING),
        Reply("Booked.\n- Likes tea (noted 2026-01-02, you)"),
    ]
    assert said(events(write(kind, tmp_path, steps))) == ["Book it today", "Booked."]


@pytest.mark.parametrize("kind", FORMATS)
def test_only_agents_lose_harness_text(tmp_path, kind):
    prompt = "<system-reminder>The file was changed by a linter.</system-reminder>\nGo on"
    expected = "Go on" if kind in AGENTS else prompt
    assert said(events(write(kind, tmp_path, [User(prompt)]))) == [expected]


@pytest.mark.parametrize("kind", TEXT_FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, kind, encoding):
    saved = write(kind, tmp_path, FIX).read_text().replace("\\u00e9", "é").replace("\n", "\r\n")
    assert said(of_bytes(saved.encode(encoding))) == SAID


@pytest.mark.parametrize("kind", FORMATS)
def test_half_an_emoji_becomes_a_replacement_character(tmp_path, kind):
    path = write(kind, tmp_path, [User("a \udc00 b \ud83d c 😀 \\ud800")])
    assert said(events(path)) == ["a \ufffd b \ufffd c 😀 \\ud800"]


@pytest.mark.parametrize("kind", TEXT_FORMATS)
def test_a_first_message_longer_than_the_head(tmp_path, kind):
    long = "word " * (HEAD_BYTES // 4) + "end"
    assert said(of_bytes(write(kind, tmp_path, [User(long)]).read_bytes())) == [long]


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"# Notes\n",
        b'{"name": "shop", "mapping": {"a": 1}}',
        b'{"id": 1, "timestamp": "2026-01-01", "text": "disk full"}\n' * 3,
        b'{"role": "user", "name": "Ann"}\n{"role": "admin", "text": "x"}\n',
        b'{\n "examples": [\n  {"role": "user", "text": "hi"}\n ]\n}',
        b'{"messages": [{"role": "user", "content": "hi"}]}\n',
        b'{"display": "hi", "sessionId": "s", "project": "/p"}\n',
        b"[" * HEAD_BYTES + b'"mapping"',
        b"\x28\xb5\x2f\xfdnot zstandard",
        zstandard.compress(b"an archive"),
    ],
    ids=range(11),
)
def test_other_files_are_not_conversations(data):
    assert recognise("conversations.json", data) is None


def test_another_database_is_not_a_conversation(tmp_path):
    with closing(sqlite3.connect(tmp_path / "chat.db")) as database:
        database.executescript("CREATE TABLE session (id); CREATE TABLE message (id);")
    assert recognise("chat.db", (tmp_path / "chat.db").read_bytes()) is None


@pytest.mark.parametrize("kind", [name for name in TEXT_FORMATS if name not in EXPORTS])
def test_a_damaged_line_is_reported_and_a_torn_last_one_is_not(tmp_path, kind):
    first, *rest = write(kind, tmp_path, FIX).read_bytes().splitlines(keepends=True)
    found = of_bytes(b"".join([first, b'{"secret\n{"type": "new"}\n', *rest, b'{"ty']))
    assert said(found) == SAID
    [problem] = [event for event in found if isinstance(event, Problem)]
    assert problem.line == 2
    assert "secret" not in problem.message


@pytest.mark.parametrize("kind", FORMATS)
def test_a_file_with_nothing_to_read_is_refused(kind):
    with pytest.raises(Unreadable):
        list(read(kind, io.BytesIO(b"nonsense\n" * 200), None))


def test_an_overlong_line_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE", 1000)
    found = events(write("plain", tmp_path, [User("one"), User("x" * 5000), User("two")]))
    assert [(type(event), event.line) for event in found] == [(Turn, 1), (Problem, 2), (Turn, 3)]


def test_a_long_transcript_is_streamed_and_long_output_is_cut(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "HELD_CHARACTERS", 200_000)
    output = "first\n" + "filler\n" * 40_000 + "last"
    data = write("codex", tmp_path, [Run("make", 1, output)] * 8).read_bytes()
    stream = io.BytesIO(data)
    command = next(read("codex", stream, None))
    assert stream.tell() < len(data) / 2
    assert len(command.output) < len(output) / 2
    assert (command.status, command.output[:5], command.output[-4:]) == (1, "first", "last")


VARIABLES = {
    "claude": "CLAUDE_CONFIG_DIR",
    "codex": "CODEX_HOME",
    "gemini": "GEMINI_CLI_HOME",
    "kimi": "KIMI_CODE_HOME",
    "opencode": "XDG_DATA_HOME",
    "copilot": "COPILOT_HOME",
    "cursor": "CURSOR_DATA_DIR",
}


@pytest.mark.parametrize("agent", AGENTS)
def test_only_transcripts_are_found_in_an_agents_home(tmp_path, monkeypatch, agent):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in (*VARIABLES.values(), "OPENCODE_DB"):
        monkeypatch.delenv(name, raising=False)
    assert not [file for home in homes(agent) for file in transcripts_in(agent, home)]
    path = write(agent, tmp_path, FIX)
    for other in ("auth.json", "agent-1.jsonl", "subagents/a.jsonl", "../agent-0/wire.json"):
        save(path.parent / other, [{}])
    assert [file for home in homes(agent) for file in transcripts_in(agent, home)] == [path]
    monkeypatch.setenv(VARIABLES[agent], str(tmp_path / "moved"))
    assert all(home.is_relative_to(tmp_path / "moved") for home in homes(agent))
