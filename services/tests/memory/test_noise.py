import time
from uuid import uuid4

import pytest

from tests.support.machine import ALL_GRANTS, texts
from yantrik.surface.client import RemoteError

PROMPT = "The heron deploy script lives in the ops folder"
FACT = "The wren service listens on port 8123."


@pytest.fixture
def memory(reused):
    return reused.memory


def capture(memory, text=PROMPT):
    """As a hook does, three days ago."""
    event = {
        "key": uuid4().hex,
        "kind": "prompt",
        "at": time.time() - 3 * 86400,
        "project": "/work",
    }
    assert memory.capture(events=[event | {"text": text, "session": uuid4().hex}])["recorded"] == 1
    return next(m["id"] for m in memory.list_memories()["memories"] if m["text"] == text)


def noise(memory, days=2):
    return texts(memory.noise(days=days)["captures"])


def test_old_captures_are_noise_and_what_was_remembered_on_purpose_is_not(reused):
    memory = reused.memory
    memory.end_session(summary=FACT)
    assert noise(memory) == []
    aged = {"id": "a" * 16, "at": "2020-01-01", "namespace": "earlier"}
    memory.load([memory.export_records()["records"][1] | aged])
    capture(memory)
    memory.store("Edited ops/deploy.py", kind="file_edit", at="2021-01-01")
    memory.store("The cat sleeps in the porch", importance=0, provisional=True, at="2019-01-01")
    assert noise(memory) == [FACT, "Edited ops/deploy.py", PROMPT]
    assert noise(memory, days=30) == [FACT, "Edited ops/deploy.py"]
    first = memory.noise(days=2, limit=1)
    assert (texts(first["captures"]), first["total"]) == ([FACT], 3)


SPARING = {
    "confirmed": lambda memory, one: memory.confirm(id=one),
    "recalled": lambda memory, one: memory.recall(query=PROMPT),
    "said on purpose": lambda memory, one: memory.remember(text=PROMPT),
    "raised": lambda memory, one: memory.correct(id=one, importance=0.4),
    "chosen over another": lambda memory, one: memory.consolidate_pair(
        a=memory.store("Deploys are by hand", project="/work", at="2020-01-01"),
        b=one,
        verdict="update",
    ),
}


@pytest.mark.parametrize("how", SPARING)
def test_a_capture_that_proved_useful_since_the_preview_is_not_dropped(memory, how):
    captured = capture(memory)
    assert noise(memory) == [PROMPT]
    SPARING[how](memory, captured)
    assert noise(memory) == []
    assert memory.drop_noise(ids=[captured], days=2) == {"dropped": 0}


def test_dropped_noise_leaves_the_bytes_and_the_backups_but_may_be_said_again(reused):
    memory, agent = reused.memory, reused.mind("agent", *ALL_GRANTS)
    captured, other = capture(memory), "The wren logs are kept in the var folder"
    capture(memory, other)
    memory.relate_entities(subject="heron", predicate="in", object="ops", memory_id=captured)
    outside = reused.home.parent / "outside.duckdb"
    reused.run("backup", outside)
    assert "events.log" in reused.files_holding(PROMPT)
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        agent.drop_noise(ids=[captured], days=2)
    assert memory.drop_noise(ids=[captured, "nonsense"], days=2) == {"dropped": 1}
    assert memory.list_triples()["triples"] == []
    assert reused.json("purge")["outcome"] == "clean"
    assert reused.files_holding(PROMPT) == []
    reused.run("restore", outside, "--yes")
    assert noise(memory) == [other]
    agent.store(PROMPT)
