import json
import os
import secrets

import pytest

from tests.support.machine import ALL_GRANTS, eventually, texts
from yantrik.surface.client import RemoteError


def jsonl(path, *lines):
    path.write_text("\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines) + "\n")
    return path


def listed(machine):
    return set(texts(machine.memory.list_memories(limit=1000)["memories"]))


def test_bad_lines_are_named_the_rest_goes_in_and_a_rerun_adds_nothing(machine):
    file = jsonl(
        machine.home / "history.jsonl",
        {"text": "Ada: How was the trip?", "session": "s1", "at": "2024-02-10"},
        "{broken",
        "",
        {"text": "Ben: ok", "session": "s1"},
        {"txet": "The cat sleeps in the porch"},
        {"text": "The dog sleeps in the shed", "at": "01/02/2024"},
        {"text": "ben:  OK"},
        {"text": "x" * 70_000},
    )
    first = machine.run("import", file, "--json", code=1)
    assert [problem["line"] for problem in json.loads(first.stdout)["problems"]] == [2, 5, 6, 8]
    assert "line 5: The field 'text' is missing" in first.stderr
    assert listed(machine) == {"Ada: How was the trip?", "Ben: ok"}
    again = machine.json("import", file, code=1)
    assert (again["stored"], again["duplicate"], again["error"]) == (0, 3, 4)


def test_markdown_mem0_and_mcp_memory_files_are_recognised(machine):
    long = "The orchard needs pruning before the sap rises in the spring. " * 20
    (machine.home / "CLAUDE.md").write_text(f"- Always run the linter first\n\n{long}\n")
    memories = [{"id": "1", "memory": "Is vegetarian", "created_at": "2024-07-26T10:29:11-07:00"}]
    (machine.home / "mem0.json").write_text(json.dumps({"results": memories}, indent=2))
    jsonl(
        machine.home / "memory.json",
        {"type": "entity", "name": "Ilse", "entityType": "person", "observations": ["Keeps bees"]},
        {"type": "relation", "from": "Ilse", "to": "billing", "relationType": "maintains"},
    )
    for name in ("CLAUDE.md", "mem0.json", "memory.json"):
        assert machine.json("import", name, "--namespace", "old")["stored"]
        assert machine.json("import", name, "--namespace", "old")["stored"] == 0
    memory = machine.memory
    assert "linter" in memory.found("lint", namespace="old")[0]
    assert long.strip() in listed(machine)
    assert memory.recall(query="meat-free diet")["hits"][0]["at"].startswith("2024-07-26T17:29")
    about_ilse = memory.recall(query="Ilse's bees", namespace="old")
    assert "bees" in about_ilse["hits"][0]["text"]
    assert "billing" in [triple["object"] for triple in about_ilse["triples"]]


def test_an_export_round_trips_everything(shared, new_machine):
    memory = shared.memory
    first = memory.store("The proxy listens on port 8080", at="2024-01-10", project="/srv/heron")
    memory.confirm(id=memory.correct(id=first, text="The proxy listens on port 8443")["id"])
    note = shared.mind("agent", *ALL_GRANTS).store(
        "重启了nginx yesterday\n😀", session="s", ref="r"
    )
    memory.relate_entities(subject="proxy", predicate="is", object="nginx", memory_id=note)
    memory.relate_entities(subject="Ilse", predicate="keeps", object="bees", namespace="home")
    for day in (12, 13, 14):
        memory.store(f"Audit is on {day} March", kind="decision", importance=0.9, domain="work")
    memory.load([{"text": f"Parcel {n} reached the depot"} for n in range(520)])
    eventually(lambda: memory.conflicts()["total"] == 3)
    memory.resolve_conflict(id=memory.conflicts()["conflicts"][0]["id"], resolution="keep_both")
    memory.recall(query="proxy port")
    shared.run("export", "all.jsonl")

    other, file = new_machine().start(), shared.home / "all.jsonl"
    other.run("import", file, TZ="Asia/Tokyo")
    assert other.run("export").stdout == file.read_text()
    assert other.memory.memory_stats() == memory.memory_stats()
    assert other.memory.found("proxy", as_of="2024-06-01") == ["The proxy listens on port 8080"]
    assert other.memory.recall(query="proxy port")["hits"][0]["flags"] == ["confirmed"]
    assert other.json("import", file)["stored"] == 0
    assert file.stat().st_mode & 0o077 == 0


def test_an_exported_triple_follows_its_memory_when_that_text_is_already_here(machine, new_machine):
    other, text = new_machine().start(), "Heron needs Redis"
    source, twin = machine.memory.store(text), other.memory.store(text)
    machine.run("relate", "heron", "needs", "redis", "--from", source)
    machine.run("export", "all.jsonl")
    other.run("import", machine.home / "all.jsonl")
    assert [triple["memory_id"] for triple in other.memory.list_triples()["triples"]] == [twin]


def test_an_export_from_a_newer_version_is_refused_whole(machine):
    file = jsonl(machine.home / "new.jsonl", {"record": "header", "format": 99}, {"text": "A fact"})
    assert "newer Yantrik" in machine.run("import", file, code=2).stderr
    assert listed(machine) == set()


def test_revisions_survive_repeated_exports_into_a_store_that_knows_some(machine, new_machine):
    def transfer():
        machine.run("export", "all.jsonl")
        other.run("import", machine.home / "all.jsonl")
        assert listed(other) == listed(machine)

    other, memory = new_machine().start(), machine.memory
    city = memory.store("The office is in Paris")
    for text in ("The office is in Rome", "The office is in Paris"):
        memory.correct(id=city, text=text)
    editor = memory.store("My editor is vim")
    transfer()
    memory.correct(id=editor, text="My editor is emacs")
    twin = other.memory.store("My editor is emacs")
    transfer()
    revisions = other.memory.history(id=twin)["revisions"]
    assert texts(revisions) == ["My editor is vim", "My editor is emacs"]


def test_records_that_supersede_each_other_in_a_circle_are_refused(memory):
    times = dict.fromkeys(("event_start", "event_end", "recorded_at"), "2024-01-10")
    records = [
        {"record": "memory", "id": own * 16, "superseded_by": other * 16, "text": f"Plan {own}"}
        for own, other in ("ab", "ba")
    ]
    result = memory.import_records(records=[r | times | {"writer": "person"} for r in records])
    assert [outcome["outcome"] for outcome in result["outcomes"]] == ["stored", "error"]


def test_an_undated_note_is_as_old_as_its_file_and_does_not_displace_a_newer_fact(machine):
    machine.memory.store("I live in Rome")
    (old := machine.home / "old.md").write_text("- I live in Oslo\n")
    os.utime(old, (1_600_000_000, 1_600_000_000))
    machine.run("import", old)
    assert machine.memory.found("where do I live?") == ["I live in Rome", "I live in Oslo"]


def test_export_and_backup_replace_their_own_files_and_no_others(machine):
    (notes := machine.home / "CLAUDE.md").write_text("- Keep me\n")
    for command in ("export", "backup"):
        machine.run(command, f"{command}.out")
        machine.run(command, f"{command}.out")
        assert "Choose another name" in machine.run(command, notes, code=1).stderr
    assert notes.read_text() == "- Keep me\n"


def test_an_export_shows_one_moment_whatever_is_written_between_its_pages(machine):
    memory = machine.memory
    corrected, forgotten = map(memory.store, ("My editor is vim", "The cat sleeps in the porch"))
    memory.load([{"text": f"Parcel {n} reached the depot"} for n in range(500)])
    late, gone = map(memory.store, ("My shell is bash", "The hen sleeps in the barn"))
    page = memory.export_records()
    records = page["records"]
    memory.correct(id=corrected, text="My editor is emacs")
    memory.correct(id=late, text="My shell is fish")
    memory.forget_memory(id=gone)
    memory.relate_entities(subject="cat", predicate="naps in", object="porch", memory_id=forgotten)
    while page["next"]:
        page = memory.export_records(after=page["next"])
        records += page["records"]
    others = [r for r in records[1:] if not r.get("text", "").startswith("Parcel")]
    assert [(r["id"], r.get("superseded_by")) for r in others if r["record"] != "conflict"] == [
        (corrected, None),
        (forgotten, None),
        (late, None),
    ]

    cursor = memory.export_records()["next"]
    memory.restore(name=memory.backup()["name"])
    with pytest.raises(RemoteError, match="Export again"):
        memory.export_records(after=cursor)


def test_what_the_person_wrote_after_forgetting_its_topic_comes_back_from_an_export(machine):
    memory, empty = machine.memory, machine.memory.backup()["name"]
    memory.store("The dentist is on Mill Lane")
    machine.run("export", "before.jsonl")
    memory.forget_topic(topic="dentist", confirm=True)
    memory.store(after := "My new dentist is by the station")
    machine.run("export", "after.jsonl")
    memory.restore(name=empty)
    assert machine.json("import", "before.jsonl")["rejected"] == 1
    assert machine.json("import", "after.jsonl")["stored"] == 1
    assert listed(machine) == {after}


def test_an_import_tells_of_the_vault_and_keeps_an_exported_text_whole(machine):
    text = f"The router password is {secrets.token_hex(6)}Q!"
    done = machine.run("import", jsonl(machine.home / "new.jsonl", {"text": text}))
    assert "1 note held a secret" in done.stderr
    assert "yantrik vault store" in done.stderr
    header, record = machine.json("export")["records"]
    assert text not in record["text"]

    key = f"The bucket uses AKIA{secrets.token_hex(8).upper()}"
    older = [record | {"id": c * 16, "text": t} for c, t in (("a", text), ("b", key))]
    machine.run("import", jsonl(machine.home / "old.jsonl", header, *older))
    kept = machine.memory.get_memory(id="a" * 16)
    assert (kept["text"], kept["sensitivity"]) == (text, "private")
    assert machine.memory.get_memory(id="b" * 16)["text"] == "The bucket uses [redacted: aws-key]"
