import time
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.machine import eventually


@pytest.fixture
def conflict(api, space):
    api.store("Audit is on 12 March", namespace=space)
    api.store("Audit is on 13 March", namespace=space)
    return eventually(lambda: api.get("/conflicts")["conflicts"])[0]


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_deploys_last_week_finds_that_one_among_200(served, api, space):
    old = [{"text": f"Deploy {n} of heron went out", "at": days_ago(30 + n)} for n in range(200)]
    recent = "Deployed the tern billing fix after a slow canary run"
    records = [*old[:100], {"text": recent, "at": days_ago(7)}, *old[100:]]
    served.memory.load([record | {"namespace": space} for record in records])
    first = api.post("/recall", query="deploys last week")["results"][0]
    assert first["text"] == recent
    assert any("last week" in reason for reason in first["why_retrieved"])
    now, day = time.time(), 86400
    for window in ([now - 10 * day, now], [now - 10 * day, None], [now - 10 * day, 1e18]):
        assert api.found("deploys", time_window=window) == [recent]
    assert api.found("deploys", time_window=[0, now - 228.5 * day]) == [old[-1]["text"]]


def test_a_key_reused_with_other_text_names_the_first_memory(api, space):
    keyed = {"namespace": space, "idempotency_key": "k"}
    rid = api.store("We chose pnpm for Heron", **keyed)
    answer = api.post("/remember", text="Tern deploys on Fridays", **keyed)
    assert (answer["stored"], answer["idempotency_conflict"], answer["rid"]) == (False, True, rid)


def test_passing_talk_comes_back_only_beside_the_results(api, space):
    answer = api.post("/remember", text="what port is heron on?", namespace=space)
    assert (answer["rid"], answer["stored"], answer["outcome"]) == ("", False, "session_only")
    recalled = api.post("/recall", query="heron port")
    assert (recalled["results"], recalled["working"]) == ([], ["what port is heron on?"])


def test_a_correction_replaces_the_text_and_merges_the_rest(api, space):
    old = api.store("We chose pnpm", namespace=space, memory_type="rule", metadata={"a": 1, "b": 1})
    new = api.post("/correct", rid=old, reason="changed", new_text="We chose bun")["rid"]
    changes = {"new_importance": 0.9, "new_valence": 0.5, "metadata_merge": {"b": 2}}
    new = api.post("/correct", rid=new, reason="weightier", **changes)["rid"]
    (row,) = api.post("/recall", query="chose")["results"]
    assert (row["rid"], row["text"], row["memory_type"]) == (new, "We chose bun", "rule")
    assert (row["importance"], row["valence"], row["metadata"]) == (0.9, 0.5, {"a": 1, "b": 2})
    rows = api.post("/recall", query="pnpm", include_superseded=True)["results"]
    assert (rows[0]["rid"], rows[0]["why_retrieved"][-1][:10]) == (old, "superseded")
    assert api.get("/stats")["consolidated_memories"] >= 1


def test_a_correction_that_is_not_made_is_an_error(served, api, space):
    theirs = served.memory.store("We chose pnpm", namespace=space)
    gone, own = (api.store(text, namespace=space) for text in ("Skua is in Zig", "Wren is in C"))
    api.post("/forget", rid=gone)
    api.post("/correct", 403, rid=theirs, reason="", new_text="We chose bun")
    api.post("/correct", 404, rid=gone, reason="", new_text="Tern is in Rust")
    assert (
        "forgotten"
        in api.post("/correct", 400, rid=own, reason="", new_text="Skua is in Zig")["error"]
    )
    assert "new_text" in api.post("/correct", 400, rid=own, reason="")["error"]


def test_both_spellings_of_a_relation_make_the_same_edge(api, space):
    names = {"src": "Ilse", "dst": "billing", "rel_type": "maintains"}
    edge = api.post("/relate", namespace=space, **names)
    spelled = {"entity": "Ilse", "target": "billing", "relationship": "maintains", "weight": 0.5}
    assert api.post("/relate", namespace=space, **spelled) == edge
    assert api.post("/recall", query="what does Ilse do?")["edges"] == [edge | names]
    assert api.post("/recall", query="what does Ilse do?", expand_entities=False)["edges"] == []


@pytest.mark.parametrize(
    ("body", "resolution"),
    [
        ({"strategy": "keep_a"}, "keep_a"),
        ({"strategy": "keep_b", "winner_rid": "memory_b"}, "keep_b"),
        ({"strategy": "pick", "winner_rid": "memory_a"}, "keep_a"),
        ({"strategy": "dismiss", "resolution_note": "two audits"}, "keep_both"),
        ({"strategy": "merge", "new_text": "Audit is on 12 and 13 March"}, "rewrite"),
    ],
)
def test_resolving_only_proposes_and_says_so(served, api, space, conflict, body, resolution):
    body = {name: conflict.get(value, value) for name, value in body.items()}
    answer = api.post(f"/conflicts/{conflict['conflict_id']}/resolve", **body)
    assert (answer["resolved"], answer["status"]) == (False, "proposed")
    assert api.get("/conflicts")["conflicts"] == [conflict]
    (waiting,) = served.memory.conflicts(namespace=space)["conflicts"]
    assert [proposal["resolution"] for proposal in waiting["proposals"]] == [resolution]


def test_a_conflict_is_listed_as_resolved_once_the_person_decides(served, api, conflict):
    served.memory.resolve_conflict(id=conflict["conflict_id"], resolution="keep_b")
    assert api.get("/conflicts")["conflicts"] == []
    listed = api.get("/conflicts", status="all")["conflicts"]
    assert listed == [conflict | {"status": "resolved"}]
    api.post(f"/conflicts/{conflict['conflict_id']}/resolve", 404, strategy="keep_a")


def test_a_resolution_that_contradicts_itself_proposes_nothing(served, api, space, conflict):
    for body in (
        {"strategy": "keep_a", "winner_rid": conflict["memory_b"]},
        {"strategy": "pick", "winner_rid": "0123456789abcdef"},
        {"strategy": "pick"},
        {"strategy": "merge"},
        {"strategy": "keep_a", "new_text": "Audit is in April"},
    ):
        api.post(f"/conflicts/{conflict['conflict_id']}/resolve", 400, **body)
    assert served.memory.conflicts(namespace=space)["conflicts"][0]["proposals"] == []
