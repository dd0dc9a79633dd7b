"""Front matter, file names, Obsidian, Basic Memory and other tools' JSON."""

import json

import pytest

from yantrik.readers import read


@pytest.fixture
def load(tmp_path):
    def load(name, content):
        (tmp_path / name).write_text(content)
        return list(read(tmp_path / name))

    return load


def texts(items):
    return [item.record["text"] for item in items if item.record]


@pytest.mark.parametrize(
    "front",
    [
        "---\n# hers\ntitle: Ines\ndate: 2024-02-10\nphone: 0171\npets: [cat, hen]\nage:\n---",
        '+++\ntitle = "Ines"\ndate = 2024-02-10\nphone = "0171"\npets = ["cat", "hen"]\n+++',
        "---\ntitle: Ines\nCreated: Feb 10, 2024\nphone: 0171\npets: cat, hen\nslug: a: b\n---",
    ],
    ids=["yaml", "toml", "broken yaml"],
)
def test_front_matter_is_kept_and_dates_the_notes(load, front):
    items = load("index.md", f"{front}\nKeeps bees")
    assert texts(items) == ["Ines: phone: 0171", "Ines: pets: cat, hen", "Ines: Keeps bees"]
    assert {item.record["at"] for item in items} == {"2024-02-10"}
    lines = [*front.split("\n"), "Keeps bees"]
    assert [lines[item.line - 1][:4] for item in items] == ["phon", "pets", "Keep"]


@pytest.mark.parametrize(
    ("content", "notes"),
    [
        ("---\ntitle: Buy a ladder\n---\n", ["Buy a ladder"]),
        ("---\ndate: 2099-01-01\nday: {{date}}\n---\n", ["date: 2099-01-01"]),
        ("---\nhome: {city: Oslo, land: NO}\n---", ["home: city: Oslo; land: NO"]),
        ("---\nJust a line\n\n---\nAnother", ["Just a line", "Another"]),
        ("---\na: b\n---\n---\nNote: kept\n\n---\n", ["a: b", "Note: kept"]),
        ("---\na: &a [x]\nb: &b [*a, *a, *b]\n---\n", ["a: x"]),
    ],
)
def test_odd_front_matter_loses_nothing(load, content, notes):
    assert texts(load("notes.md", content)) == notes


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("Ines Roy.md", "Allergic to cats.", "Ines Roy: Allergic to cats."),
        ("ines_roy.txt", "## Pets\n- A hen", "ines roy > Pets: A hen"),
        ("ines-roy.md", "# Ines Roy\n- A hen", "Ines Roy: A hen"),
        ("Ines Roy.md", "Ines Roy's hen is brown", "Ines Roy's hen is brown"),
        (f"Heron {'3f' * 16}.md", "Uses Redis", "Heron: Uses Redis"),
        ("2024-02-10 Standup.md", "Short", "Standup: Short"),
        ("王芳.md", "对猫过敏", "王芳: 对猫过敏"),
        *((n, "Short", "Short") for n in ("README.md", "CLAUDE.local.md", "2024-W07.md", "notes")),
    ],
)
def test_a_files_name_is_its_subject(load, name, content, note):
    assert texts(load(name, content)) == [note]


@pytest.mark.parametrize(
    ("content", "notes", "links"),
    [
        ("Met [[People/Tom#Work|him]] ![[a.png|90]] ^ab12", ["Met him"], [("links_to", "Tom")]),
        ("![[Plan]]\n\n![[Books.base#Author]]", [], [("links_to", "Plan")]),
        ("- works_at [[Acme]] (boss)", ["works at Acme (boss)"], [("works_at", "Acme")]),
        ('- "based on" [[Plan]]', ["based on Plan"], [("based on", "Plan")]),
        ("friend:: [[Tom]]", ["friend: Tom"], [("friend", "Tom")]),
        ('---\norg:\n- "[[Acme]]"\n---', ["org: Acme"], [("org", "Acme")]),
        ("---\norg: [[Acme]]\n---", ["org: Acme"], [("org", "Acme")]),
        ("## Observations\n- [diet] Vegan #food #home", ["diet: Vegan (food, home)"], []),
        ("> [!tip] Be ==early== %%not this%%\n\n%%\nnor\n\nthis\n%%", ["Be early"], []),
        ("- [x] `[[a]]` if [[ -f x ]] or x[[1]]", ["[x] `[[a]]` if [[ -f x ]] or x[[1]]"], []),
    ],
)
def test_links_give_clean_text_and_triples(load, content, notes, links):
    items = load("Ines.md", content)
    assert texts(items) == [f"Ines: {note}" for note in notes]
    assert [link for item in items for link in item.links] == [("Ines", *link) for link in links]


MEMORY = {"id": "m1", "memory": "Likes tea"}


@pytest.mark.parametrize("data", [[MEMORY], MEMORY, {"results": [MEMORY]}])
@pytest.mark.parametrize("indent", [None, 2])
def test_mem0s_command_line_wraps_its_records(load, data, indent):
    export = {"status": "success", "command": "list", "scope": {"user_id": "ada"}, "data": data}
    assert texts(load("a.json", json.dumps(export, indent=indent))) == ["Likes tea"]


def test_observations_may_be_objects(load):
    observations = [{"text": "Likes tea", "timestamp": "2024-02-10"}, {"content": "Keeps bees"}]
    entity = {"name": "Zoë", "entityType": "person", "observations": observations, "data": []}
    items = load("memory.json", json.dumps(entity))
    assert texts(items) == ["Zoë (person): Likes tea", "Zoë (person): Keeps bees"]
    assert items[0].record["at"] == "2024-02-10"
