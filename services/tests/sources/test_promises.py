"""What holds for memories holds for passages: grants, redaction, forgetting, backups, exports."""

import secrets

import pytest

from tests.support.vault import vault_of
from yantrik.surface.client import RemoteError

SHED = "The ladder hangs on the north wall of the shed."
PILLS = "I take insulin twice a day for my diabetes."


def test_a_folder_is_the_persons_alone_until_shared_and_classes_then_hold(library):
    library.write("home.md", f"{SHED}\n\n{PILLS}")
    source = library.add()
    plain = library.machine.mind("plain", "recall_ordinary")
    every = (f"recall_{name}" for name in ("ordinary", "health", "finance", "private"))
    trusted = library.machine.mind("trusted", *every)
    ladder = library.hits("ladder")[0]["id"]

    assert library.hits("ladder", trusted) == []
    with pytest.raises(RemoteError, match="No memory"):
        trusted.get_memory(id=ladder)
    library.machine.run("source", "share", source["id"][:8])
    assert library.said("ladder insulin", plain) == SHED
    assert PILLS in library.said("insulin", trusted)
    with pytest.raises(RemoteError, match="for the person"):
        plain.list_sources()

    library.machine.run("source", "share", library.folder, "--class", "finance")
    assert library.hits("ladder", plain) == []
    assert library.hits("ladder", trusted)[0]["sensitivity"] == "finance"
    library.machine.run("source", "share", library.folder, "--off")
    assert library.hits("ladder", trusted) == []


def test_a_projects_source_is_seen_only_there(library, tmp_path):
    library.write("README.md", "The importer is tested with recorded fixtures.")
    library.add("--project", library.folder)
    plain = library.machine.mind("plain", "recall_ordinary")

    assert library.hits("fixtures", plain, project=str(library.folder))
    assert library.hits("fixtures")
    assert library.hits("fixtures", plain) == []
    assert library.hits("fixtures", project=str(tmp_path)) == []


def test_the_persons_class_outlasts_an_edit_and_a_move(library):
    file = library.write("a.md", SHED)
    library.add("--share")
    plain = library.machine.mind("plain", "recall_ordinary")
    assert library.hits("ladder", plain)
    library.memory.set_sensitivity(id=library.hits("ladder")[0]["id"], sensitivity="private")

    file.write_text(SHED.replace("north", "east"))
    library.refresh()
    file.rename(file.with_name("b.md"))
    library.refresh()

    assert "east" in library.said("ladder")
    assert library.hits("ladder", plain) == []
    with pytest.raises(RemoteError, match="Edit the file"):
        library.memory.correct(id=library.hits("ladder")[0]["id"], text="It is in the loft")


def test_secrets_never_reach_the_store(alone):
    token, word, kept = f"ghp_{secrets.token_hex(18)}", "quillwort", secrets.token_hex(9)
    body = "\n".join(
        secrets.token_urlsafe(48).replace("_", "A").replace("-", "B") for _ in range(30)
    )
    key = f"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n\n{body}\n-----END RSA PRIVATE KEY-----"
    prose = "\n\n".join(
        f"Step {n} of moving the server is written up in the wiki." for n in range(60)
    )
    alone.machine.launch("vault").run("vault", "init", stdin="words that guard no secret")
    vault_of(alone.machine).store(name="boiler", value=kept)
    alone.write("server.txt", f"{prose}\n\n{key}\n\nPush with {token} today.\n\nType {kept} in.")
    alone.write(
        "home.md", f"# Passwords\n## Films\nNetflix: {word}\n# Shed\n{SHED} <private>Hush</private>"
    )
    (alone.machine.config / "blocklist.txt").write_text("allotment\n")
    alone.write("plot.md", "The allotment is behind the church.")
    source = alone.add()

    assert source["kept_out"] == 1
    assert alone.machine.files_holding(SHED)
    for secret in (token, word, kept, "Hush", "behind the church", *body.split()[::9]):
        assert alone.machine.files_holding(secret) == []

    vault_of(alone.machine).store(name="later", value="north wall of the shed")

    assert alone.machine.json("purge")["ok"]
    assert alone.machine.files_holding("north wall") == []
    assert "[redacted: vault]" in alone.said("ladder")


def test_a_forgotten_passage_stays_out_and_its_original_is_named(alone):
    gone = "I lent the telescope to Wren Abernathy in March."
    file = alone.write("a.md", f"{SHED}\n\n{gone}")
    other = alone.write("b.md", f"The rain gauge is by the gate. {gone} Frost came early.")
    alone.add()
    alone.memory.backup()
    hit = next(hit for hit in alone.hits("telescope") if hit["text"] == gone)

    shown = alone.machine.run("forget", hit["id"], "--yes").stdout
    assert "Forgot 2 passages" in shown
    assert str(file) in shown
    assert str(other) in shown
    assert "rain gauge is by the gate. […] Frost" in alone.said("rain gauge")
    assert alone.machine.json("purge")["outcome"] == "clean"
    assert alone.machine.files_holding("Abernathy") == []

    file.write_text(f"Note that {gone}\n\n{SHED}\n\n{gone}")
    other.touch()
    assert (alone.refresh()["added"], gone in other.read_text()) == (0, True)
    alone.machine.run("restore", "latest", "--yes")
    alone.refresh()
    assert "telescope" not in alone.said("telescope")
    assert "rain gauge" in alone.said("rain gauge")

    alone.memory.lift_tombstone(id=alone.memory.list_forgotten()["tombstones"][0]["id"])
    alone.refresh()
    assert gone in alone.said("telescope")


def test_forgetting_a_memory_or_a_topic_reaches_passages(alone):
    alone.write("Tamsin Orrell.md", "Likes walnut cake, and long walks by the canal.")
    alone.write("home.md", f"{SHED} The mower needs a new blade.")
    alone.add()

    alone.machine.run("forget", alone.memory.store(SHED), "--yes")
    alone.machine.run("forget", "--topic", "Tamsin Orrell", "--yes")
    alone.write("new.md", "Tamsin Orrell has moved to the coast. She sails now.")
    alone.refresh()

    assert alone.said("ladder, cake, sailing, mower") == "[…] The mower needs a new blade."
    assert alone.machine.json("purge")["ok"]
    assert alone.machine.files_holding("walnut cake") == []


def test_removing_a_source_takes_it_from_the_store_and_backups_and_blocks_nothing(alone):
    file = alone.write("home.md", SHED)
    alone.add()
    alone.memory.backup()

    assert alone.machine.json("source", "remove", alone.folder)["passages"] == 1
    assert alone.machine.json("purge")["outcome"] == "clean"
    assert (alone.machine.files_holding("north wall"), file.read_text()) == ([], SHED)
    alone.machine.run("restore", "latest", "--yes")
    assert alone.machine.json("source", "list")["sources"] == []
    assert alone.add()["passages"] == 1


def test_incognito_reads_and_shows_nothing(alone):
    alone.write("home.md", SHED)
    alone.add()
    alone.memory.incognito(on=True)
    alone.write("more.md", "The hose is coiled under the bench.")

    assert alone.hits("ladder") == []
    assert "Incognito" in alone.machine.run("source", "add", alone.folder, code=2).stderr
    assert alone.machine.files_holding("hose is coiled") == []
    alone.memory.incognito(on=False)
    assert alone.refresh()["added"] == 1


def test_an_export_brings_sources_to_another_machine_where_their_files_are_not_read(
    alone, new_machine
):
    alone.write("home.md", f"{SHED}\n\n{PILLS}")
    alone.add("--share")
    export = alone.machine.home / "all.jsonl"
    alone.machine.run("export", export)
    alone.write("more.md", "The hose is coiled under the bench.")
    other = new_machine().start()

    assert other.json("import", export)["error"] == 0
    assert other.json("import", export)["stored"] == 0
    assert other.json("source", "refresh")["added"] == 0
    assert other.run("export").stdout == export.read_text()
    assert other.memory.recall(query="ladder")["hits"][0]["source"]["line"] == 1
    assert other.json("source", "add", alone.folder)["added"] == 1
