import json
import subprocess

import pytest

from tests.support.machine import ALL_GRANTS, eventually
from yantrik.memory.app import ACTIONS
from yantrik.policy.rights import RECALL
from yantrik.surface.client import Client, RemoteError

MARKER = "zq4417"
ERROR = "error: no such floor"


ON_A_BRANCH = {"project": "/work", "branch": "side"}


def plant(memory):
    """The marker, in everything that can rest on a memory."""
    planted = memory.store(f"The locker {MARKER} is on floor 2", kind="decision", **ON_A_BRANCH)
    planted = memory.correct(id=planted, text=f"The locker {MARKER} is on floor 3")["id"]
    memory.relate_entities(subject="locker", predicate="is", object=MARKER, memory_id=planted)
    memory.confirm(id=planted)
    memory.propose_forgetting(id=planted)
    memory.add_fix(error=ERROR, fix=f"The locker {MARKER} is on floor 3")
    typed = {"key": "1", "kind": "command", "at": 4e9, "project": "/work", "status": 0}
    memory.capture(events=[typed | {"text": f"pytest -k 'The locker {MARKER} is on floor 3'"}])
    return planted


def every_read(memory, memory_id):
    """What each action that reads memories says. A new one is swept in by its grant."""
    given = {"query": "which floor is the locker on?", "id": memory_id, "error": ERROR}
    given |= {"ids": [memory_id], **ON_A_BRANCH}
    said = {}
    for name, action in ACTIONS.items():
        if action.grant == RECALL or name in (
            "export_records",
            "project_decisions",
            "project_handoff",
            "forgetting_proposals",
            "inspect_memory",
            "decisions",
            "conflict_queue",
        ):
            required = action.declaration["parameters"].get("required", ())
            args = {k: given[k] for k in required} | (ON_A_BRANCH if name == "briefing" else {})
            try:
                said[name] = json.dumps(getattr(memory, name)(**args))
            except RemoteError as error:
                said[name] = str(error)
    try:
        said["graph_memories"] = json.dumps(memory.graph_memories(entity="locker"))
    except RemoteError as error:
        said["graph_memories"] = str(error)
    return said


def showing_marker(memory, memory_id):
    return {name for name, said in every_read(memory, memory_id).items() if MARKER in said}


def test_a_forgotten_memory_is_gone_from_every_read_also_after_a_restart(machine):
    memory = machine.memory
    planted = plant(memory)
    rival = memory.store(f"The locker {MARKER} is on floor 4", kind="decision", **ON_A_BRANCH)
    memory.remember(text=f"is it true that the locker {MARKER} is on floor 3?")
    eventually(lambda: memory.conflicts()["conflicts"])
    edit = memory.store(f"Edited {MARKER}.py", kind="file_edit", at="2020-01-01")
    wordless = {"memory_stats", "visible", "list_branches"}
    assert showing_marker(memory, planted) == set(every_read(memory, planted)) - wordless, (
        "Every read action is tried here. Add one that gives no text to `wordless`."
    )
    memory.forget_memory(id=edit)
    assert memory.forget_memory(id=planted[:8])["forgotten"] == 2
    assert memory.recall(query="locker")["hits"][0]["flags"] == ["branch:side"]
    memory.forget_memory(id=rival)
    assert showing_marker(memory, planted) == set()
    machine.restart()
    assert showing_marker(memory, planted) == set()
    assert memory.memory_stats()["active"] == memory.memory_stats()["triples"] == 0


def test_only_the_person_on_purpose_brings_back_what_was_forgotten(shared):
    memory, text = shared.memory, f"The locker code is {MARKER}"
    memory.forget_memory(id=memory.store(text))
    assert shared.mind("agent", *ALL_GRANTS).remember(text=text.upper())["outcome"] == "rejected"
    shared.restart()
    assert memory.import_records(records=[{"text": text}])["outcomes"][0]["outcome"] == "rejected"
    memory.store(text)
    assert memory.import_records(records=[{"text": text}])["outcomes"][0]["outcome"] == "duplicate"


def test_a_mind_that_may_not_recall_learns_nothing(shared):
    planted = plant(shared.memory)
    assert showing_marker(shared.mind("reader", "recall_ordinary", "recall_private"), planted)
    writer = shared.mind("writer", "remember", "forget")
    assert all(said.startswith("GRANT:") for said in every_read(writer, planted).values())
    assert writer.remember(text=f"The locker {MARKER} is on floor 3")["outcome"] == "stored"
    refusals = []
    for memory_id in (planted, "0123456789abcdef"):
        with pytest.raises(RemoteError) as raised:
            writer.forget_memory(id=memory_id)
        refusals.append(str(raised.value))
    assert refusals[0] == refusals[1]
    with Client(shared.socket, token=shared.token("stranger")) as client:
        described = client.call("app.describe")
    assert (described["state"]["active"], described["actions"]) == (0, [])


def test_a_mind_forgets_only_what_it_wrote_even_if_it_may_not_recall_that(shared):
    blind = shared.mind("blind", "remember", "forget")
    assert blind.forget_memory(id=blind.store("I take insulin for my diabetes"))["forgotten"] == 1
    agent = shared.mind("agent", *ALL_GRANTS)
    assert agent.forget_memory(id=agent.store("The cat sleeps in the porch"))["forgotten"] == 1
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        agent.forget_memory(id=shared.memory.store("The dog sleeps in the shed"))


def test_incognito_reads_nothing_and_leaves_nothing_also_after_a_restart(machine):
    memory, planted = machine.memory, plant(machine.memory)
    (machine.config / "MACHINE.md").write_text(f"Ask before opening {MARKER}")
    machine.run("incognito", "on")
    machine.restart()
    assert (
        "incognito is on"
        in machine.json("describe", "memory", program="yos")["state"]["health"]["summary"]
    )
    audited = memory.audit()
    assert showing_marker(memory, planted) == set()
    assert memory.remember(text="The surprise party is at Lena's")["outcome"] == "rejected"
    memory.remember(text="who is at the surprise party?")
    memory.answer(query="when is the surprise party?")
    memory.relate_entities(subject="surprise party", predicate="at", object="Lena's")
    assert memory.audit() == audited
    machine.run("incognito", "off")
    assert "surprise" not in str([memory.recall(query="surprise party"), memory.briefing()])
    assert memory.get_memory(id=planted)["uses"] == 0
    assert showing_marker(memory, planted)
    assert machine.files_holding("The locker")
    assert machine.files_holding("surprise") == []


def test_a_filter_applies_before_the_top_hits_are_chosen(memory):
    memory.load([{"text": f"Deploy {n} of heron went out", "namespace": "ci"} for n in range(150)])
    memory.store("The cat sleeps in the porch", namespace="home")
    assert memory.found("heron deploy", namespace="home", top_k=1) == [
        "The cat sleeps in the porch"
    ]
    assert memory.found("heron deploy", namespace="nowhere") == []
    assert memory.memory_stats()["namespaces"] == {"ci": 150, "home": 1}


def test_a_project_is_its_repository_and_not_its_folders_name(memory, tmp_path):
    first, second, worktree = tmp_path / "a/api", tmp_path / "b/api", tmp_path / "hotfix"
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (
        ["init", first],
        ["init", second],
        ["-C", first, *author, "commit", "--allow-empty", "-m", "start"],
        ["-C", first, "worktree", "add", worktree],
    ):
        subprocess.run(["git", *command], check=True, capture_output=True)
    memory.store("The api tests need Redis", project=str(first / "src"))
    memory.store("The api tests need Kafka", project=str(second))
    memory.store("All tests run with pytest")
    found = memory.found("api tests", project=str(worktree))
    assert found == ["The api tests need Redis", "All tests run with pytest"]
    assert len(memory.found("api tests")) == 3


def test_the_audit_log_shows_each_change_and_who_made_it_but_no_text(shared):
    stored = shared.mind("agent", *ALL_GRANTS).store(f"The locker code is {MARKER}")
    revised = shared.memory.correct(id=stored, text=f"The safe code is {MARKER}")["id"]
    shared.memory.recall(query=MARKER)
    shared.memory.forget_memory(id=revised, reason=f"{MARKER} is private")
    entries = shared.json("audit")["entries"]
    assert [(e["who"], e["action"], e["id"], e["outcome"]) for e in reversed(entries)][-5:] == [
        ("agent", "remember", stored, "stored"),
        ("person", "correct", revised, "stored"),
        ("person", "correct", stored, "superseded"),
        ("person", "forget_memory", revised, "forgotten"),
        ("person", "forget_memory", stored, "forgotten"),
    ]
    assert shared.files_holding(stored) == [
        "audit.log",
        "memory.duckdb.wal",
        *["tombstones.log"] * 2,
    ]
    assert shared.files_holding(MARKER) == ["memory.duckdb.wal"]
