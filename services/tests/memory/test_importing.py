"""Importing edited files and folders, and undoing an import."""

import json
import signal

from tests.support.machine import texts


def bring(machine, name, content, *options, code=0):
    (file := machine.home / "in" / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content)
    return machine.json("import", file, *options, code=code)


def held(machine):
    return {m["text"]: m for m in machine.memory.list_memories(limit=1000)["memories"]}


def triples(machine):
    found = machine.memory.list_triples()["triples"]
    return {(t["subject"], t["predicate"], t["object"]) for t in found}


def test_an_edited_file_replaces_its_notes_and_spares_the_persons_work(machine):
    memory = machine.memory
    lines = "- Rows on Sundays\n- Drives a van\n- Plays the oboe\n- Grows leeks\n"
    rest = "# Shed\n- Painted it yesterday\n"
    bring(machine, "notes.md", f"# Ines\n{lines}- Keeps zebrafinches\n- knows [[Tom]]\n{rest}")
    before = held(machine)
    machine.run("classify", before["Ines: Rows on Sundays"]["id"], "health")
    memory.confirm(id=before["Ines: Drives a van"]["id"])
    memory.correct(id=before["Ines: Plays the oboe"]["id"], text="Ines plays the flute")
    assert triples(machine) == {("notes", "knows", "Tom")}
    assert "memory.duckdb" in " ".join(machine.files_holding("zebrafinches"))

    result = bring(machine, "notes.md", f"# Ines Roy\n{lines}{rest}")
    after = held(machine)
    assert set(after) == {
        "Ines Roy: Rows on Sundays",
        "Ines: Drives a van",
        "Ines plays the flute",
        "Ines Roy: Grows leeks",
        "Shed: Painted it yesterday",
    }
    assert (result["stored"], result["removed"], triples(machine)) == (2, 4, set())
    assert after["Ines Roy: Rows on Sundays"]["sensitivity"] == "health"
    shed = "Shed: Painted it yesterday"
    assert after[shed] == before[shed] | {"ref": "notes.md:7"}
    assert machine.json("purge")["ok"]
    assert machine.files_holding("zebrafinches") == []

    result = bring(machine, "notes.md", "# Ines\n- Keeps zebrafinches\n")
    assert set(texts(result["kept"])) == {"Ines: Drives a van", "Ines plays the flute"}
    assert set(held(machine)) == {"Ines: Keeps zebrafinches", *texts(result["kept"])}


def test_a_line_stays_while_anything_else_holds_it(reused):
    lines = ["The gate sticks", "The pump is loud", "The roof leaks", "The hen is brown"]
    bring(reused, "a/notes.md", "\n\n".join(lines))
    bring(reused, "b/notes.md", lines[0])
    reused.run("import", "-", stdin=lines[1])
    reused.run("import", "-", stdin="The well is dry")
    reused.memory.remember(text=lines[2])
    assert bring(reused, "a/notes.md", "")["removed"] == 1
    assert set(held(reused)) == {*lines[:3], "The well is dry"}
    assert bring(reused, "b/notes.md", "")["removed"] == 1


def test_a_forgotten_line_stays_out_under_a_new_subject(machine):
    machine.memory.forget_memory(id=machine.memory.store("Allergic to cats."))
    result = bring(machine, "Ines Roy.md", "Allergic to cats.\n\nPlays the oboe.")
    assert (result["rejected"], set(held(machine))) == (1, {"Ines Roy: Plays the oboe."})


def test_a_graph_is_followed_unless_it_is_damaged(reused):
    def entity(*observations):
        return json.dumps({"name": "Zoë", "entityType": "cook", "observations": observations})

    relation = json.dumps({"from": "Zoë", "to": "Tom", "relationType": "knows"})
    bring(reused, "memory.json", f"{entity('Likes tea', 'Keeps bees')}\n{relation}")
    bring(reused, "memory.json", f"{entity('Likes tea')}\n{relation[:20]}", code=1)
    assert (len(held(reused)), len(triples(reused))) == (2, 1)
    bring(reused, "memory.json", entity("Likes tea"))
    assert (set(held(reused)), triples(reused)) == ({"Zoë (cook): Likes tea"}, set())


def test_notes_of_an_earlier_release_are_told_from_those_of_a_namesake(reused):
    for notes in (["Builds with make", "Tests are slow"], ["Uses pnpm", "Has no CI", "Is old"]):
        refs = enumerate(notes, 1)
        reused.memory.load([{"text": t, "kind": "note", "ref": f"heron.md:{n}"} for n, t in refs])
    reused.run("classify", held(reused)["Builds with make"]["id"], "finance")
    bring(reused, "heron.md", "- Builds with make\n")
    assert set(held(reused)) == {"heron: Builds with make", "Uses pnpm", "Has no CI", "Is old"}
    assert held(reused)["heron: Builds with make"]["sensitivity"] == "finance"


def test_loose_fields_are_read_and_unknown_ones_named_once(reused):
    lines = [{"text": f"Shelf {n} is oak", "importance": "0.7", "colour": n} for n in range(40)]
    done = reused.run("import", "-", stdin="\n".join(map(json.dumps, lines)))
    assert done.stdout.startswith("Stored 40, already known 0, kept out 0, 0 bad lines.\n")
    assert done.stderr.count("colour") == 1
    assert {memory["importance"] for memory in held(reused).values()} == {0.7}


def test_a_folder_gives_its_notes_and_one_bad_file_stops_nothing(reused, tmp_path):
    files = {
        "Ines.md": b"Likes tea",
        "Tom.txt": b"Likes tea",
        "Bad.md": bytes(range(32)),
        "mem0.json": b'[{"memory": "Rows a boat"}]',
        "package.json": b'{"name": "heron"}',
        "plan.pdf": b"%PDF-",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    done = reused.run("import", tmp_path, tmp_path / "Ines.md", code=1)
    assert set(held(reused)) == {"Ines: Likes tea", "Tom: Likes tea", "Rows a boat"}
    assert "Bad.md is a binary file" in done.stderr
    assert "2 files of other sorts" in done.stdout
    assert "yantrik source add" in done.stdout


def test_undo_removes_only_what_the_run_stored(machine):
    memory = machine.memory
    machine.run("import", "--undo", code=4)
    memory.store("The gate sticks")
    content = "- The gate sticks\n- Keeps zebrafinches with [[Tom]]\n- Drives a van\n- Grows leeks"
    run = bring(machine, "notes.md", content)["id"]
    memory.confirm(id=held(machine)["Drives a van"]["id"])
    memory.correct(id=held(machine)["Grows leeks"]["id"], text="Grows beans")
    bring(machine, "b.md", "The well is dry")
    machine.restart(signal.SIGKILL)
    assert machine.json("import", "--undo")["removed"] == 1
    assert "memory.duckdb" in " ".join(machine.files_holding("zebrafinches"))

    said = machine.run("import", "--undo", run).stdout
    assert "1 memory and 1 triple" in said
    assert all(words in said for words in ("Drives a van", "Grows beans", "do not come back"))
    assert set(held(machine)) == {"The gate sticks", "Drives a van", "Grows beans"}
    (machine.home / "in" / "notes.md").unlink()
    assert machine.json("purge")["ok"]
    assert machine.files_holding("zebrafinches") == []
    again = bring(machine, "notes.md", content)
    assert (again["stored"], again["triples"]) == (1, 1)


def test_an_undone_export_can_be_imported_again(machine, new_machine):
    other, memory, file = new_machine().start(), machine.memory, machine.home / "all.jsonl"
    editor = memory.store("My editor is vim")
    machine.run("export", file)
    other.run("import", file)
    memory.confirm(id=memory.correct(id=editor, text="My editor is emacs")["id"])
    memory.relate_entities(subject="Ilse", predicate="keeps", object="bees")
    machine.run("export", file)
    other.run("import", file)
    other.run("import", "--undo")
    assert (set(held(other)), triples(other)) == ({"My editor is vim"}, set())
    other.run("import", file)
    assert other.json("purge")["ok"]
    assert (set(held(other)), triples(other)) == ({"My editor is emacs"}, triples(machine))
    assert "batch" not in other.run("export").stdout


def test_an_interrupted_import_removes_nothing_and_can_be_undone(reused):
    memory = reused.memory
    bring(reused, "notes.md", "The gate sticks")
    run, file = memory.start_import()["id"], held(reused)["The gate sticks"]["source"]
    memory.open_import_file(run=run, file=file, name="notes.md", saved="2024-02-10")
    for step in ("compare", "store"):
        memory.import_notes(run=run, notes=[{"record": {"text": "The pump is loud"}}], step=step)
    assert set(held(reused)) == {"The gate sticks", "The pump is loud"}
    assert reused.json("import", "--undo")["id"] == run
    assert set(held(reused)) == {"The gate sticks"}
