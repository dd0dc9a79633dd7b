import pytest

from tests.support.machine import eventually, texts
from yantrik.surface.client import RemoteError

OLD_JOB, NEW_JOB = "I work at Brightmoor", "I now work at Calloway"
DOG, AGE = "My dog is called Biscuit", "My dog is a beagle of four years"
MERGED = "My dog Biscuit is a beagle of four years"


@pytest.fixture
def memory(reused):
    return reused.memory


def offered(memory, **args):
    return [(p["a"]["text"], p["b"]["text"]) for p in memory.related_pairs(**args)["pairs"]]


def current(memory):
    return sorted(texts(memory.list_memories()["memories"]))


def everything(memory):
    first = memory.export_records()
    return first["records"] + memory.export_records(after=first["next"])["records"]


def jobs(memory):
    return {
        "a": memory.store(OLD_JOB, at="2024-01-01"),
        "b": memory.store(NEW_JOB, at="2025-01-01"),
    }


def dogs(memory, **filing):
    return {"a": memory.store(DOG, **filing), "b": memory.store(AGE, **filing)}


def merge(memory, text=MERGED, **filing):
    return memory.consolidate_pair(**dogs(memory, **filing), verdict="merge", text=text)


def test_updates_and_paraphrases_are_offered_newest_first_and_unrelated_facts_are_not(memory):
    pairs = [
        (OLD_JOB, NEW_JOB),
        ("Audit is on 12 March", "Audit is on 13 March"),
        ("I am vegetarian", "I don't eat meat"),
        (DOG, "Biscuit is the name of my dog"),
    ]
    apart = ["I live in Leeds", "My sister is called Ilse", "The boiler is serviced every October"]
    for text in (*apart, *(text for pair in pairs for text in pair)):
        memory.store(text)
    assert offered(memory) == pairs[::-1]
    assert offered(memory, limit=1) == pairs[-1:]
    assert [memory.related_pairs(limit=n)["more"] for n in (3, 4)] == [True, False]
    eventually(lambda: "Audit" in str(memory.conflicts()))
    near = offered(memory, look=1)
    assert pairs[3] in near
    assert pairs[1] in near  # an open conflict, however old
    assert pairs[2] not in near


@pytest.mark.parametrize(
    "filing",
    [{"namespace": "work"}, {"project": "/work"}, {"sensitivity": "health"}, {"domain": "self"}],
)
def test_memories_that_are_filed_apart_are_neither_offered_nor_consolidated(memory, filing):
    apart = {"a": memory.store(OLD_JOB), "b": memory.store(NEW_JOB, **filing)}
    assert offered(memory) == []
    with pytest.raises(RemoteError, match="cannot be consolidated"):
        memory.consolidate_pair(**apart, verdict="update")
    memory.store("I work at Calloway these days")
    assert len(offered(memory)) == 1


def test_a_judged_or_settled_pair_is_not_offered_again(reused):
    memory = reused.memory
    pair = dogs(memory)
    memory.store("Audit is on 12 March")
    memory.store("Audit is on 13 March")
    assert len(offered(memory)) == 2
    step = memory.consolidate_pair(**pair, verdict="distinct")
    assert (step["outcome"], step["kept"], step["superseded"]) == ("distinct", [*pair.values()], [])
    memory.resolve_conflict(id=memory.conflicts()["conflicts"][0]["id"], resolution="keep_both")
    memory.restore(name=memory.backup()["name"])
    assert offered(memory) == []
    with pytest.raises(RemoteError, match=r"^STALE:"):
        memory.consolidate_pair(**pair, verdict="merge")


def test_an_update_takes_the_older_out_of_recall_and_leaves_it_in_history(memory):
    pair = jobs(memory)
    assert OLD_JOB in memory.found("where do I work?")
    step = memory.consolidate_pair(a=pair["b"], b=pair["a"], verdict="update")
    assert (step["kept"], step["superseded"]) == ([pair["b"]], [pair["a"]])
    assert memory.found("where do I work?") == [NEW_JOB]
    assert memory.found("where do I work?", as_of="2024-06-01") == [OLD_JOB]
    assert texts(memory.history(id=pair["b"])["revisions"]) == [OLD_JOB, NEW_JOB]
    logged = [(e["who"], e["id"], e["outcome"]) for e in memory.audit(limit=2)["entries"]]
    assert logged == [
        ("companion", step["id"], "consolidation applied"),
        ("companion", pair["a"], "superseded"),
    ]
    with pytest.raises(RemoteError, match=r"^STALE:"):
        memory.consolidate_pair(a=pair["a"], b=memory.store("I work late"), verdict="update")


def test_a_merge_is_a_provisional_memory_of_the_companion_that_keeps_the_filing(memory):
    filing = {"sensitivity": "health", "namespace": "household", "project": "/work"}
    step = merge(memory, f"{MERGED}, and its password is hunter2zz9!", **filing)
    (merged,) = memory.list_memories()["memories"]
    assert [merged["id"]] == step["kept"]
    assert (merged["writer"], merged["flags"]) == ("companion", ["provisional"])
    assert {name: merged[name] for name in filing} == filing
    assert merged["text"].startswith(MERGED)
    assert "hunter2" not in merged["text"]
    (listed,) = memory.consolidations()["steps"]
    assert texts([listed["a"], listed["b"], listed["merged"]]) == [DOG, AGE, merged["text"]]


def test_merged_text_that_a_mind_could_not_write_changes_nothing(reused):
    memory = reused.memory
    memory.forget_memory(id=memory.store("The kennel key is red"))
    memory.store("The cat sleeps in the porch")
    (reused.config / "blocklist.txt").write_text("poodle\n")
    pair, before = dogs(memory), memory.export_records()
    for text in (
        f"{MERGED}. The kennel key is red",
        "My dog Biscuit is a poodle",
        "What would you like me to merge?",
        "The cat sleeps in the porch",
    ):
        with pytest.raises(RemoteError, match="Nothing was merged"):
            memory.consolidate_pair(**pair, verdict="merge", text=text)
    assert memory.export_records() == before
    assert memory.consolidate_pair(**pair, verdict="merge", text=MERGED)["outcome"] == "applied"


def test_a_merge_with_no_new_text_keeps_the_more_trusted_and_else_the_longer(memory):
    for name, doubt, text, kept in (
        ("longer", False, None, AGE),
        ("trusted", True, None, DOG),
        ("named", False, DOG.upper(), DOG),
    ):
        a, b = (
            memory.store(DOG, namespace=name),
            memory.store(AGE, namespace=name, provisional=doubt),
        )
        memory.consolidate_pair(a=a, b=b, verdict="merge", text=text)
        assert memory.found("dog", namespace=name) == [kept]


@pytest.mark.parametrize(
    ("verdict", "wish"),
    [({"verdict": "update"}, "keep newer"), ({"verdict": "merge", "text": MERGED}, "rewrite as")],
)
def test_a_verdict_against_a_confirmed_memory_waits_for_review(reused, verdict, wish):
    memory, pair = reused.memory, dogs(reused.memory)
    memory.confirm(id=pair["a"])
    step = memory.consolidate_pair(**pair, **verdict)
    assert (step["outcome"], step["superseded"]) == ("held", [])
    assert current(memory) == [AGE, DOG]
    assert offered(memory) == []
    assert f"companion proposes: {wish}" in reused.run("review").stdout
    assert memory.undo_consolidation(id=step["id"])["restored"] == []
    assert reused.run("review").stdout == "Nothing to review.\n"


@pytest.mark.parametrize("verdict", [{"verdict": "update"}, {"verdict": "merge", "text": MERGED}])
def test_an_undo_puts_back_all_as_it_was_also_after_a_restore(reused, verdict):
    memory, pair = reused.memory, dogs(reused.memory)
    before = memory.list_memories()
    step = memory.consolidate_pair(**pair, **verdict)
    assert memory.list_memories() != before
    memory.restore(name=memory.backup()["name"])
    assert memory.undo_consolidation(id=step["id"][:4])["restored"] == step["superseded"]
    assert memory.audit(id=step["id"])["entries"][0]["outcome"] == "consolidation undone"
    memory.restore(name=memory.backup()["name"])
    assert memory.list_memories() == before
    assert offered(memory) == []
    assert [(s["undone"], s["merged"]) for s in memory.consolidations()["steps"]] == [(True, None)]
    with pytest.raises(RemoteError, match="undone already"):
        memory.undo_consolidation(id=step["id"])
    assert memory.import_records(records=[{"text": MERGED}])["outcomes"][0]["outcome"] == "stored"


def test_a_merge_that_was_since_confirmed_or_corrected_is_not_undone(memory):
    confirmed, corrected = merge(memory, namespace="one"), merge(memory, namespace="two")
    memory.confirm(id=confirmed["kept"][0])
    memory.correct(id=corrected["kept"][0], text="My dog Biscuit is five")
    for step, why in ((confirmed, "since confirmed"), (corrected, "since corrected")):
        with pytest.raises(RemoteError, match=why):
            memory.undo_consolidation(id=step["id"])
    assert current(memory) == [MERGED, "My dog Biscuit is five"]


def test_steps_travel_with_an_export_and_can_be_undone_there(reused, stopped, tmp_path):
    step, other = merge(reused.memory), stopped.start()
    # Its winner is known there under another id.
    reused.memory.consolidate_pair(**jobs(reused.memory), verdict="update")
    known = other.memory.store(NEW_JOB)
    reused.run("export", tmp_path / "all.jsonl")
    for _ in range(2):
        other.run("import", tmp_path / "all.jsonl")
    update, merged = other.memory.consolidations()["steps"]
    assert (update["b"]["id"], merged) == (known, reused.memory.consolidations()["steps"][1])
    for one in (step, update):
        other.memory.undo_consolidation(id=one["id"])
    assert current(other.memory) == [NEW_JOB, OLD_JOB, AGE, DOG]


def test_an_earlier_export_does_not_redo_what_was_undone(memory):
    steps = memory.consolidate_pair(**jobs(memory), verdict="update"), merge(memory)
    exported = everything(memory)
    for step in steps:
        memory.undo_consolidation(id=step["id"])
    memory.import_records(records=exported)
    assert current(memory) == [NEW_JOB, OLD_JOB, AGE, DOG]


def test_a_mind_reads_pairs_and_cannot_apply_or_undo_a_verdict(reused):
    pair = jobs(reused.memory)
    mind = reused.mind("companion", "recall_ordinary", "remember", "forget", "believe")
    assert offered(mind) == [(OLD_JOB, NEW_JOB)]
    for action, args in (
        (mind.consolidate_pair, pair | {"verdict": "update"}),
        (mind.undo_consolidation, {"id": pair["a"]}),
        (mind.consolidations, {}),
    ):
        with pytest.raises(RemoteError, match=r"^GRANT:"):
            action(**args)


def test_the_persons_words_lose_to_an_agents_only_in_review(reused):
    memory, agent = reused.memory, reused.mind("coder", "recall_ordinary", "remember")
    pair = {"a": memory.store(OLD_JOB, at="2024-01-01"), "b": agent.store(NEW_JOB)}
    assert memory.consolidate_pair(**pair, verdict="update")["outcome"] == "held"
    assert current(memory) == [NEW_JOB, OLD_JOB]
    pair = {"a": agent.store(DOG), "b": memory.store(AGE)}
    assert memory.consolidate_pair(**pair, verdict="update")["outcome"] == "applied"
