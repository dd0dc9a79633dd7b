"""Conversations as sources, through the command and the real service."""

import json
import time
import zipfile

import pytest

from tests.support import transcripts
from tests.support.transcripts import Change, Reply, Run, User
from yantrik.readers.conversations import FORMATS

RULE = "From now on always use uv instead of pip in this repo."
ERROR = "ModuleNotFoundError: No module named 'tomlkit'"


def plain(library, *turns):
    lines = (
        {"role": role, "text": text, "at": f"2025-01-{day:02}T09:00:00Z", "ref": f"t{day}"}
        for day, (role, text) in enumerate(turns, 1)
    )
    return library.write("chat.jsonl", "\n".join(map(json.dumps, lines)))


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    return tmp_path / "shop"


def test_every_format_gives_turns_and_no_tool_output(library, repository):
    for kind in FORMATS:
        steps = [User(f"Why does {kind} round the totals?"), Run("cat totals.py", 0, "TOOLTEXT")]
        file = transcripts.write(
            kind, library.folder.parent / kind, [*steps, Reply("Because.")], repository
        )
        if kind in ("chatgpt", "claude-export") and file.suffix != ".zip":
            with zipfile.ZipFile(zipped := library.folder / f"{kind}.zip", "w") as archive:
                archive.write(file, "conversations.json")
                archive.writestr("user.json", '{"about": "TOOLTEXT and totals"}')
        else:
            library.write(f"{kind}/{file.name}", file.read_bytes())
    added = library.machine.json(
        "source",
        "add",
        library.folder,
        *library.folder.glob("*.zip"),
        "--namespace",
        library.namespace,
    )

    assert added["added"] == 2 * len(FORMATS)
    hits = library.hits("totals TOOLTEXT", top_k=50)
    asked = {hit["text"].split()[2] for hit in hits if hit["source"]["role"] == "user"}
    assert asked == set(FORMATS)
    assert zipped.exists()
    assert library.machine.files_holding("TOOLTEXT") == []


def test_a_turn_appears_once_and_the_person_is_not_crowded_out(library):
    essay = "\n\n".join(f"Point {n}: a sourdough starter needs feeding. " * 8 for n in range(20))
    plain(library, ("user", "My sourdough starter is named Clive."), ("assistant", essay))
    library.add()

    hits = library.hits("what do I call my sourdough starter?")
    assert [(hit["ref"], hit["source"]["role"]) for hit in hits] == [
        ("t1", "user"),
        ("t2", "assistant"),
    ]
    assert len(hits[1]["text"]) <= 1000


def test_a_later_value_comes_above_the_one_that_it_revises(library):
    plain(
        library,
        ("user", "The hall seats 80 guests for the wedding dinner."),
        ("assistant", "Noted."),
        ("user", "They opened the side room of the hall, so 110 guests fit for dinner now."),
    )
    library.add()

    assert [hit["ref"] for hit in library.hits("how many guests does the hall seat?")][:2] == [
        "t3",
        "t1",
    ]


def test_a_stated_rule_becomes_a_provisional_memory_that_goes_with_its_source(library):
    plain(library, ("user", f"Can you fix the build? {RULE}"), ("assistant", "We always use tabs."))
    library.add()
    mind = library.machine.mind("plain", "recall_ordinary")

    (drawn,) = library.memory.list_memories(namespace=library.namespace)["memories"]
    assert (drawn["text"], drawn["kind"], drawn["provisional"]) == (RULE, "preference", True)
    assert library.memory.get_memory(id=drawn["drawn_from"])["ref"] == drawn["ref"] == "t1"
    assert [hit["ref"] for hit in library.hits("uv or pip?")].count("t1") == 1
    assert mind.list_memories(namespace=library.namespace)["total"] == 0
    own = library.memory.store(RULE, namespace=library.namespace)

    assert library.machine.json("source", "remove", library.folder)["memories"] == 1
    assert [hit["id"] for hit in library.hits("uv or pip?")] == [own]


def test_a_confirmed_memory_stays_but_is_not_shown_to_minds_by_the_removal(library):
    plain(library, ("user", RULE))
    library.add()
    drawn = library.memory.list_memories(namespace=library.namespace)["memories"][0]["id"]
    library.memory.confirm(id=drawn)

    assert library.machine.json("source", "remove", library.folder)["kept"] == [drawn]
    assert library.memory.get_memory(id=drawn)["sensitivity"] == "private"


def test_connect_brings_in_sessions_and_codex_learns_what_worked(alone, repository, tmp_path):
    machine, home = alone.machine, tmp_path / "person"
    env = {"HOME": str(home), "CODEX_HOME": str(home / ".codex")}
    steps = [User("The checkout test is red again."), Run("pytest", 1, ERROR)]
    steps += [Run("pip install tomlkit"), Change("shop.py"), Run("pytest", 0, "3 passed")]
    file = transcripts.write("codex", home, steps, repository, session="one")

    assert "connect codex --sessions" in machine.run("connect", "codex", **env).stdout
    assert machine.memory.list_sources()["sources"] == []
    assert "1 fixes learned" in machine.run("connect", "codex", "--sessions", **env).stdout
    transcripts.write("codex", home, [*steps, Reply("It is green.")], repository, session="one")
    machine.run("source", "refresh")

    mind = machine.mind("plain", "recall_ordinary")
    (fix,) = mind.find_fix(error=ERROR, project=str(repository))["worked"]
    assert (fix["writer"], fix["successes"]) == ("codex", 1)
    assert "pip install tomlkit" in fix["fix"]
    file.unlink()  # as agents do after some weeks
    machine.run("source", "refresh")
    assert "is green" in alone.said("green", mind, project=str(repository))
    assert alone.hits("green", mind, project=str(tmp_path)) == []

    machine.run("disconnect", "codex", **env)
    transcripts.write("codex", home, [User("Paint the fence white.")], repository)
    assert machine.json("source", "refresh")["added"] == 0
    assert machine.json("source", "remove", home / ".codex/sessions")["fixes"] == 1


def test_turns_from_incognito_or_an_opted_out_project_stay_out(alone, repository, tmp_path):
    home = tmp_path / "person"
    alone.memory.incognito(on=True)
    time.sleep(0.01)  # a transcript's times are in milliseconds
    transcripts.write("claude", home, [User("Plan the surprise party.")], repository, time.time())
    alone.memory.incognito(on=False)
    transcripts.write("claude", home, [User("Plan the stock count.")], repository)
    alone.machine.run("source", "add", "--agent", "claude", CLAUDE_CONFIG_DIR=str(home / ".claude"))

    assert alone.said("plan") == "Plan the stock count."
    (repository / ".yantrik-off").touch()
    alone.machine.run("source", "refresh")
    assert alone.hits("plan") == []
