import secrets

import pytest

from tests.support.machine import ALL_GRANTS, texts
from yantrik.surface.client import RemoteError


def test_similar_facts_are_never_merged(memory):
    for text in ("Heron build needs Node 22", "Heron tests need Redis", "Heron deploys on Fridays"):
        memory.store(text)
    assert memory.memory_stats()["active"] == 3
    assert memory.conflicts()["conflicts"] == []


def test_one_event_arriving_by_hook_summary_and_retry_is_one_memory(shared):
    first = shared.mind("hook", *ALL_GRANTS).store("We chose pnpm for Heron", session="a")
    summary = shared.mind("agent", *ALL_GRANTS).remember(text="we chose  PNPM for Heron.")
    retry = shared.memory.remember(text="We chose pnpm for Heron", session="b")
    assert [(r["outcome"], r["id"]) for r in (summary, retry)] == [("duplicate", first)] * 2


def test_the_same_text_in_another_namespace_is_no_duplicate(memory):
    assert memory.store("Tests need Redis", namespace="a") != memory.store("Tests need Redis")


def test_only_the_durable_fact_is_stored_and_each_outcome_has_a_reason(memory):
    expected = {
        "ok": "session_only",
        "Let me check that": "session_only",
        '{"type": "tool_result", "tool_use_id": "t1", "content": "done"}': "rejected",
        "what port is it?": "session_only",
        "We chose pnpm for Heron": "stored",
    }
    results = {text: memory.remember(text=text) for text in expected}
    assert {text: result["outcome"] for text, result in results.items()} == expected
    assert all(result["reason"] for result in results.values())
    assert texts(memory.list_memories()["memories"]) == ["We chose pnpm for Heron"]


def test_working_memory_is_bounded_private_to_its_session_and_never_on_disk(shared):
    memory = shared.memory
    for n in range(25):
        memory.remember(text=f"what is on port {n}?", session="one")
    memory.store("The proxy is on port 8443")
    working = texts(memory.recall(query="anything", session="one")["working"])
    assert working == [f"what is on port {n}?" for n in range(24, 4, -1)]
    assert memory.recall(query="port")["working"]
    assert memory.recall(query="port", session="two")["working"] == []
    assert shared.mind("other", *ALL_GRANTS).recall(query="port", session="one")["working"] == []
    assert shared.files_holding("port 8443")
    assert shared.files_holding("what is on port") == []


def test_the_person_can_force_a_store_and_an_agent_cannot(shared):
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        shared.mind("agent", *ALL_GRANTS).remember(text="what port is it?", force=True)
    shared.memory.store("what port is it?", force=True)


def test_a_briefing_captured_from_fifty_sessions_adds_nothing(shared):
    agent = shared.mind("agent", *ALL_GRANTS)
    decision = agent.store("We chose pnpm for Heron", kind="decision")
    before, briefing = agent.get_memory(id=decision), agent.briefing()["text"]
    outcomes = {agent.remember(text=briefing, session=f"s{n}")["outcome"] for n in range(50)}
    assert outcomes == {"rejected"}
    assert agent.memory_stats()["active"] == 1
    assert agent.get_memory(id=decision) == before


def test_a_full_briefing_is_rejected_as_a_briefing_and_not_for_its_length(shared):
    for n in range(12):
        shared.memory.store(
            f"Team {n} chose to review every change before noon " * 3, kind="decision"
        )
    briefing = shared.memory.briefing()["text"]
    assert len(briefing) > 800
    assert "briefing" in shared.mind("agent", *ALL_GRANTS).remember(text=briefing)["reason"]


def test_a_line_lifted_from_a_briefing_is_not_stored_either(memory):
    memory.store("We chose pnpm for Heron", kind="decision")
    (line,) = [line for line in memory.briefing()["text"].splitlines() if "pnpm" in line]
    assert memory.remember(text=line)["outcome"] == "rejected"


def test_an_edit_to_the_blocklist_applies_to_the_next_write(machine):
    machine.memory.store("Project Osprey starts in spring")
    (machine.config / "blocklist.txt").write_bytes(
        "# private\r\nproject osprey\r\n".encode("utf-16")
    )
    result = machine.memory.remember(text="PROJECT OSPREY has a budget")
    assert (result["outcome"], result["reason"]) == (
        "rejected",
        "This matches line 2 of the blocklist.",
    )
    (imported,) = machine.memory.import_records(records=[{"text": "Project Osprey is late"}])[
        "outcomes"
    ]
    assert imported["outcome"] == "rejected"


def test_a_secret_reaches_no_file_by_any_way_in_and_the_rest_is_kept(machine):
    memory, secret = machine.memory, secrets.token_urlsafe(24)
    url = f"postgres://billing:{secret}@db.internal/ledger"
    first = memory.remember(text=f"export BILLING_TOKEN={secret}", ref=url)
    assert first["outcome"] == "stored"
    assert first["redacted"]
    memory.correct(id=memory.store("The ledger is in Postgres"), text=f"The ledger is at {url}")
    memory.relate_entities(subject="ledger", predicate="is at", object=url)
    memory.import_records(records=[{"text": f"The replica is {url}", "session": url}])
    memory.propose_machine_notes(text=f"Use {url}")
    memory.answer(query=f"who uses {url} for knitting?")
    assert secret not in str(memory.briefing())
    memory.backup()
    assert machine.files_holding("export BILLING_TOKEN=")
    assert machine.files_holding("db.internal/ledger")
    assert machine.files_holding(secret) == []


def test_code_that_reads_a_secret_and_a_commit_id_are_left_unchanged(memory):
    for text in ('token = os.environ["BILLING_TOKEN"]', f"Fixed in {secrets.token_hex(20)}"):
        assert memory.get_memory(id=memory.store(text))["text"] == text


def test_control_codes_are_stripped_before_secrets_are_looked_for(memory):
    secret = secrets.token_urlsafe(24)
    stored = memory.store(f"\x1b[31mexport API_\x00KEY={secret}\x1b[0m\ud800")
    assert memory.get_memory(id=stored)["text"].startswith("export API_KEY=[redacted")


@pytest.mark.parametrize(("kind", "limit"), [("note", 800), ("decision", 500)])
def test_a_text_over_its_kinds_limit_is_refused_with_how_to_split(memory, kind, limit):
    text = "The shed roof leaks when it rains. " * 40
    memory.store(text[: limit - 1] + "x", kind=kind)
    with pytest.raises(RemoteError, match=f"at most {limit} characters.*Split it"):
        memory.remember(text=text[:limit] + "x", kind=kind)


def test_the_persons_own_text_is_kept_whole_up_to_64_kib(shared):
    text = (
        " ".join(f"Row {n} of the orchard was pruned." for n in range(3000))[: (64 << 10) - 1] + "."
    )
    assert shared.memory.get_memory(id=shared.memory.store(text))["text"] == text
    with pytest.raises(RemoteError, match="larger than 64 KiB"):
        shared.memory.remember(text=text + "x")
    with pytest.raises(RemoteError, match="at most 500"):
        shared.mind("agent", *ALL_GRANTS).remember(text=text[:600], kind="user")


def test_the_service_stamps_the_writer_and_files_the_memory(shared):
    agent = shared.mind("scribe", *ALL_GRANTS)
    howto = agent.get_memory(
        id=agent.store("To rotate the logs, run logrotate with -f", domain="ops")
    )
    event = agent.get_memory(id=agent.store("Renewed the cert yesterday", importance=0.9))
    assert (howto["writer"], howto["kind"], howto["type"]) == ("scribe", "note", "procedural")
    assert (event["type"], event["importance"], event["namespace"]) == ("episodic", 0.9, "default")
    assert texts(agent.list_memories(domain="ops")["memories"]) == [howto["text"]]


def test_text_that_looks_like_sql_stays_text(machine):
    text = "Bobby's table is '); DROP TABLE memories; -- \"?\" $1 \\ 100%"
    stored = machine.memory.store(text, namespace="a'b", force=True)
    machine.restart()
    assert machine.memory.get_memory(id=stored)["text"] == text


def test_a_projects_fact_said_again_with_no_project_holds_in_all(machine):
    memory, text = machine.memory, "Tests need Redis"
    first = memory.store(text, project="/srv/heron")
    assert memory.found("tests", project="/srv/tern") == []
    assert memory.remember(text=text)["id"] == first
    machine.restart()
    assert memory.found("tests", project="~nobody-here/tern") == [text]


def test_what_is_marked_private_is_left_out_and_the_writer_is_told(machine):
    result = machine.memory.remember(text="The gig is on Friday <private>with Tamsin</private>")
    assert "marked <private> was left out" in result["reason"]
    assert texts(machine.memory.list_memories()["memories"]) == ["The gig is on Friday"]
    assert "nothing was kept" in machine.run("remember", "<private>all of it", code=2).stderr


def test_saying_a_stale_fact_again_renews_it(memory):
    old = memory.store("The boiler is in the loft", at="2020-01-10")
    assert memory.get_memory(id=old)["flags"] == ["stale"]
    assert memory.remember(text="The boiler is in the loft")["id"] == old
    assert memory.get_memory(id=old)["flags"] == []
