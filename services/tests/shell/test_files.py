import json
import os

import pytest

from tests.support.apps import Desk, fake_key, fake_token, refusal
from tests.support.machine import Machine
from yantrik.host.paths import locate
from yantrik.shell.apps.support import documents
from yantrik.shell.apps.support.bounds import Bounds
from yantrik.shell.kit import Call
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Refusal


def names(listing):
    return [entry["name"] for entry in listing["entries"]]


def test_a_mind_writes_moves_and_deletes_with_approval(desk, mind):
    mind.files.make_folder(path="work/2026")
    desk.approved(mind.files, "write_file", path="~/a.txt", text="hello")
    desk.approved(mind.files, "move", source="a.txt", target="work")
    assert names(mind.files.list_folder(path="work")) == ["2026", "a.txt"]
    assert mind.files.read_file(path=str(desk.home / "work/a.txt"))["text"] == "hello"
    assert mind.files.describe()["state"]["entries"] == ["work/"]
    desk.approved(mind.files, "delete", path="work")
    assert not (desk.home / "work").exists()
    assert (desk.trash / "work/a.txt").read_text() == "hello"
    assert f"Path={desk.home}/work" in (desk.trash.parent / "info/work.trashinfo").read_text()


def test_a_move_replaces_nothing(desk, person):
    desk.put("a", "A"), desk.put("b", "B"), desk.put("box/a", "boxed")
    for target in ("b", "box"):
        assert "exists" in str(refusal(person.files.move, source="a", target=target))
    assert "into itself" in str(refusal(person.files.move, source="box", target="box/in"))
    assert "make_folder" in str(refusal(person.files.move, source="a", target="none/"))
    assert [(desk.home / name).read_text() for name in ("a", "b", "box/a")] == ["A", "B", "boxed"]


def test_deleting_a_link_keeps_what_it_leads_to(desk, person):
    (desk.home / "link").symlink_to(kept := desk.put("kept", "x"))
    person.files.delete(path="link")
    assert kept.exists()
    assert (desk.trash / "link").is_symlink()


def test_the_home_itself_stays(person):
    for path in ("~", ".", "x/.."):
        assert "whole home" in str(refusal(person.files.delete, path=path))


@pytest.mark.parametrize(
    "path",
    [
        ".diary",
        "work/.git/config",
        "work/../.diary",
        "../outside.txt",
        "id_ed25519",
        "tls/server.pem",
        "to-hidden",
        "to-outside",
        "to-folder/config",
        "dotfiles/ssh/deploy",
    ],
)
def test_what_is_closed_to_minds(desk, person, mind, path):
    for name in (".diary", "work/.git/config", "../outside.txt", "id_ed25519", "tls/server.pem"):
        desk.put(name, "private")
    desk.put("dotfiles/ssh/deploy", "private"), desk.put("open.txt")
    links = {"to-hidden": ".diary", "to-outside": "../outside.txt", "to-folder": "work/.git"}
    for link, target in (links | {".ssh": "dotfiles/ssh"}).items():
        (desk.home / link).symlink_to(target)
    assert person.files.read_file(path=path)["text"] == "private"
    for action, args in [
        ("read_file", {"path": path}),
        ("make_folder", {"path": path}),
        ("write_file", {"path": path, "text": "x"}),
        ("delete", {"path": path}),
        ("move", {"source": path, "target": "new"}),
        ("move", {"source": "open.txt", "target": path}),
    ]:
        assert "closed to minds" in str(refusal(mind.files.call, action, args))
    assert desk.waiting() == []


def test_a_listing_leaves_out_what_is_closed(desk, person, mind):
    desk.put(".diary"), desk.put("id_rsa"), desk.put("id_rsa.pub")
    assert names(person.files.list_folder()) == [".diary", "id_rsa", "id_rsa.pub"]
    assert names(mind.files.list_folder()) == ["id_rsa.pub"]


def test_yantriks_own_folders_are_closed_even_in_plain_sight(tmp_path):
    desk = Desk(Machine(tmp_path / "yantrik"), home=tmp_path)
    try:
        mind = desk.start().mind()
        grants = "yantrik/config/memory-grants.json"
        assert "act" in desk.person.files.read_file(path=grants)["text"]
        assert "closed" in str(refusal(mind.files.read_file, path=grants))
        assert "closed" in str(refusal(mind.files.move, source="yantrik", target="elsewhere"))
    finally:
        desk.machine.stop()


def test_a_link_made_after_the_approval_is_refused(desk, mind):
    args = {"path": "plain.txt", "text": "x"}
    approval = desk.approval(mind.files, "write_file", args)
    (desk.home / "plain.txt").symlink_to(profile := desk.put(".profile", "kept"))
    assert "closed" in str(refusal(mind.files.call, "write_file", args, grant=approval))
    assert profile.read_text() == "kept"


def test_no_operation_follows_a_link_made_after_its_path_was_checked(tmp_path):
    (closed := tmp_path / "closed").mkdir()
    (closed / "file").write_text("kept")
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "swapped").symlink_to(closed)
    (tmp_path / "link").symlink_to(closed / "file")
    checked = tmp_path / "swapped" / "file"
    assert documents.read_text(closed / "file") == "kept"
    on_a_file = [
        documents.read_text,
        lambda path: documents.write_text(path, "x"),
        lambda path: documents.append_text(path, "x"),
        lambda path: documents.make_folder(path / "new"),
    ]
    on_an_entry = [
        documents.trash,
        lambda path: documents.move(path, tmp_path / "out", may_copy=True),
        lambda path: documents.move(tmp_path / "mine", path, may_copy=True),
    ]
    for operation, path in [
        *((operation, checked) for operation in on_a_file + on_an_entry),
        *((operation, tmp_path / "link") for operation in on_a_file),
    ]:
        with pytest.raises(Refusal, match="changed"):
            operation(path)
    assert {file.name: file.read_text() for file in closed.iterdir()} == {"file": "kept"}


def test_a_path_is_resolved_once_so_that_what_was_checked_is_what_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".closed").mkdir()
    bounds = Bounds(Call(Caller("coder"), locate()))
    check = bounds.why_closed

    def check_and_swap(*paths):
        cause = check(*paths)
        (tmp_path / "box").symlink_to(".closed")
        return cause

    monkeypatch.setattr(bounds, "why_closed", check_and_swap)
    assert bounds.follow("box/file") == tmp_path / "box/file"
    assert (tmp_path / "box").is_symlink()


def test_a_loop_of_links_does_not_hide_where_a_path_leads(desk, mind):
    (desk.home / "loop").symlink_to("loop")
    (desk.home / "link").symlink_to(profile := desk.put(".profile", "kept"))
    refused = refusal(mind.files.write_file, path="loop/../link", text="x")
    assert (refused.approval, profile.read_text()) == (None, "kept")


def test_deleting_runs_no_code_from_the_folder(desk, person):
    desk.put("work/send2trash.py", "open('ran', 'w')"), desk.put("work/-v")
    person.files.delete(path="work/-v")
    assert [path.name for path in (desk.home / "work").iterdir()] == ["send2trash.py"]


def test_what_cannot_be_read_says_why(desk, person):
    os.mkfifo(desk.home / "pipe")
    (desk.home / "loop").symlink_to("loop")
    desk.put("photo", b"\xff\xd8\0\0"), desk.put("huge", b"x" * (3 << 20))
    for path, cause in {
        "pipe": "pipe",
        "/dev/null": "device",
        "~": "folder",
        "loop": "symbolic links",
        "photo": "not text",
        "huge": "2 MiB",
        "missing": "does not exist",
        "a\0b": "NUL",
        "x" * 300: "too long",
    }.items():
        assert cause in str(refusal(person.files.read_file, path=path))
    assert "pipe" in str(refusal(person.files.write_file, path="pipe", text="x"))
    assert "not a folder" in str(refusal(person.files.list_folder, path="pipe"))


def test_writing_keeps_the_mode_and_respects_read_only(desk, person):
    (script := desk.put("run.sh")).chmod(0o755)
    person.files.write_file(path="run.sh", text="true")
    assert script.stat().st_mode & 0o777 == 0o755
    script.chmod(0o444)
    assert "read-only" in str(refusal(person.files.write_file, path="run.sh", text="x"))


def test_a_mind_reads_in_pages_and_no_secret_is_split(desk, person, mind):
    token, key = fake_token(), fake_key()
    desk.put("long.txt", text := f"{'word ' * 1598}{token}\n{key}{'more ' * 2000}")
    assert person.files.read_file(path="long.txt")["text"] == text
    pages = [mind.files.read_file(path="long.txt")]
    while pages[-1]["truncated"]:
        pages.append(mind.files.read_file(path="long.txt", offset=pages[-1]["next_offset"]))
    assert [len(page["text"]) for page in pages[:2]] == [8000, 8000]
    assert "".join(page["text"] for page in pages) == text.replace(
        token, "[redacted: github-token]"
    ).replace(key, "[redacted: private-key]\n")


def test_a_mind_cannot_write_a_cleaned_text_over_the_secrets_that_it_lacks(desk, person, mind):
    text = f"Deploy with {fake_token()}\n"
    desk.put("deploy.txt", text), person.notes.new_note(name="Deploy", text=text)
    edited = mind.files.read_file(path="deploy.txt")["text"] + "On Fridays\n"
    for refused in (
        refusal(mind.files.write_file, path="deploy.txt", text=edited),
        refusal(mind.notes.write_note, name="Deploy", text=edited),
    ):
        assert ("holds secrets" in str(refused), refused.approval) == (True, None)
    for _ in range(2):
        desk.approved(mind.files, "write_file", path="copy.txt", text=edited)


def test_a_page_is_full_however_much_cleaning_takes_out(desk, mind):
    desk.put("colours.log", "\x1b[0m" * 100_000 + "word " * 30_000)
    page = mind.files.read_file(path="colours.log", offset=8000)
    assert (page["text"], page["next_offset"]) == ("word " * 1600, 16_000)


def test_a_mind_lists_in_pages(desk, mind):
    for number in range(120):
        desk.put(f"many/{number:03}")
    first = mind.files.list_folder(path="many")
    rest = mind.files.list_folder(path="many", offset=first["next_offset"])
    assert len(json.dumps(first["entries"])) <= 8000
    assert (first["truncated"], rest["truncated"]) == (True, False)
    assert names(first) + names(rest) == [f"{number:03}" for number in range(120)]


def test_an_export_of_memory_is_closed_to_minds(desk, person, mind):
    desk.put("all.jsonl", '{"record": "header", "format": 3}\n')
    assert "header" in person.files.read_file(path="all.jsonl")["text"]
    assert "export of memory" in str(refusal(mind.files.read_file, path="all.jsonl"))
