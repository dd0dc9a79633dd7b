import secrets
from datetime import UTC, datetime, timedelta

from tests.support.machine import ALL_GRANTS, texts

SUMMARY = """## Summary
Thanks! We moved tern to Postgres 16. It needs 4 GB. Ilse owns the cutover.
- Let me check that
- Wren deploys on Fridays
- wren deploys on Fridays.
"""
FACTS = [
    "Ilse owns the cutover.",
    "We moved tern to Postgres 16. It needs 4 GB.",
    "Wren deploys on Fridays",
]


def test_a_summary_becomes_provisional_facts_and_a_retry_adds_none(served, api, space):
    answer = api.post("/session/end", summary=SUMMARY, namespace=space, domain="work")
    assert (answer["count"], answer["known"]) == (3, [])
    assert sum(skipped["count"] for skipped in answer["skipped"]) == 3
    again = api.post(
        "/session/end", summary="\ufeff" + SUMMARY.replace("\n", "\r\n"), namespace=space
    )
    assert (again["count"], again["known"]) == (0, answer["drafted"])
    recalled = api.post("/recall", query="tern", source="session_summary", domain="work")
    assert sorted(texts(recalled["results"])) == FACTS
    for row in recalled["results"]:
        assert recalled["provenance"][row["rid"]]["flags"] == ["provisional"]
        assert row["certainty"] < 0.6
        assert row["why_retrieved"][-1].startswith("provisional")


def test_the_summary_itself_and_its_secrets_are_in_no_file(served, api, space):
    key = "\n".join(secrets.token_urlsafe(48) for _ in range(3))
    label = "OPENSSH PRIVATE KEY-----"
    block = f"-----BEGIN {label}\n{key}\n-----END {label}"
    summary = f"# Zebra heading\nThe gannet host has a new key\n{block}"
    api.post("/session/end", summary=summary, namespace=space)
    assert served.files_holding("The gannet host has a new key")
    for hidden in ("Zebra heading", *key.split()):
        assert not served.files_holding(hidden)


def test_a_sentence_of_anothers_memory_is_known_but_a_part_of_one_is_not(served, api, space):
    held = served.memory.store("Tern is in Go. We never squash merges in tern.", namespace=space)
    answer = api.post(
        "/session/end", summary="Tern is in Go\nSquash merges in tern", namespace=space
    )
    assert (answer["count"], answer["known"]) == (1, [held])


def test_the_same_words_about_another_day_are_a_new_fact(served, api, space):
    march = (datetime.now(UTC) - timedelta(days=60)).isoformat()
    served.memory.store("Renewed the cert yesterday. Tern is in Go.", namespace=space, at=march)
    summary = "Renewed the cert yesterday. Tern is in Go."
    (rid,) = api.post("/session/end", summary=summary, namespace=space)["drafted"]
    assert served.memory.get_memory(id=rid)["text"] == "Renewed the cert yesterday."


def test_a_mind_that_cannot_recall_what_it_wrote_still_stores_it_once(served, connect, space):
    api, message = connect("remember"), "I was diagnosed with asthma. The inhaler is in the car."
    rid = api.store(message, namespace=space)
    assert api.post("/session/end", summary=message, namespace=space)["known"] == [rid]
    assert served.memory.memory_stats(namespace=space)["active"] == 1


def test_a_late_summary_does_not_bring_back_what_was_corrected(api, space):
    rid = api.store("Audit is on 12 March. Ilse leads the audit.", namespace=space)
    api.post("/correct", rid=rid, reason="moved", new_text="Audit is on 13 March")
    assert api.post("/session/end", summary="Audit is on 12 March", namespace=space)["count"] == 0
    assert api.found("audit") == ["Audit is on 13 March"]


def test_a_summary_of_very_many_facts_is_finished_by_sending_it_again(api, space):
    summary = "\n".join(f"Ticket OPS-{number} was closed" for number in range(203))
    first, second = (api.post("/session/end", summary=summary, namespace=space) for _ in range(2))
    assert (first["count"], first["skipped"][0]["count"]) == (200, 3)
    assert (second["count"], second["skipped"]) == (3, [])


def test_a_summary_past_a_limit_says_which(api, space):
    for summary, cause in (("é" * 40_000, "64 KiB"), ("a\n" * 4001, "4,000"), (" \n", "empty")):
        assert cause in api.post("/session/end", 400, summary=summary, namespace=space)["error"]
    answer = api.post("/session/end", summary="word " * 200 + "\nTern is in Go", namespace=space)
    assert answer["count"] == 1
    assert "800 characters" in answer["skipped"][0]["reason"]


def test_a_closed_sessions_summary_goes_to_its_namespace(served, connect):
    api = connect(*ALL_GRANTS, namespaces=["équipe/a b"])
    session = api.post("/sessions", namespace="équipe/a b", client_id="x")["session_id"]
    assert api.call("DELETE", f"/sessions/{session}")["count"] == 0
    ended = api.call("DELETE", f"/sessions/{session}", json={"summary": "Tern is written in Go"})
    assert served.memory.get_memory(id=ended["drafted"][0])["namespace"] == "équipe/a b"
    for unknown in ("nonsense", "0123456789abcdef-_w", "0123456789abcdef-a"):
        api.call("DELETE", f"/sessions/{unknown}", 404)


def test_scope_filters_the_digest_and_namespace_picks_only_the_narrative(connect, space):
    api = connect(*ALL_GRANTS, namespaces=[space, f"{space}-b"])
    one = api.store("We chose pnpm for Heron", memory_type="decision", namespace=space)
    other = api.store("We chose Go for tern", memory_type="decision", namespace=f"{space}-b")

    def shown(**asked):
        digest = api.get("/session/digest", **asked)
        return digest["narrative_head"]["rid"], [item["rid"] for item in digest["top_decisions"]]

    assert shown() == (other, [other, one])
    assert shown(namespace=space) == (one, [other, one])
    assert shown(scope=space) == (one, [one])
    assert shown(max_decisions=0, max_triggers=3) == (other, [])
    assert api.get("/session/digest", snippet_chars=9)["top_decisions"][0]["snippet"] == "We chose…"
