import os

import pytest

from tests.support.apps import fake_token, refusal
from yantrik.host.paths import locate
from yantrik.shell.apps.support.notebook import Notebook
from yantrik.shell.kit import Call
from yantrik.surface.callers import PERSON


def test_a_note_is_a_markdown_file(desk, mind):
    assert mind.notes.describe()["state"] == {"folder": str(desk.notes), "count": 0, "recent": []}
    mind.notes.new_note(name="Einkäufe", text="# Milk")
    mind.notes.append_note(name="EINKÄUFE.md", text="- eggs")
    assert (desk.notes / "Einkäufe.md").read_text() == "# Milk\n- eggs\n"
    assert mind.notes.read_note(name="Einkäufe")["text"] == "# Milk\n- eggs\n"
    assert [note["name"] for note in mind.notes.list_notes()["notes"]] == ["Einkäufe"]
    assert mind.notes.describe()["state"]["recent"][0]["name"] == "Einkäufe"


def test_notes_are_in_the_home_unless_everything_is_moved(tmp_path, monkeypatch):
    monkeypatch.delenv("YANTRIK_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert Notebook(Call(PERSON, locate())).folder == tmp_path / "Notes"


def test_a_new_note_replaces_none(person):
    person.notes.new_note(name="Plan", text="first")
    assert "exists" in str(refusal(person.notes.new_note, name="plan", text="second"))
    assert person.notes.read_note(name="Plan")["text"] == "first"
    assert "Did you mean 'Plan'" in str(refusal(person.notes.read_note, name="Plans"))


def test_replacing_and_deleting_wait_for_the_person(desk, mind):
    mind.notes.new_note(name="Plan", text="first")
    assert desk.approved(mind.notes, "write_note", name="Plan", text="2nd")["outcome"] == "replaced"
    desk.approved(mind.notes, "delete_note", name="Plan")
    assert not (desk.notes / "Plan.md").exists()
    assert (desk.trash / "Plan.md").read_text() == "2nd"
    assert refusal(mind.notes.delete_note, name="Plan").approval is None


@pytest.mark.parametrize(
    "name", ["../out", "/tmp/out", "a/b", "..", ".hidden", " ", ".md", "a\0b", "a\nb", "é" * 150]
)
def test_a_name_cannot_leave_the_folder(desk, person, name):
    assert "Bad argument 'name'" in str(refusal(person.notes.new_note, name=name, text="x"))
    assert not desk.notes.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_note_from_another_editor_keeps_its_form(desk, person, encoding):
    file = desk.put(desk.notes / "Old.md", "café\r\ntwo".encode(encoding))
    assert person.notes.read_note(name="Old")["text"] == "café\ntwo"
    person.notes.append_note(name="Old", text="thré")
    assert file.read_bytes() == "café\r\ntwo\r\nthré\r\n".encode(encoding)


def test_a_mind_follows_no_link_out(desk, person, mind):
    desk.notes.mkdir()
    (desk.notes / "Out.md").symlink_to(private := desk.put(".diary", "dear diary"))
    assert person.notes.search_notes(query="dear")["total"] == 1
    assert mind.notes.search_notes(query="dear")["total"] == 0
    assert "link" in str(refusal(mind.notes.read_note, name="Out"))
    assert "link" in str(refusal(mind.notes.append_note, name="Out", text="x"))
    assert refusal(mind.notes.write_note, name="Out", text="x").approval is None
    assert private.read_text() == "dear diary"


def test_search_needs_every_word_and_passes_over_what_is_no_text(desk, person):
    person.notes.new_note(name="Trip", text="intro\nFerry to Oslo at nine\n")
    person.notes.new_note(name="Other", text="ferry")
    desk.put(desk.notes / "Binary.md", b"\0ferry oslo")
    os.mkfifo(desk.notes / "Pipe.md")
    found = person.notes.search_notes(query="OSLO ferry trip")["matches"]
    assert found == [{"name": "Trip", "excerpt": "Ferry to Oslo at nine"}]
    assert "pipe" in str(refusal(person.notes.read_note, name="Pipe"))
    assert "blank" in str(refusal(person.notes.search_notes, query=" "))


def test_a_mind_cannot_search_for_part_of_a_secret(person, mind):
    person.notes.new_note(name="Keys", text=f"deploy with {(token := fake_token())}")
    assert person.notes.search_notes(query=token[:12])["total"] == 1
    assert mind.notes.search_notes(query=token[:12])["total"] == 0
    [match] = mind.notes.search_notes(query="deploy")["matches"]
    assert match["excerpt"] == "deploy with [redacted: github-token]"
