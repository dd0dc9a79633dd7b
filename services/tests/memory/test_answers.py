"""Lists, conflicts, other languages and samples must not spoil an answer."""

import json
import os
import time

import pytest

from tests.support.machine import ALL_GRANTS, texts
from yantrik.surface.client import RemoteError

NOTES = """# Backup
1. Stop the worker
2. Copy the data folder to the NAS
3. Check the archive

# Services
| Service | Port |
|-|-|
| Grafana | 3000 |
| Loki | 3100 |

# Packing
- [x] Tent
- [ ] Stove

# Infra
- The staging database runs on port 5432
"""
ADA = {
    "type": "entity",
    "name": "Ada",
    "entityType": "person",
    "observations": ["Room is 12", "Room is 14", "Works at Acme"],
}
MEM0 = [
    {"id": f"m{day}", "memory": f"The gym class is on {day} May", "created_at": f"2025-04-0{day}"}
    for day in (1, 2)
]
RECORDS = [{"text": f"The oven is set to {heat} degrees"} for heat in (180, 220)]


@pytest.fixture
def memory(reused):
    return reused.memory


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def bring(machine, name, content, days_ago=1, *options):
    (file := machine.home / name).parent.mkdir(exist_ok=True)
    file.write_text(content)
    os.utime(file, (saved := time.time() - days_ago * 86400, saved))
    return machine.json("import", file, *options)


def disputes(memory):
    found = memory.conflicts()["conflicts"]
    return {(c["memories"]["a"]["text"], c["memories"]["b"]["text"]) for c in found}


def first(memory, question):
    return memory.answer(query=question)["hits"][0]


def test_parts_of_a_file_never_conflict_but_a_later_statement_does(reused, memory):
    files = {"notes.md": NOTES, "graph.jsonl": lines([ADA]), "mem0.json": json.dumps(MEM0)}
    for name, content in (files | {"plain.jsonl": lines(RECORDS)}).items():
        assert bring(reused, name, content, days_ago=9)["stored"] >= 2
    grown = ADA | {"observations": [*ADA["observations"], "Room is 16"]}
    assert bring(reused, "graph.jsonl", lines([grown]))["stored"] == 1
    assert bring(reused, "notes.md", NOTES + "- The staging database runs on port 1")["stored"] == 1
    inserted = NOTES.replace("| Loki", "| Tempo | 3200 |\n| Loki")
    assert bring(reused, "notes.md", inserted, days_ago=0.5)["stored"] == 1
    memory.correct(id=first(memory, "stop the worker")["id"], text="Backup: 1. Stop the queue")
    assert disputes(memory) == set()

    for question, part in {
        "where do I copy the data folder?": "2. Copy",
        "what is the first step of the backup?": "1. Stop",
        "what is step 2 of the backup?": "2. Copy",
        "what is the last step of the backup?": "3. Check",
        "which port is Loki on?": "Service: Loki; Port: 3100",
    }.items():
        best = first(memory, question)
        assert (part in best["text"], best["confident"]) == (True, True), question
    assert "2. Copy" in first(memory, "what comes after the first step of the backup?")["text"]
    assert not first(memory, "what is step 7 of the backup?")["confident"]
    offered = [texts(pair.values()) for pair in memory.related_pairs()["pairs"]]
    assert [pair for pair in offered if all("Backup" in text for text in pair)] == []

    changes = {
        ("Services: Service: Grafana; Port: 3000", "Grafana's port is 3001"),
        ("Ada (person): Works at Acme", "Ada works at Initech"),
    }
    for _, statement in changes:
        memory.store(statement)
    memory.store("I work at Calloway")
    assert disputes(memory) == changes


def test_two_files_conflict_only_over_one_subject_and_a_dated_history_does(reused, memory):
    bring(reused, "a.md", "# Soup\n- Simmer for 10 minutes\n# Home\n- I live in Leeds", 9)
    bring(reused, "b.md", "# Stew\n- Simmer for 40 minutes\n# Home\n- I live in York", 5)
    memory.confirm(id=first(memory, "simmer the stew")["id"])
    bring(reused, "b.md", "# Stew\n- Simmer for 50 minutes\n# Home\n- I live in York")
    rent = [{"text": f"The audit is on {n} March", "at": f"2025-01-{n}"} for n in (12, 13)]
    bring(reused, "history.jsonl", lines(rent))
    assert disputes(memory) == {
        ("Home: I live in Leeds", "Home: I live in York"),
        ("Stew: Simmer for 40 minutes", "Stew: Simmer for 50 minutes"),
        tuple(texts(rent)),
    }


def test_the_files_of_two_projects_or_recipes_do_not_dispute_each_other(reused, memory):
    setup = "# Setup\n- The dev server runs on port {}"
    bring(reused, "heron/CLAUDE.md", setup.format(3000), 9)
    bring(reused, "egret/CLAUDE.md", setup.format(4000), 8)
    bring(reused, "crane/AGENTS.md", setup.format(5000), 7, "--project", reused.home / "crane")
    recipe = "# Method\n1. The oven is set to {} degrees\n# Notes on timing\n- Bake for {} minutes"
    bring(reused, "scones.md", recipe.format(220, 12), 6)
    bring(reused, "brownies.md", recipe.format(180, 25), 5)
    assert disputes(memory) == set()

    bring(reused, "2024.md", "# Ada\n- Lives in Leeds", 4)
    bring(reused, "2025.md", "# Ada\n- Lives in York", 3)
    bring(reused, "egret/CLAUDE.md", setup.format(4001))
    assert disputes(memory) == {("Ada: Lives in Leeds", "Ada: Lives in York")}


def test_a_list_that_is_given_item_by_item_does_not_dispute_itself(memory):
    for pair in (
        ("Shopping list: milk", "Shopping list: eggs"),
        ("a) Copy the logs to the NAS", "b) Copy the logs to S3"),
        ("Kiln: 1. Set the dial to 40", "Kiln: 2. Set the dial to 60"),
        ("- The cache port is 6379", "- The cache port is 6380"),
        change := ("Team meeting: Tuesday", "Team meeting: Thursday"),
    ):
        for text in pair:
            memory.store(text, force=True)
    assert disputes(memory) == {change}


def test_a_step_is_found_by_its_neighbour_and_in_the_right_list(reused, memory):
    guide = """# Deploy guide
## Step 1: Build
Run docker build in the repository root.
## Step 2: Push
Push the image to the registry.
## Step 3: Roll out
Restart the pods.
# Restore
1. Unmount the volume
2. Before mounting, fetch the snapshot
3. Verify the restore with fsck
# Controlled failover
1. Pause the traffic
2. Promote the standby
# Emergency failover
1. Fence the primary
2. Follow the controlled failover steps once service is restored
"""
    filler = "".join(f"- After lunch on day {n}, do stop the worker bees\n" for n in range(60))
    bring(reused, "guide.md", guide + NOTES)
    assert reused.run("import", "-", stdin=f"# Hive\n{filler}").stdout.startswith("Stored 60,")
    for question, part in {
        "what is the last step of the deploy guide?": "Restart the pods",
        "what do I do after pushing the image?": "Restart the pods",
        "what comes before checking the archive?": "2. Copy",
        "what do I do before mounting?": "fetch the snapshot",
        "what is the last step of the restore?": "fsck",
        "what is the last step of the controlled failover?": "Promote",
        "what do I do first for a backup?": "1. Stop",
        "what is the final thing to do in the backup?": "3. Check",
    }.items():
        assert part in first(memory, question)["text"], question
    assert not first(memory, "what comes after promoting the standby?")["confident"]


def test_a_heading_or_a_line_of_text_ends_a_table(reused, memory):
    tables = "|Who|Desk|\n|-|-|\n|Ana|4|\n{}\n|Service|Port|\n|-|-|\n|{}|3100|\n\n"
    bring(reused, "a.md", tables.format("Our ports", "Tempo") + tables.format("# Logs", "Loki"))
    assert set(texts(memory.list_memories()["memories"])) == {
        "Who: Ana; Desk: 4",
        "Our ports",
        "Service: Tempo; Port: 3100",
        "Logs: Service: Loki; Port: 3100",
    }


def test_an_import_keeps_out_private_blocks_and_secrets_that_the_files_name_reveals(reused, memory):
    marked = (
        "First fact.\n\n<private>\n\n- one\n- two\n\n</private>\n\nLast fact.\n<private>\n\nEnd"
    )
    (problem,) = bring(reused, "a.md", marked)["problems"]
    assert (problem["line"], "never closed" in problem["reason"]) == (11, True)
    for name in ("my-passwords.md", "flowers.md"):
        bring(reused, name, "- Netflix: dandelion")
    assert {(m["text"], m["ref"]) for m in memory.list_memories()["memories"]} == {
        ("First fact.", "a.md:1"),
        ("Last fact.", "a.md:10"),
        ("my passwords: Netflix: [redacted: password]", "my-passwords.md:1"),
        ("flowers: Netflix: dandelion", "flowers.md:1"),
    }


def test_a_summary_or_a_numbered_list_does_not_dispute_itself(memory):
    summary = "- The API listens on port 8001\n- The API listens on port 8002"
    assert len(memory.end_session(summary=summary)["stored"]) == 2
    for step in ("Step 1: set the dial to 40", "Step 2: set the dial to 60"):
        memory.store(step, force=True)
    assert disputes(memory) == set()
    memory.end_session(summary="The API listens on port 9000")
    assert len(disputes(memory)) == 2


def test_an_old_export_brings_its_decisions_and_not_its_false_conflicts(reused, memory):
    at = "2025-01-01T00:00:00+00:00"
    same = dict.fromkeys(("at", "event_start", "event_end", "recorded_at"), at)
    same |= {"record": "memory", "writer": "import", "kind": "note"}
    a, b, c = ids = [digit * 16 for digit in "abc"]
    notes = [
        same | {"id": key, "text": f"Backup: {n}. Run job {key[0]}", "ref": f"backup.md:{n}"}
        for n, key in enumerate(ids, start=1)
    ]
    found = {"record": "conflict", "id": a, "reason": '"1" against "2"', "detected_at": at}
    settled = {"resolution": "keep_both", "resolved_at": at}
    records = [*notes, found | {"a": a, "b": b}, found | {"a": a, "b": c} | settled]
    memory.import_records(records=records)
    kept = memory.conflicts(status="all")["conflicts"]
    assert [(one["b"], one["resolution"]) for one in kept] == [(c, "keep_both")]


def test_a_conflict_orders_its_sides_and_lends_nothing(memory):
    old, new = "We live at 12 Elm Street", "We live at 4 Oak Road"
    evening = "They've moved parents' evening to next Monday"
    for text in (old, new, evening):
        memory.store(text)
    assert disputes(memory) == {(old, new)}
    ids = {item["text"]: item["id"] for item in memory.list_memories()["memories"]}
    mistake = {"record": "conflict", "id": ids[new], "a": ids[new], "b": ids[evening]}
    reason = {"reason": "the companion finds an update", "detected_at": "2025-01-01T00:00:00Z"}
    memory.load([mistake | reason])  # which must do no harm
    assert memory.found("do we still live at Elm Street?") == [new, old, evening]
    assert memory.found("where do I live?", relevant=True) == [new, old]
    hits = memory.answer(query="where do I live?", threshold=1)["hits"]
    assert texts(hits) == [new, old, evening]
    assert hits[0]["confidence"] > 0.5 > hits[2]["confidence"]

    for conflict in memory.conflicts()["conflicts"]:
        memory.resolve_conflict(id=conflict["id"], resolution="keep_both")
    alone = {h["text"]: h for h in memory.answer(query="where do I live?", threshold=1)["hits"]}
    for hit in hits:
        assert hit["evidence"] == alone[hit["text"]]["evidence"]
        assert hit["score"] == pytest.approx(alone[hit["text"]]["score"], abs=0.03)  # one use


def test_the_newer_value_leads_even_when_it_shares_no_word_with_the_question(memory):
    for text in ("I live in Leeds", "I moved to York", "My sister lives in Hull"):
        memory.store(text)
    assert memory.found("where do I live?", top_k=2) == ["I moved to York", "I live in Leeds"]


def test_what_no_model_can_read_is_found_by_words_and_never_confidently(stopped):
    stopped.env["YANTRIK_MEMORY__OTHER_LANGUAGES"] = "false"
    memory = stopped.start().memory
    asked = {
        "Где мой паспорт?": "Паспорт лежит в сейфе",
        "我的护照在哪里？": "护照在保险柜里",
        "Wo ist mein Reisepass?": "Der Reisepass liegt im Tresor",
    }
    for text in ("Ёлка стоит в гараже", "Мой кот спит весь день", "Mein Fahrrad steht im Keller"):
        memory.store(text, force=True)
    memory.store("The car is kept in the garage")
    for question in asked:
        assert not memory.answer(query=question)["confident"]
        assert memory.found(question, relevant=True) == []
    assert not memory.answer(query="Where in the house is the old паспорт kept?")["confident"]
    assert memory.answer(query="Where is the car kept?")["confident"]
    assert memory.related_pairs()["pairs"] == []

    for question, text in asked.items():
        memory.store(text, force=True, sensitivity="private")  # a pair must be of one class
        best = first(memory, question)
        assert (best["text"], best["confident"], best["readable"]) == (text, False, False)
        assert memory.found(question, relevant=True) == [text]
    memory.store("Паспорт теперь лежит в столе", force=True, sensitivity="private")
    assert len(memory.related_pairs()["pairs"]) == 1


def test_samples_come_after_real_memories_and_reach_no_mind(reused, memory):
    agent, real = reused.mind("agent", *ALL_GRANTS), "Our staging DB listens on 7000"
    memory.load_samples()
    memory.store(real)
    question = "The staging database runs on which port?"
    for hits in (memory.answer(query=question)["hits"], memory.recall(query=question)["hits"]):
        assert (hits[0]["text"], hits[0]["flags"]) == (real, [])
        assert hits[1]["text"].startswith("[sample] The staging database")

    def reads(reader, **scope):
        return [
            reader.recall(query="Tidepool's staging database", **scope),
            reader.answer(query=question, **scope),
            reader.list_memories(**scope),
            reader.conflicts(**scope),
            reader.list_fixes(**scope),
            reader.list_triples(**scope),
        ]

    assert all("[sample]" in str(read) for read in reads(memory))
    assert "[sample]" not in str(reads(agent) + reads(agent, namespace="yantrik-demo"))
    assert "[sample]" not in str(memory.related_pairs())
    assert agent.memory_stats()["namespaces"] == {"default": 1}
    with pytest.raises(RemoteError, match="No memory has that id"):
        agent.get_memory(id=hits[1]["id"])


def test_being_read_does_not_make_a_stale_fact_fresh(memory):
    key = memory.store("The spare key is under the blue flowerpot", at="2020-01-01")
    assert first(memory, "where is the spare key?")["confident"]
    shown = memory.get_memory(id=key)
    assert (shown["uses"], shown["flags"]) == (1, ["stale"])
    assert [item["id"] for item in memory.digest()["stale"]] == [key]
    memory.confirm(id=key)
    assert memory.digest()["stale"] == []


@pytest.mark.parametrize(
    "wish", [{"resolution": "keep_b"}, {"resolution": "rewrite", "text": "Audit is in April"}, None]
)
def test_the_persons_version_leads_once_they_decline_a_correction_or_confirm(reused, memory, wish):
    agent = reused.mind("agent", *ALL_GRANTS)
    mine, theirs = "Audit is on 12 March", "Audit is on 13 March"
    key = memory.store(mine)
    agent.store(theirs)
    (conflict,) = memory.conflicts()["conflicts"]
    assert memory.found("when is the audit?") == [theirs, mine]
    if wish:
        proposal = agent.propose_resolution(id=conflict["id"], **wish)
        memory.close_proposal(id=proposal["id"], accepted=False)
    else:
        memory.confirm(id=key)
    assert agent.remember(text=theirs)["outcome"] == "duplicate"  # insisting changes nothing
    assert memory.found("when is the audit?") == agent.found("audit") == [mine, theirs]
