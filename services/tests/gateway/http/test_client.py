"""The real yantrikdb-client, unchanged."""

import time

import httpx
import pytest
import yantrikdb

from tests.support.machine import ALL_GRANTS, eventually


@pytest.fixture
def client(api):
    client = yantrikdb.connect(api.url, token=api.token, embedder=None)
    yield client
    client.close()


def test_the_clients_defaults_remember_recall_relate_and_forget(shared):
    token = shared.launch("gateway").token("scripts", *ALL_GRANTS)
    client = yantrikdb.connect(f"http://127.0.0.1:{shared.http_port}", token=token, embedder=None)
    assert client.health()["status"] == "ok"
    text = "The spare key is under the blue flowerpot"
    with client.session(client_id="test") as session:
        rid = session.remember(text)
        (found,) = session.recall("where is the extra key?").results
    assert (found.rid, found.text, found.namespace, found.metadata) == (rid, text, "default", {})
    assert client.relate("Ilse", "billing", "maintains") != client.relate("Ilse", "tern", "uses")
    assert client.stats() == yantrikdb.Stats(active_memories=1, edges=2, entities=3)
    assert client.forget(rid) is True
    assert client.forget(rid) is False
    assert client.recall("spare key") == yantrikdb.RecallResult([], 0)
    client.close()


def test_every_field_comes_back_as_it_was_given(client, space):
    given = {
        "importance": 0.9,
        "memory_type": "procedural",
        "domain": "work",
        "source": "document",
        "namespace": space,
        "metadata": {"ticket": "OPS-4471", "tags": ["ci", 2]},
        "valence": -0.5,
        "certainty": 0.75,
    }
    text = "Heron releases are cut from the stable branch"
    rid = client.remember(text, emotional_state="calm", embedding=[0.5] * 7, **given)
    (found,) = client.recall("how is a version published?").results
    assert {name: getattr(found, name) for name in given} == given
    assert found.rid == rid
    assert abs(found.created_at - time.time()) < 600
    assert any(reason.startswith("meaning") for reason in found.why_retrieved)


def test_filters_apply_before_the_best_are_chosen(client, space):
    for number in range(5):
        client.remember(f"Heron worker {number} needs Redis", namespace=space)
    odd = {"domain": "home", "source": "email", "memory_type": "episodic"}
    rid = client.remember("The plumber came about the boiler", namespace=space, **odd)
    assert client.recall("Heron Redis", top_k=1).results[0].rid != rid
    for name, value in odd.items():
        assert [m.rid for m in client.recall("Heron Redis", top_k=1, **{name: value}).results] == [
            rid
        ]


def test_the_clients_own_types_are_reflected_on(client, space):
    rids = {
        "self_model": client.remember_self("I overlook flaky tests", namespace=space),
        "rules": client.remember_rule("the build fails twice", "clear the cache", namespace=space),
        "hypotheses": client.remember_hypothesis("The cache causes the flakes", namespace=space),
        "constraints": client.remember_constraint("safety", "Never force-push", namespace=space),
        "goals": client.remember_goal("green", "Get the build to pass", namespace=space),
        "arcs": client.remember_arc("flakes", "Hunting the flaky build", namespace=space),
        "recent_signals": client.record_signal("praise", "The cache fix held", namespace=space),
    }
    reflection = client.reflect("why does the build fail?", include_conflicts=True)
    assert {name: [m.rid for m in getattr(reflection, name)] for name in rids} == {
        name: [rid] for name, rid in rids.items()
    }
    assert reflection.rules[0].memory_type == "rule"
    assert reflection.rules[0].metadata["action"] == "clear the cache"


def test_a_key_gives_one_memory_and_refuses_another_text(client, space):
    keyed = {"namespace": space, "idempotency_key": "event-1"}
    rid = client.remember("We chose pnpm for Heron", **keyed)
    assert client.remember("We chose pnpm for Heron", **keyed) == rid
    with pytest.raises(yantrikdb.IdempotencyConflict):
        client.remember("Tern deploys on Fridays", **keyed)
    assert client.stats().active_memories == 1


def test_passing_talk_gets_no_rid_and_what_is_refused_raises(client, space):
    assert client.remember("ok, thanks", namespace=space) == ""
    for text, cause in (('{"jsonrpc": "2.0", "id": 1}', "JSON"), ("word " * 200, "at most 800")):
        with pytest.raises(httpx.HTTPStatusError) as refusal:
            client.remember(text, namespace=space)
        assert cause in refusal.value.response.json()["error"]
    assert client.stats().active_memories == 0


def test_think_and_conflicts_report_a_contradiction(client, space):
    assert client.think().conflicts_found == 0
    older = client.remember("Audit is on 12 March", namespace=space)
    newer = client.remember("Audit is on 13 March", namespace=space)
    (conflict,) = eventually(client.conflicts)
    assert (conflict["memory_a"], conflict["memory_b"], conflict["status"]) == (
        older,
        newer,
        "open",
    )
    assert client.think().conflicts_found == client.stats().open_conflicts == 1
    assert client.conflicts(status="resolved") == []


def test_what_only_yantrikdb_has_is_empty_rather_than_an_error(client):
    assert client.personality() == []
    assert client.pack_context_prompt() == ""
