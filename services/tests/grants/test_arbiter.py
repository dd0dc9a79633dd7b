import json
import os
import signal
import threading
import time
from pathlib import Path

import pytest

from tests.support.machine import Memory, eventually
from yantrik.grants import audit
from yantrik.surface.client import Client, RemoteError

RECALL = "recall_ordinary"


@pytest.fixture
def alone(stopped):
    """Only the arbiter, which starts quickly."""
    return stopped.launch("grants")


def as_mind(machine, token):
    return Memory(machine.home / "run/grants.sock", token=token)


def held(machine, name):
    return next(m for m in machine.arbiter.show_grants()["minds"] if m["name"] == name)["grants"]


def baseline(machine):
    return json.loads((machine.home / "state/grants/minds.json").read_text())["approved"]


def test_narrowing_reaches_an_open_connection_and_undoing_it_needs_approval(shared):
    shared.memory.store("The cat sleeps in the porch")
    with Client(shared.socket, token=shared.token("claude", RECALL, "remember")) as claude:
        assert claude.act("recall", query="cat")["hits"]
        shared.set_grants("claude", "remember")
        with pytest.raises(RemoteError, match=r"^GRANT: recall needs the grant 'recall_ordinary'"):
            claude.act("recall", query="cat")
        shared.set_grants("claude", "remember", RECALL)
        shared.halt("grants", signal.SIGKILL)
        shared.launch("grants")
        with pytest.raises(RemoteError, match=r"^GRANT: .* yantrik grants approve"):
            claude.act("recall", query="cat")
        assert (
            "(its namespaces: all but household):\n  + recall_ordinary"
            in shared.run("grants", "approve").stdout
        )
        assert claude.act("recall", query="cat")["hits"]


def test_narrowing_lowers_the_baseline_while_no_mind_is_calling(alone):
    alone.token("claude", RECALL, "remember")
    alone.set_grants("claude", "remember", namespaces=["work"])
    eventually(lambda: baseline(alone)["claude"] == {"flags": ["remember"], "namespaces": ["work"]})
    alone.set_grants("claude", "remember")
    assert alone.arbiter.show_grants()["minds"][0]["waiting"] == ["every namespace"]


def test_the_companion_starts_with_its_grants_and_a_removed_entry_grants_nothing(alone):
    assert held(alone, "companion") == [RECALL, "remember", "believe", "forget", "act"]
    alone.run("mind", "add", "other")
    assert (len(held(alone, "companion")), held(alone, "other")) == (5, [])
    whole = alone.grants_file.read_text()
    alone.grants_file.write_text('{"minds": {}}')
    assert alone.arbiter.show_grants()["minds"][0]["name"] == "other"
    alone.grants_file.write_text(whole)
    assert held(alone, "companion") == []


def link_elsewhere(file):
    file.symlink_to(file.rename(file.with_name("real.json")))


DAMAGE = {
    "is missing": Path.unlink,
    "is empty": lambda file: file.write_text(" \n"),
    "line 2: Not valid JSON": lambda file: file.write_text('{"minds":\n {]'),
    "line 2: Duplicate id": lambda file: file.write_text('{"minds": {"a": {},\n"a": {}}}'),
    "is a symlink": link_elsewhere,
    "is larger than 64 KiB": lambda file: file.write_text(file.read_text() + " " * 65536),
    "is not an ordinary file": lambda file: (file.unlink(), os.mkfifo(file)),
}


def test_a_damaged_file_denies_every_mind_but_not_the_person_until_it_is_mended(shared):
    claude, sound = shared.mind("claude", RECALL), shared.grants_file.read_text()
    for cause, damage in DAMAGE.items():
        damage(shared.grants_file)
        with pytest.raises(RemoteError, match=r"^GRANT: the grants file is damaged"):
            claude.memory_stats()
        assert shared.memory.memory_stats()["active"] == 0
        assert cause in shared.run("grants", "check", code=1).stdout
        if cause == "is missing":
            shared.halt("grants")
            assert cause in shared.launch("grants").run("status", code=3).stdout
        shared.grants_file.unlink(missing_ok=True)
        shared.grants_file.write_text(sound)
        assert claude.memory_stats()["active"] == 0


def test_an_editors_ways_of_saving_never_refuse_a_mind(alone):
    claude = as_mind(alone, alone.token("claude", RECALL))
    file, text = alone.grants_file, alone.grants_file.read_text().replace("\n", "\r\n")

    def save_again_and_again():
        for _ in range(20):
            file.rename(file.with_suffix(".json~"))
            time.sleep(0.002)
            with file.open("w", encoding="utf-8-sig") as saving:
                time.sleep(0.002)
                saving.write(text)
            time.sleep(0.03)

    editor = threading.Thread(target=save_again_and_again)
    editor.start()
    while editor.is_alive():
        assert claude.whoami()["grants"] == [RECALL]


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_with_the_arbiter_dead_or_frozen_minds_are_refused_and_the_person_is_not(stopped, fault):
    stopped.env["YANTRIK_SURFACE__STALL_SECONDS"] = "3"
    claude = stopped.start(minds=True).mind("claude", RECALL)
    assert claude.memory_stats()["active"] == 0
    stopped.daemons["grants"].send_signal(fault)
    with pytest.raises(RemoteError, match=r"^GRANT: minds are refused"):
        claude.memory_stats()
    assert stopped.memory.memory_stats()["active"] == 0
    stopped.halt("grants", signal.SIGKILL)


def test_an_approval_covers_only_what_was_shown(alone):
    alone.set_grants("claude", RECALL)
    seen = alone.arbiter.show_grants()["fingerprint"]
    alone.set_grants("claude", RECALL, "recall_health")
    with pytest.raises(RemoteError, match=r"^STALE:"):
        alone.arbiter.approve(seen=seen)
    assert held(alone, "claude") == []


def test_no_grant_lets_a_mind_manage_minds_or_decide(alone):
    token = alone.token("claude", RECALL, "act", "decide")
    for action in (
        "show_grants",
        "approve",
        "add_mind",
        "rotate_token",
        "open_run",
        "decide",
        "audit",
    ):
        with pytest.raises(RemoteError, match=rf"^GRANT: {action} is for the person"):
            getattr(as_mind(alone, token), action)()
    assert "GRANT" in alone.run("mind", "add", "friend", code=5, YANTRIK_TOKEN=token).stderr
    assert "GRANT" in alone.run("mind", "run", "x", "true", code=5, YANTRIK_TOKEN=token).stderr
    assert "friend" not in alone.grants_file.read_text()
    assert "GRANT" in alone.run("grants", "show", code=5, YANTRIK_TOKEN="").stderr


def test_a_sandbox_uid_is_its_mind_and_can_use_no_other_minds_token(alone):
    alone.token("claude", RECALL)
    other, run = alone.token("codex", RECALL), alone.arbiter.open_run(name="claude")
    decide = alone.arbiter.decide
    assert decide(uid=run["uid"])["name"] == decide(uid=1, token=run["token"])["name"] == "claude"
    assert decide(uid=1, token=other)["name"] == "codex"
    alone.arbiter.close_run(token=run["token"])
    for refused in (
        {"uid": run["uid"], "token": other},
        {"uid": 1},
        {"uid": 1, "token": run["token"]},
    ):
        with pytest.raises(RemoteError, match=r"^GRANT:"):
            decide(**refused)
    alone.run("mind", "remove", "claude")
    alone.run("mind", "add", "claude")
    assert alone.arbiter.open_run(name="claude")["uid"] != run["uid"]


def test_each_decision_is_audited_without_the_query_or_the_token(shared):
    token = shared.token("claude", RECALL)
    claude = Memory(shared.socket, token=token)
    claude.recall(query="zq4417")
    for mind in (claude, Memory(shared.socket, token="guess")):
        with pytest.raises(RemoteError):
            mind.remember(text="zq4417 is the code")
    entries = shared.json("audit", "--all")["entries"]
    assert [(e["who"], e["action"], e["outcome"]) for e in reversed(entries)] == [
        ("person", "edit_grants", "narrowed: recall_ordinary, remember, believe, forget, act"),
        ("person", "approve", "widened: recall_ordinary"),
        ("person", "add_mind", "added: no grants"),
        ("claude", "recall", "allowed"),
        ("claude", "remember", "denied: no grant"),
        (f"uid {os.getuid()}", "remember", "denied: bad token"),
    ]
    assert "allowed" not in shared.run("audit").stdout
    assert "decisions.log" in shared.files_holding("claude")
    assert shared.files_holding("zq4417") == shared.files_holding(token) == []


def test_the_log_of_decisions_is_bounded_and_that_of_changes_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(audit, "MAX_DECISION_BYTES", 2000)
    log = audit.Audit(tmp_path)
    log.change("person", "add_mind", "claude", "added")
    for number in range(500):
        log.decision("claude", f"call{number}", audit.ALLOWED)
    actions = [entry["action"] for entry in log.newest_first()]
    assert (actions[0], actions[-1]) == ("call499", "add_mind")
    assert 20 < len(actions) < 60


def test_a_newer_baseline_is_left_alone_and_stops_the_arbiter(stopped):
    (file := stopped.home / "state/grants/minds.json").parent.mkdir(parents=True)
    file.write_text(text := '{"format": 2}')
    assert "newer Yantrik" in stopped.run(program="yantrik-grants", code=1).stderr
    assert file.read_text() == text


def test_a_second_arbiter_leaves_the_first_alone(alone):
    assert "Another grants service" in alone.run(program="yantrik-grants", code=1).stderr
    assert held(alone, "companion")
