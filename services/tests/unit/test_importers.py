import gzip
import json
import random
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from yantrik.errors import YantrikError
from yantrik.readers import FORMATS, Item, Problem, read

quick = settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.fixture
def load(tmp_path):
    def load(name, content, format=None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read(path, format))

    return load


def texts(entries):
    return [entry.record["text"] for entry in entries]


def outline(entries):
    return [(entry.line, type(entry)) for entry in entries]


def test_our_lines_are_passed_on_as_they_are(load):
    records = [{"record": "header", "version": 1}, {"text": "a\u2028b", "extra": [1.5]}]
    content = "\n\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    assert load("export", content) == [Item(1, records[0]), Item(3, records[1])]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1, 2]", "not a JSON object"),
        (b'{"text": NaN}', "NaN"),
        (b'{"text": "' + b"x" * (3 << 20) + b'"}', "over 1 MiB"),
        (b'{"a":' * 40 + b"1" + b"}" * 40, "nested"),
        (b'{"a":' * 100_000, "nested"),
        ('{"text": "Привет"}'.encode("cp1251"), "Save the file as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_bad_line_is_named_and_the_rest_goes_on(load, bad, cause, place):
    lines = [b'{"text": "one"}', b'{"text": "two"}']
    lines.insert(place, bad)
    entries = load("a.jsonl", b"\n".join(lines))
    problem = entries.pop(place)
    assert problem.line == place + 1
    assert cause in problem.message
    assert texts(entries) == ["one", "two"]


def test_lines_are_streamed(tmp_path):
    path = tmp_path / "big.jsonl"
    path.write_text((json.dumps({"text": "x" * 1000}) + "\n") * 8000)
    tracemalloc.start()
    count = sum(isinstance(entry, Item) for entry in read(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 8000
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_an_array_of_any_size_reads_like_lines(load, indent):
    records = [{"text": f"{number} " * 400} for number in range(1000)]
    assert [entry.record for entry in load("a.json", json.dumps(records, indent=indent))] == records


def test_a_document_may_be_fenced_and_annotated(load):
    assert texts(load("a.json", '```json\n// mine\n[\n  {"text": "one"}\n]\n```\n')) == ["one"]


def test_a_bad_record_in_an_array_is_skipped(load):
    content = json.dumps([{"text": "one"}, {"text": "BAD"}, {"text": "two"}], indent=2)
    entries = load("a.json", content.replace('"BAD"', "oops"))
    assert outline(entries) == [(2, Item), (5, Problem), (8, Item)]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_document_cut_anywhere_is_never_taken_for_whole(load, indent):
    content = json.dumps({"results": [{"memory": "a"}, {"memory": "b"}]}, indent=indent)
    assert texts(load("a.json", content)) == ["a", "b"]
    for end in range(1, content.rindex("]")):
        assert isinstance(load("a.json", content[:end], "mem0")[-1], Problem)


MEMORY = {"id": "m1", "memory": "Likes café", "created_at": "2024-08-20T14:09:27-07:00"}


@pytest.mark.parametrize(
    "export",
    [[MEMORY], {"count": 1, "next": None, "results": [MEMORY]}, {"memories": [MEMORY]}, MEMORY],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_every_mem0_shape_gives_the_same_note(load, export, indent):
    [item] = load("export.json", json.dumps(export, indent=indent))
    at = MEMORY["created_at"]
    assert item.record == {"text": "Likes café", "kind": "note", "at": at, "ref": "mem0:m1"}


@pytest.mark.parametrize(("key", "end"), [("relations", "destination"), ("entities", "target")])
def test_mem0_relations_become_triples(load, key, end):
    export = {"results": [], key: [{"source": "ilse", "relationship": "likes", end: "tea"}]}
    [item] = load("export.json", json.dumps(export))
    assert item.record == {
        "record": "triple",
        "subject": "ilse",
        "predicate": "likes",
        "object": "tea",
    }


def test_mem0_users_are_named_only_when_there_are_several(load):
    export = [{"memory": "Likes tea", "user_id": user} for user in ("ilse", "tomas")]
    assert texts(load("a.json", json.dumps(export[:1]))) == ["Likes tea"]
    assert texts(load("a.json", json.dumps(export))) == ["ilse: Likes tea", "tomas: Likes tea"]


def test_empty_and_deleted_mem0_memories_are_reported(load):
    export = [{"memory": None}, {"memory": "old", "event": "DELETE"}, {"memory": "new"}]
    assert outline(load("a.json", json.dumps(export))) == [(1, Problem), (1, Problem), (1, Item)]


GRAPH = """\
{"type":"entity","name":"Zoë","entityType":"person","observations":["Likes tea",null]}
{"type":"entity","name":"Heron","entityType":"project","observations":[]}
{"type":"relation","from":"Zoë","to":"Heron","relationType":"maintains"}
{"type":"relation","from":"Zoë","relationType":"knows"}
"""


def test_observations_name_their_entity_and_relations_become_triples(load):
    assert load("memory.json", GRAPH) == [
        Item(1, {"text": "Zoë (person): Likes tea", "kind": "note"}),
        Problem(1, "Observation 2 of this entity holds no text."),
        Item(2, {"text": "Heron (project)", "kind": "note"}),
        Item(
            3, {"record": "triple", "subject": "Zoë", "predicate": "maintains", "object": "Heron"}
        ),
        Problem(4, "This relation has no object."),
    ]


NOTES = """\
---
layout: hidden
---
# CLAUDE.md
<!-- hidden
too -->
Zoë prefers short answers. <!-- hidden -->

## Heron
- Heron builds with pnpm
- Deploys need
  two approvals
  - except hotfixes

Restart with:

```sh
# not a heading <!-- kept -->

systemctl restart web
```

Never touch:
* `<!-- legacy -->`

| Service | Port |
|---|---|
| web | 8080 |

Sat, 10 Feb 2024
----------------
1. Renewed the cert

## The office moved to Leeds
"""


def test_markdown_notes_stand_alone(load):
    entries = load("CLAUDE.md", NOTES)
    assert [(entry.line, entry.record["text"], entry.record.get("at")) for entry in entries] == [
        (7, "Zoë prefers short answers.", None),
        (10, "Heron builds with pnpm", None),
        (11, "Heron: Deploys need\ntwo approvals", None),
        (13, "Heron > Deploys need two approvals: except hotfixes", None),
        (
            15,
            "Heron: Restart with:\n```sh\n# not a heading <!-- kept -->\n\n"
            "systemctl restart web\n```",
            None,
        ),
        (24, "Heron > Never touch: `<!-- legacy -->`", None),
        (28, "Heron: Service: web; Port: 8080", None),
        (32, "1. Renewed the cert", "2024-02-10"),
        (34, "The office moved to Leeds", None),
    ]
    assert entries[0].record["ref"] == "CLAUDE.md:7"


@pytest.mark.parametrize(
    ("name", "heading", "text", "at"),
    [
        ("a.md", "Standup (2024-02-10)", "Standup: x", "2024-02-10"),
        ("a.md", "February 10th, 2024", "x", "2024-02-10"),
        ("2024-02-10.md", "Notes", "x", "2024-02-10"),
        ("a.md", "01/02/2024", "01/02/2024: x", None),
        ("a.md", "Launch 2099-01-01", "Launch 2099-01-01: x", None),
    ],
)
def test_only_a_clear_past_date_becomes_the_time(load, name, heading, text, at):
    [item] = load(name, f"# {heading}\n- x")
    assert (item.record["text"], item.record.get("at")) == (text, at)


@pytest.mark.parametrize(
    ("content", "notes"),
    [
        ("Buy:\n    - tea\n\n**Then**\n4.  rest", ["Buy: tea", "Then: 4.  rest"]),
        ("word " * 20 + "end\0", ["word " * 20 + "end\0"]),
        ("• one\n• two", ["one", "two"]),
        ("##\xa0Heron\n- one", ["Heron: one"]),
        ("| a | b |\n|-|-|\n| 1 | 2 | 3 |", ["a: 1; b: 2; 3"]),
        ("> Run:\n> ```\n> make\n> ```", ["Run:\n```\nmake\n```"]),
        ("- ```\n  <!-- kept -->\n  ```\n- two", ["```\n<!-- kept -->\n```", "two"]),
        ("Try:\n\n    # as root\n    >>> go()", ["Try:\n# as root\n>>> go()"]),
        ("one <!-- a\n\n# b -->\ntwo <!-- open", ["one", "two <!-- open"]),
    ],
)
def test_markdown_as_people_write_it(load, content, notes):
    assert texts(load("a.md", content)) == notes


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_text_nested_past_the_limit_is_kept(load, mark):
    deep, after = texts(load("a.md", f"{mark * 500}deep\n\nafter"))
    assert deep.endswith("deep")
    assert after == "after"


def test_a_huge_paragraph_is_split_to_fit_a_memory(load):
    pieces = texts(load("a.md", "word " * 20_000))
    assert max(map(len, pieces)) <= 16_000
    assert "".join(pieces).split() == ["word"] * 20_000


SHAPES = ["# @", "### @", "- @", "  - @:", "1. @", "@", "@:", "> @", "    @", "<!-- @", "| @ | b |"]


@quick
@given(st.lists(st.sampled_from([*SHAPES, "", "```", "---", "===", "|--|--|"]), max_size=12))
def test_no_markdown_word_is_lost(load, shapes):
    lines = [shape.replace("@", f"word{index}x") for index, shape in enumerate(shapes)]
    found = " ".join(texts(load("a.md", "\n".join(["Start.", "", *lines]))))
    assert all(f"word{index}x" in found for index, shape in enumerate(shapes) if "@" in shape)
    assert "Start." in found


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("NOTES.MD", NOTES),
        ("MEMORY.JSONL", GRAPH),
        ("MEM0.JSON", json.dumps([MEMORY], indent=1, ensure_ascii=False)),
    ],
    ids=["markdown", "lines", "document"],
)
def test_a_file_reads_the_same_however_it_was_saved(load, encoding, newline, name, content):
    clean = load(name, content)
    assert isinstance(clean[0], Item)
    assert load(name, content.replace("\n", newline).encode(encoding)) == clean


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", random.Random(0).randbytes(500), "binary"),
        ("video", b"\0\0\0\x18ftypmp42" + random.Random(0).randbytes(500), "binary"),
        ("a.jsonl.gz", gzip.compress(b"{}", mtime=0), "gzip"),
        ("a.csv", "text,kind\na,note\n", "Cannot tell the format"),
        ("package.json", '{"name": "heron"}', "Cannot tell the format"),
        ("a.json", "{oops", "line 1"),
        ("a.md", "备份服务器".encode("gbk"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_refused_with_the_cause(load, name, content, cause):
    with pytest.raises(YantrikError, match=cause):
        load(name, content)


def test_a_missing_file_or_format_is_refused(tmp_path):
    with pytest.raises(YantrikError, match="No such file"):
        list(read(tmp_path / "absent.md"))
    with pytest.raises(YantrikError, match="mcp-memory"):
        list(read(tmp_path, "csv"))


def test_a_named_format_overrides_the_guess(load):
    assert texts(load("a.json", "- a note", "markdown")) == ["a note"]


PIECES = ["{", "}", "[", "]", ",", ":", "\n", " ", '"results"', '"memory"', '"a"', "1", "null"]


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join), st.sampled_from(FORMATS))
def test_broken_json_gives_only_items_and_problems_on_real_lines(load, content, format):
    assert all(1 <= entry.line <= content.count("\n") + 1 for entry in load("a", content, format))


def test_html_tables_are_read_by_rows_and_badges_are_left_out(load):
    content = """# Signals
[![Build](https://ci.example/badge.svg)](https://ci.example)

<a id="top"></a>

<table>
  <caption>On Linux</caption>
  <tr><th>Constant</th><th>Meaning</th></tr>

  <tr>
    <td><code>SIGHUP</code></td>
    <td>The terminal
    closed &amp; hung up</td>
  </tr>
</table>

<table> is never closed here
"""
    entries = load("signals.md", content)
    assert [(entry.line, entry.record["text"]) for entry in entries] == [
        (6, "Signals: On Linux"),
        (10, "Signals: Constant: SIGHUP; Meaning: The terminal closed & hung up"),
        (17, "Signals: <table> is never closed here"),
    ]
