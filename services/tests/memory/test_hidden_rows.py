"""Every action that a mind may call, against every kind of row that is hidden from it."""

import json
import re
import secrets

import pytest

from tests.support.machine import ALL_GRANTS, Machine, eventually
from yantrik.memory.app import ACTIONS
from yantrik.policy.rights import FLAGS
from yantrik.surface.client import RemoteError

MISSING = "0123456789abcdef"
ERROR = "error: no such floor"
FOR_MINDS = [action for action in ACTIONS.values() if not action.grant.isdisjoint(FLAGS)]
READS = [action for action in FOR_MINDS if action.grade == "safe"]
BY_ID = [a for a in FOR_MINDS if {"id", "memory_id", "supersedes"} & set(a.arguments.model_fields)]

# The reader's grants, how a row is filed, and a flag or namespace that would show it.
PLAIN = {"grants": ALL_GRANTS, "namespaces": ["default"]}
KINDS = {
    "health": (PLAIN, {"sensitivity": "health"}, "recall_health"),
    "finance": (PLAIN, {"sensitivity": "finance"}, "recall_finance"),
    "private": (
        PLAIN | {"grants": (*ALL_GRANTS, "recall_health", "recall_finance")},
        {"sensitivity": "private"},
        "recall_private",
    ),
    "both classes, one granted": (
        PLAIN | {"grants": (*ALL_GRANTS, "recall_health")},
        {"sensitivity": "health+finance"},
        "recall_finance",
    ),
    "ordinary": (PLAIN | {"grants": ("recall_health", *ALL_GRANTS[1:])}, {}, "recall_ordinary"),
    "household": (PLAIN | {"namespaces": None}, {"namespace": "Household"}, "household"),
    "private in the household": (
        PLAIN | {"grants": ("household", *ALL_GRANTS[1:])},
        {"namespace": "household", "sensitivity": "private"},
        "recall_private",
    ),
    "another namespace": (PLAIN, {"namespace": "private"}, "private"),
}


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("hidden")).start(minds=True)
    yield machine
    machine.stop()


def attempt(mind, action, memory_id):
    """A new action with a new required argument fails here until it is given one."""
    given = {
        "query": "which floor is the locker on?",
        "topic": "locker",
        "id": memory_id,
        "ids": [memory_id],
        "text": "The locker is now on floor 9",
        "resolution": "keep_a",
        "error": ERROR,
        "outcome": "worked",
        "project": "/work",
        "branch": "side",
        **dict.fromkeys(("subject", "predicate", "object"), "locker"),
    }
    args = {name: given[name] for name in action.declaration["parameters"].get("required", ())}
    args |= dict.fromkeys(
        {"id", "memory_id", "supersedes"} & set(action.arguments.model_fields), memory_id
    )
    try:
        said = json.dumps(getattr(mind, action.name)(**args))
    except RemoteError as error:
        said = str(error)
    return re.sub(r'"(score|confidence)": [-.\d]+', "", said)  # they drift with the clock


def everything_read(mind, memory_id):
    for action in READS:  # once before, so that the mind's own unanswered question is in place
        attempt(mind, action, memory_id)
    named = {action.name: memory_id for action in READS} | {"list_fixes": None}  # takes a fix's id
    return {action.name: attempt(mind, action, named[action.name]) for action in READS}


def plant(memory, marker, filing):
    """A memory with all that can rest on one. Returns its id, its conflict's and a fix's."""
    first = memory.store(f"The locker {marker} is on floor 2", kind="decision", **filing)
    current = memory.correct(id=first, text=f"The locker {marker} is on floor 3")["id"]
    memory.confirm(id=current)
    memory.relate_entities(subject="locker", predicate="is", object=marker, memory_id=current)
    memory.relate_entities(subject="locker", predicate="has", object=marker, **filing)
    memory.store(f"Edited {marker}.py", kind="file_edit", at="2020-01-01", **filing)
    memory.store(f"Use {marker}", kind="decision", project="/work", branch="side", **filing)
    rival = memory.store(f"The locker {marker} is on floor 4", **filing)
    found = eventually(lambda: [c for c in memory.conflicts()["conflicts"] if c["b"] == rival])
    return current, found[0]["id"], plant_fix(memory, marker, filing)


def plant_fix(memory, marker, filing):
    """By import, which alone can give a fix any class."""
    fix = {"record": "fix", "id": secrets.token_hex(8), "error": ERROR, "attempt": f"oil {marker}"}
    fix |= {"outcome": "worked", "attempts": 1, "successes": 1, "failures": 0, "writer": "other"}
    fix |= {"namespace": "default", "recorded_at": "2024-01-01", "tried_at": "2024-01-01"}
    assert memory.import_records(records=[fix | filing])["outcomes"][0]["outcome"] == "stored"
    typed = {"key": marker, "kind": "command", "at": 4e9, "project": "/work", "text": marker}
    assert memory.capture(events=[typed])["recorded"] == 1
    return fix["id"]


def clear(memory):
    for item in memory.list_memories()["memories"]:
        memory.forget_memory(id=item["id"])
    memory.forget_triples(subject="locker")
    for fix in memory.list_fixes()["worked"]:
        memory.forget_fix(id=fix["id"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_hidden_row_changes_nothing_that_a_mind_can_read_or_try(house, kind):
    (rights, filing, key), marker = KINDS[kind], "zq" + "x" * list(KINDS).index(kind) + "j"
    clear(house.memory)
    house.memory.store("The cat sleeps in the porch")
    reader = house.mind(marker, *rights["grants"], namespaces=rights["namespaces"])
    before = everything_read(reader, MISSING)

    planted, conflict, fix = plant(house.memory, f"k{marker}", filing)
    assert everything_read(reader, planted) == before
    for action in BY_ID:
        for hidden in (planted, conflict, fix):
            assert attempt(reader, action, hidden) == attempt(reader, action, MISSING), action.name

    if key == "private":
        house.mind(marker, *rights["grants"], namespaces=["default", "PRIVATE"])
    else:
        house.mind(marker, *rights["grants"], key, namespaces=rights["namespaces"])
    after = everything_read(reader, planted)
    # No grant lists another's activity, and the planted command is no pattern.
    assert {name for name in before if after[name] == before[name]} == {"activity", "patterns"}


def test_a_topic_preview_shows_a_mind_only_what_it_wrote_and_no_text_that_is_hidden(shared):
    shared.memory.store("The locker is on floor 3")
    agent = shared.mind("agent", *ALL_GRANTS)
    own = [
        agent.store("The locker is blue"),
        agent.store("The locker is wet", sensitivity="health"),
    ]
    preview = agent.forget_topic(topic="locker")
    assert [(m["id"], m["text"]) for m in preview["matches"]] == [
        (own[0], "The locker is blue"),
        (own[1], None),
    ]
    assert preview["near"] == []


def test_writing_what_a_hidden_row_says_is_no_duplicate_and_leaves_that_row_alone(shared):
    text, triple = "The locker is on floor 3", {"subject": "a", "predicate": "b", "object": "c"}
    own = shared.memory.store(text, sensitivity="health")
    shared.memory.relate_entities(**triple, sensitivity="health")
    cleared = shared.mind("doctor", *ALL_GRANTS, "recall_health")
    assert cleared.remember(text=text)["id"] == own
    assert cleared.relate_entities(**triple)["outcome"] == "duplicate"

    agent = shared.mind("agent", *ALL_GRANTS)
    copy = agent.store(text)
    assert agent.relate_entities(**triple)["outcome"] == "stored"
    assert agent.remember(text=text)["id"] == copy
    assert agent.forget_triples(**triple)["forgotten"] == 1
    assert [t["sensitivity"] for t in shared.memory.list_triples()["triples"]] == ["health"]


def test_hidden_rows_take_no_places_among_the_top_hits(shared):
    notes = [f"The heron deploy {n} went out" for n in range(150)]
    shared.memory.load([{"text": text, "sensitivity": "finance"} for text in notes])
    shared.memory.store("The cat sleeps in the porch")
    assert shared.memory.found("heron deploy", top_k=1)[0] in notes
    found = shared.mind("agent", "recall_ordinary").found("heron deploy", top_k=1)
    assert found == ["The cat sleeps in the porch"]


def test_an_old_revision_does_not_name_a_successor_that_is_hidden(shared):
    old = shared.memory.store("I run every morning")
    new = shared.memory.store("I stopped running", supersedes=old, sensitivity="health")
    assert shared.memory.get_memory(id=old)["superseded_by"] == new
    agent = shared.mind("agent", "recall_ordinary")
    assert new not in json.dumps([agent.get_memory(id=old), agent.history(id=old)])


def test_a_mind_writes_only_where_it_may(shared):
    agent = shared.mind("agent", *ALL_GRANTS, namespaces=["work", "play"])
    assert agent.get_memory(id=agent.store("The standup is at nine"))["namespace"] == "work"
    for namespace in ("default", "HOUSEHOLD"):
        with pytest.raises(RemoteError, match=r"^GRANT:"):
            agent.remember(text="The bins go out on Monday", namespace=namespace)
        with pytest.raises(RemoteError, match=r"^GRANT:"):
            agent.relate_entities(subject="a", predicate="b", object="c", namespace=namespace)
    assert shared.memory.audit()["entries"][0]["outcome"] == "denied"
    family = shared.mind("family", "remember", "household")
    family.store("The bins go out on Monday", namespace="Household")
    assert family.found("bins standup") == ["The bins go out on Monday"]


def test_machine_notes_need_the_ordinary_grant(shared):
    (shared.config / "MACHINE.md").write_text("Use podman here.")
    assert "podman" in str(shared.mind("agent", "recall_ordinary").briefing())
    assert "podman" not in str(shared.mind("doctor", "recall_health").briefing())


def test_a_mind_cannot_have_the_service_hash_a_file(shared):
    (file := shared.home / "diary").write_text("private")
    assert shared.memory.store("The diary is kept in plain text", file=str(file))
    with pytest.raises(RemoteError, match="file_hash"):
        shared.mind("agent", *ALL_GRANTS).remember(text="The diary is short", file=str(file))


def test_a_restore_does_not_lower_a_class(shared):
    stored, agent = shared.memory.store("I walk at dawn"), shared.mind("agent", "recall_ordinary")
    assert agent.found("walk")
    shared.memory.backup()
    shared.memory.set_sensitivity(id=stored, sensitivity="health")
    shared.memory.restore(name="latest")
    assert agent.found("walk") == []
