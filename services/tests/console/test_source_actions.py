"""What a session can and cannot do with sources and agents."""

import json
import os
import secrets
from types import SimpleNamespace

import pytest

from tests.console.test_sources import MOT, work_in, write_notes
from tests.support.apps import refusal
from tests.support.machine import Machine, Memory, eventually
from yantrik.shell.actions.agents import Connecting, connect_agent
from yantrik.shell.parts import Call
from yantrik.surface.client import Client
from yantrik.surface.wire import Denied


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("sources") / "home")
    (home := machine.home).joinpath("Empty").mkdir()  # so Yantrik's own folders lie in HOME
    cache = os.environ.get("XDG_CACHE_HOME") or f"{os.environ['HOME']}/.cache"
    kept = {k: v for k, v in machine.env.items() if k.startswith(("YANTRIK_", "PYTHON", "LC_"))}
    machine.env = kept | {"HOME": str(home), "XDG_CACHE_HOME": cache, "PATH": os.defpath}
    try:
        machine.launch("memory", "grants", "shell")
        with Client(
            home / "run/grants.sock", token=(link := machine.arbiter.console_link()["link"])
        ) as door:
            token = door.act("open_console", link=link)["token"]
        shell, memory = (Memory(home / f"run/{name}.sock", token) for name in ("shell", "memory"))
        yield SimpleNamespace(machine=machine, home=home, shell=shell, memory=memory)
    finally:
        machine.stop()


def settled(served, source):
    eventually(lambda: served.shell.source_readings()["readings"][source]["state"] == "idle")
    return served.shell.source_readings()["readings"][source]


def add(served, path, **args):
    source = served.shell.add_source(path=str(path), **args)["sources"][0]["id"]
    settled(served, source)
    return source


def text(passage):
    return "".join(passage["pieces"])


def test_a_session_connects_an_agent_and_reaches_no_token_or_login(served):
    home, shell = served.home, served.shell
    (home / ".codex").mkdir()
    served.machine.set_grants("codex", "recall_private")  # asked for, and never approved
    plan = shell.connect_agent(agent="codex", dry_run=True)
    assert (len(plan["files"]), list((home / ".codex").iterdir())) == (2, [])
    said = json.dumps([shell.connect_agent(agent="codex"), shell.list_agents()])
    token = (token_file := home / "config/tokens/codex").read_text().strip()
    assert token not in said
    granted = Memory(home / "run/grants.sock", token).whoami()["grants"]
    assert sorted(granted) == ["forget", "recall_ordinary", "remember"]
    assert [a["name"] for a in shell.list_agents()["agents"] if a["connected"]] == ["codex"]
    assert "No such agent" in str(refusal(shell.connect_agent, agent="openclaw"))

    (login := home / ".config/tool/hosts.txt").parent.mkdir(parents=True)
    login.write_text(f"The login is {secrets.token_hex(4)}")
    (home / "Empty/link.txt").symlink_to(login)
    (home / "passwords.txt").write_text("none")
    (home / "plain.txt").write_text("A plain note about the garden gate")
    for path, why in (
        (token_file, "Yantrik's own"),
        (login, "hidden"),
        (login.parent, "hidden"),
        ("~/Empty/link.txt", "hidden"),
        ("~/Empty/../.config", "hidden"),
        ("~/passwords.txt", "store of passwords"),
        ("~/a\nb", "control character"),
    ):
        assert why in str(refusal(shell.add_source, path=str(path)))
    assert "hidden" in str(refusal(shell.list_folder, path="~/.config"))
    assert "tokens" in served.machine.run("source", "add", str(token_file), code=2).stderr
    names = {entry["name"] for entry in shell.list_folder()["entries"]}
    assert "plain.txt" in names
    assert names.isdisjoint({"config", "state", "run", ".config", "passwords.txt"})
    assert shell.list_folder(path="Empty")["entries"] == []

    source = add(served, "~")
    files = [one["first"]["path"] for one in served.memory.list_documents()["documents"]]
    assert str(home / "plain.txt") in files
    assert not [path for path in files if "config" in path or "passwords" in path]
    assert "only by adding" in str(
        refusal(served.memory.share_source, source=source, followed=True)
    )
    assert "console cannot" in str(refusal(served.memory.add_source, path=str(login)))
    served.memory.remove_source(source=source)


def test_connecting_changes_nothing_where_it_needs_the_password(tmp_path, monkeypatch):
    for name in ("HOME", "YANTRIK_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    shown = {"minds": [], "damage": None, "advisory": False, "file": str(tmp_path / "grants.json")}
    monkeypatch.setattr(Client, "act", lambda self, name: {"show_grants": shown}[name])
    call = Call(SimpleNamespace(paths=SimpleNamespace(socket=tmp_path.joinpath)), None)
    plan = connect_agent.run(call, Connecting(agent="gemini", dry_run=True))
    assert (plan["needs_password"], len(plan["files"])) == (True, 1)
    with pytest.raises(Denied, match="yantrik connect gemini"):
        connect_agent.run(call, Connecting(agent="gemini"))
    assert list(tmp_path.iterdir()) == []


def test_passages_are_read_in_order_and_not_once_forgotten_or_in_incognito(served, tmp_path):
    write_notes(notes := tmp_path / "Notes")
    source, memory = add(served, notes), served.memory
    hit = memory.search_sources(query="garag", source=source)["passages"][0]
    assert (text(hit), hit["pieces"][1::2]) == (MOT, ["garage"])
    near = memory.read_around(id=hit["id"], query="garag", count=3)["passages"]
    assert [text(one)[:7] for one in near] == ["Trip 49", "The MOT", "Trip 50"]
    assert near[1]["pieces"] == hit["pieces"]
    pages = [memory.search_sources(query="coast", offset=n, limit=50) for n in (0, 50)]
    assert len({one["id"] for page in pages for one in page["passages"]}) == 80
    assert [page["more"] for page in pages] == [True, False]
    assert sorted(one["passages"] for one in memory.list_documents()["documents"]) == [1, 2, 81]

    work_in(served.machine, project := str(tmp_path / "shop"))

    def everything():
        reads = memory.project_handoff, memory.project_decisions, memory.project_fixes
        said = [read(project=project) for read in reads]
        said += [memory.search_sources(query="MOT"), memory.read_around(id=hit["id"])]
        return [json.dumps(one) for one in (*said, memory.list_documents(), memory.list_projects())]

    signs = ["starts at zero", "chose uv", "total = 0", "Patel", "Patel", "Trip 0", "shop"]
    assert all(sign in said for sign, said in zip(signs, everything(), strict=True))
    memory.incognito(on=True)
    assert not any(sign in said for sign, said in zip(signs, everything(), strict=True))
    memory.incognito(on=False)
    memory.forget_memory(id=hit["id"])
    assert "Patel" not in "".join(everything())
    reader = served.machine.mind("reader", "recall_ordinary")
    assert "for the person" in str(refusal(reader.search_sources, query="coast"))

    (notes / "shed.md").write_text("The mower needs a new blade before spring.")
    served.shell.refresh_source(source=source)
    assert settled(served, source)["counts"] is not None
    assert "mower" in text(memory.search_sources(query="mower")["passages"][0])


def test_a_source_that_is_away_says_so(served, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    write_notes(disk / "Notes")
    source = add(served, disk / "Notes")
    assert settled(served, source)["problem"] == ""
    disk.rename(tmp_path / "unplugged")
    served.shell.refresh_source(source=source)
    assert "is not there" in settled(served, source)["problem"]
    served.memory.remove_source(source=source)
