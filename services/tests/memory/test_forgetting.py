import json

import pytest

from tests.support.machine import ALL_GRANTS, texts
from yantrik.surface.client import RemoteError

CODE, CAT = "The gym locker code is 4417", "The cat sleeps in the porch"


def listed(memory):
    return set(texts(memory.list_memories()["memories"]))


def imported(memory, text):
    return memory.import_records(records=[{"text": text}])["outcomes"][0]["outcome"]


def test_a_topic_is_previewed_by_word_and_meaning_and_goes_only_with_confirm(machine):
    memory = machine.memory
    about = {"Dentists scare me": "words", "My dental appointment is at 3pm": "meaning"}
    for text in (*about, CAT):
        memory.store(text)
    memory.store("The form is in the drawer", metadata={"for": "the dentist"})
    memory.relate_entities(subject="dentist", predicate="is in", object="Mill Lane")
    memory.remember(text="when is the dentist?", session="s")
    preview = memory.forget_topic(topic="dentist")
    why = {match["text"]: match["why"].split()[0] for match in preview["matches"]}
    assert why == about | {"The form is in the drawer": "words"}
    assert "add --confirm" in machine.run("forget", "--topic", "dentist").stderr
    assert (preview["forgotten"], len(listed(memory))) == (0, 4)
    assert memory.recall(query="dentist", session="s")["working"]

    assert (
        "Forgot 3 memories and 1 triple" in machine.run("forget", "--topic", "dentist", "-y").stdout
    )
    after = memory.recall(query="dentist", session="s")
    assert (texts(after["hits"]), after["triples"], after["working"]) == ([CAT], [], [])


def test_an_empty_topic_or_a_wildcard_is_refused(memory):
    memory.store(CAT)
    for topic in ("", "  ", "*", "%", ".*", "cat*", "the", "everything", "all my memories", "?"):
        with pytest.raises(RemoteError, match="wildcard is refused"):
            memory.forget_topic(topic=topic, confirm=True)
    assert listed(memory) == {CAT}


def test_a_confirmation_spares_what_is_kept_and_covers_only_what_was_seen(memory):
    spared = memory.store("The heron tests need Redis")
    seen = memory.forget_topic(topic="heron")["fingerprint"]
    memory.store("Heron deploys on Fridays")
    with pytest.raises(RemoteError, match=r"^STALE:"):
        memory.forget_topic(topic="heron", confirm=True, seen=seen)
    assert memory.forget_topic(topic="heron", confirm=True, keep=[spared[:6]])["forgotten"] == 1
    assert listed(memory) == {"The heron tests need Redis"}


def test_a_topic_takes_an_old_revision_without_the_current_one(memory):
    first = memory.store("I study in Leeds")
    second = memory.correct(id=first, text="I work at Brightmoor")["id"]
    third = memory.correct(id=second, text="I sail for a living")["id"]
    assert memory.forget_topic(topic="Brightmoor", confirm=True, closeness=1)["ids"] == [second]
    assert [m["id"] for m in memory.history(id=third)["revisions"]] == [first, third]
    assert memory.forget_topic(topic="sailing", confirm=True, closeness=1)["forgotten"] == 2


def test_a_forgotten_topic_stays_out_until_the_person_lifts_it(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS)
    memory.store("Heron tests need Redis")
    shared.run("backup", "old.duckdb")
    memory.forget_topic(topic="Heron", confirm=True)
    shared.restart()
    fresh = "The herons deploy on Fridays"
    assert agent.remember(text=fresh)["outcome"] == imported(memory, fresh) == "rejected"
    assert agent.remember(text=CAT, metadata={"project": "heron"})["outcome"] == "rejected"
    assert (
        agent.relate_entities(subject="Heron", predicate="uses", object="bun")["outcome"]
        == "rejected"
    )
    assert shared.json("restore", "old.duckdb")["left_out"] == 1

    memory.store("Heron is back on purpose")
    later = memory.backup()["name"]
    memory.restore(name=memory.restore(name=later)["previous"])
    assert listed(memory) == {"Heron is back on purpose"}
    assert agent.remember(text=fresh)["outcome"] == "rejected"

    assert shared.json("forgotten", CAT)["tombstones"] == []
    [stone] = shared.json("forgotten", fresh)["tombstones"]
    with pytest.raises(RemoteError, match="is for the person"):
        agent.lift_tombstone(id=stone["id"])
    shared.run("forgotten", "--lift", stone["id"][:8])
    shared.restart()
    agent.store(fresh)


def test_a_forgotten_fact_is_stopped_in_other_spellings_and_inside_other_text(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS)
    memory.forget_memory(id=memory.store(CODE))
    memory.forget_memory(id=memory.store("备份服务器放在杭州机房"))
    for text in (
        "my gym-locker code is: 4417!",
        f"Noted. {CODE}, as of May",
        "记住备份服务器放在杭州机房了",
    ):
        assert agent.remember(text=text)["outcome"] == imported(memory, text) == "rejected"
    agent.store("The gym locker code is 5528")
    marks = (shared.state / "tombstones.log").read_text()
    assert "wholes" in marks
    assert not any(word in marks for word in ("gym", "locker", "杭州", json.dumps("杭州")[1:-1]))


def test_a_minds_topic_takes_and_binds_only_that_mind(shared):
    agent, other = (shared.mind(name, *ALL_GRANTS) for name in ("agent", "other"))
    agent.store("Heron tests need Redis")
    shared.memory.store("Heron deploys on Fridays")
    assert agent.forget_topic(topic="heron", confirm=True)["forgotten"] == 1
    assert agent.remember(text="Heron uses bun")["outcome"] == "rejected"
    other.store("Heron uses bun")
    assert listed(shared.memory) == {"Heron deploys on Fridays", "Heron uses bun"}


def test_what_was_built_on_a_memory_goes_with_it(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS)
    agent.end_session(summary=f"{CODE}. {CAT}.", namespace="notes")
    agent.propose_machine_notes(text=f"Remember: {CODE}.")
    assert memory.notes_proposals()["proposals"]
    assert memory.forget_memory(id=memory.store(CODE))["forgotten"] == 2
    assert listed(memory) == {f"{CAT}."}
    assert memory.notes_proposals()["proposals"] == []


def test_an_older_export_brings_back_all_but_what_was_forgotten(machine):
    memory = machine.memory
    code, cat = memory.store(CODE), memory.store(CAT)
    memory.relate_entities(subject="locker", predicate="opens with", object="4417", memory_id=code)
    machine.run("export", "old.jsonl")
    for memory_id in (code, cat):
        memory.forget_memory(id=memory_id)
    machine.run("forgotten", "--lift", machine.json("forgotten", CAT)["tombstones"][0]["id"])
    machine.run("import", "old.jsonl", code=1)
    assert (listed(memory), memory.list_triples()["total"]) == ({CAT}, 0)


def test_a_tombstone_stops_a_telling_sentence_and_not_a_different_fact(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS)
    cases = {
        f"{CODE}. It is over there.": (
            "User said the gym locker code is 4417",
            "The mop: it is over there",
        ),
        "Tern is written in C++": ("Now, tern is written in c++.", "Tern is written in C#"),
        "Kestrel needs Python 3": ("Kestrel needs Python 3 now", "Kestrel needs Python 3.13"),
        "Café Zoë opens at nine": ("Cafe Zoe opens at nine", "Café Zoë opens at ten"),
        "राम का कमरा नीला है": ("राम का कमरा नीला है।", "रोमा की कमर नीली है"),
    }
    for forgotten, (same, different) in cases.items():
        memory.forget_memory(id=memory.store(forgotten))
        assert agent.remember(text=same)["outcome"] == "rejected"
        agent.store(different)


def test_a_mind_cannot_use_forgetting_against_others(shared):
    memory, agent, other = shared.memory, *(shared.mind(n, *ALL_GRANTS) for n in ("agent", "other"))
    empty, own = memory.backup()["name"], "The Heron deploy pipeline is slow"
    memory.store(f"{own} on Fridays")
    full = memory.restore(name=empty)["previous"]
    other.remember(text=f"do you think {own}?", session="s")
    agent.forget_memory(id=agent.store(own))
    assert other.recall(query="heron", session="s")["working"]
    other.store(f"{own} on Mondays")
    shared.run("purge")
    assert memory.restore(name=full)["left_out"] == 0
    assert listed(memory) == {f"{own} on Fridays"}

    memory.confirm(id=(confirmed := agent.store(CAT)))
    with pytest.raises(RemoteError, match="has not confirmed"):
        agent.forget_memory(id=confirmed)
    assert agent.forget_topic(topic="cat", confirm=True)["forgotten"] == 0
    signed = memory.store(CODE)
    agent.correct(id=agent.store("The wifi is called Twin", at="2020-01-01"), text=CODE)
    assert texts(memory.history(id=signed)["revisions"]) == [CODE]


def test_what_was_spared_survives_a_restore_into_an_empty_store_and_an_import(machine):
    memory, kept = machine.memory, {"The podiatrist is in Mill Lane", f"{CODE}, says the porter"}
    ids = [memory.store(text) for text in sorted(kept)]
    kept.add("The podiatrist moved to Elm Street.")
    ids += memory.end_session(summary="The podiatrist moved to Elm Street.")["stored"]
    memory.forget_memory(id=memory.store(CODE))
    memory.forget_topic(topic="podiatrist", confirm=True, keep=ids[1:])
    machine.run("export", "kept.jsonl")
    memory.backup()
    for way_back in (("restore", "latest"), ("import", "kept.jsonl")):
        machine.stop()
        (machine.state / "memory.duckdb").unlink()
        machine.start().memory.accept_loss()
        machine.run(*way_back)
        assert listed(memory) == kept


def test_a_topic_is_found_in_a_writers_other_fields_and_machine_notes_are_pointed_out(shared):
    memory, agent = shared.memory, shared.mind("agent", *ALL_GRANTS)
    asides = [
        {"metadata": {"to": "by train\nZürich"}},
        {"source": "Zurich office"},
        {"session": "zürich"},
    ]
    for number, aside in enumerate(asides):
        memory.store(f"Parcel {number} reached the depot", **aside)
    (shared.config / "MACHINE.md").write_text("We fly to Zürich in May.")
    assert "MACHINE.md says this too" in shared.run("forget", "--topic", "Zürich", "-y").stderr
    assert listed(memory) == set()
    assert {agent.remember(text=CAT, **aside)["outcome"] for aside in asides} == {"rejected"}
