"""What goes with a memory, what comes back, and what stays and is named."""

import json
import resource

import pytest

from tests.capture.test_keeping import report
from tests.memory.test_consolidation import NEW_JOB, OLD_JOB, current, jobs
from tests.support.machine import ALL_GRANTS, eventually, texts
from tests.support.terminal import in_terminal
from yantrik.surface.client import RemoteError

AFFAIR = "I had an affair with Jordan Pike in Lisbon"
LONGER = f"Notes from Monday. {AFFAIR}, and the boiler leaks"
REWORDED = "The user had an affair with Jordan Pike"


def test_copies_go_everywhere_and_a_longer_memory_is_offered(reused):
    memory, agent = reused.memory, reused.mind("agent", *ALL_GRANTS)
    own = memory.store(AFFAIR)
    copy = agent.store(f"{AFFAIR.lower()}.", namespace="work")
    longer, reworded = agent.store(LONGER), agent.store(REWORDED)
    memory.backup()
    preview = reused.json("forget", own, "--dry-run")
    assert {m["id"]: m["why"] for m in preview["matches"]} == {own: "chosen", copy: "copy"}
    assert {stay["id"]: stay["why"] for stay in preview["stays"]} == {
        longer: "holds the text",
        reworded: "says much the same",
    }
    assert len(current(memory)) == 4

    shown = in_terminal(reused, "forget", own[:8], typed="y\ny\ny\n")
    assert all(part in shown for part in ("copy by agent in work", "Also forget", "Forgot 4"))
    assert current(memory) == []
    assert agent.remember(text=REWORDED)["outcome"] == "rejected"
    assert reused.json("purge")["outcome"] == "clean"
    assert reused.files_holding("Pike") == []


def test_a_tombstone_sees_through_the_spelling_of_numbers_and_titles(reused):
    memory, agent = reused.memory, reused.mind("agent", *ALL_GRANTS)
    for forgotten, reworded, corrected in (
        ("I owe Havel 3,200 euros", "The user owes Havel 3200 euros", "I owe Havel 3,500 euros"),
        ("Rex gets 50 mg of Apoquel", "Rex is given Apoquel 50mg", "Rex gets 50 g of Apoquel"),
        ("I sued Dr Anand in Pune", "The user sued Dr. Anand in Pune", "I sued Dr. Rao in Pune"),
        (
            "The roof cost 52,000 euros",
            "Roof cost: 52000 euros",
            "The roof didn't cost 52000 euros",
        ),
    ):
        memory.forget_memory(id=memory.store(forgotten))
        assert agent.remember(text=reworded)["outcome"] == "rejected", reworded
        assert agent.remember(text=corrected)["outcome"] == "stored", corrected


def test_a_text_that_differs_in_a_flag_or_a_sign_is_no_copy(reused):
    pairs = {"Tidy with git branch -d": "Tidy with git branch -D", "It is 18 C": "It is -18 C"}
    for gone, kept in pairs.items():
        reused.memory.store(kept, force=True, namespace="other")
        result = reused.memory.forget_memory(id=reused.memory.store(gone, force=True))
        assert (result["forgotten"], result["stays"]) == (1, [])
    assert current(reused.memory) == sorted(pairs.values())


def test_a_mind_forgets_only_its_own_copies_and_learns_of_no_hidden_one(reused):
    memory, agent = reused.memory, reused.mind("agent", *ALL_GRANTS)
    text = "The Heron deploy pipeline is slow"
    own, second = agent.store(text), agent.store(text, namespace="two")
    visible = memory.store(text, namespace="three")
    before = agent.forget_memory(id=own, dry_run=True)
    assert [stay["id"] for stay in before["stays"]] == [visible]
    hidden = memory.store(text, namespace="four", sensitivity="health")
    memory.store(f"{text} since my operation", sensitivity="health")
    assert agent.forget_memory(id=own, dry_run=True) == before
    with pytest.raises(RemoteError, match="only what it wrote"):
        agent.forget_memory(id=own, also=[visible])
    assert agent.forget_memory(id=own)["ids"] == [own, second]
    assert memory.visible(ids=[visible, hidden])["ids"] == [visible, hidden]


def test_a_loser_comes_back_in_the_store_and_in_backups_unless_it_is_chosen_too(reused):
    memory = reused.memory
    right, wrong = memory.store("Audit is on 12 March"), memory.store("Audit is on 13 March")
    conflict = eventually(lambda: memory.conflicts()["conflicts"])[0]["id"]
    memory.resolve_conflict(id=conflict, resolution="keep_b")
    corrected = memory.correct(id=wrong, text="Audit is on 14 March")["id"]
    step = memory.consolidate_pair(**jobs(memory), verdict="update")
    memory.backup()
    assert texts(memory.forget_memory(id=step["b"], dry_run=True)["returns"]) == [OLD_JOB]
    assert current(memory) == ["Audit is on 14 March", NEW_JOB]

    assert "Audit is on 12 March" in reused.run("forget", corrected).stdout
    assert reused.json("forget", step["b"], "--also", step["a"])["forgotten"] == 2
    assert current(memory) == ["Audit is on 12 March"]
    memory.restore(name="latest")
    assert [m["id"] for m in memory.list_memories()["memories"]] == [right]


def test_a_short_text_leaves_reminders_and_activity_and_what_stays_is_named(whole):
    memory, note = whole.memory, whole.home / "notes" / "Bank things.md"
    pin = memory.store("PIN 482193", force=True)
    for text in ("change PIN 482193", "Call the bank"):
        whole.brain.set_reminder(text=text, at="tomorrow")
    for command in ("echo PIN 482193 | lp", "ls -l"):
        memory.capture(events=[report(command)])
    note.parent.mkdir()
    note.write_text("# Card\nThe blue one has PIN\n482193.\n")
    (note.parent / "Other.md").write_text("PIN 771204")
    (whole.config / "MACHINE.md").write_text("- pin 482193\n")
    preview = whole.run("forget", pin, "--dry-run")
    assert all(part in preview.stdout for part in ("change PIN", "| lp", "Bank things.md"))
    assert "MACHINE.md" in preview.stderr

    result = whole.json("forget", pin)
    assert (result["activity"], len(result["reminders"])) == (1, 1)
    assert "Notes app" in json.dumps(result["stays"])
    assert texts(whole.brain.reminders()["reminders"]) == ["Call the bank"]
    receipt = whole.json("purge")
    assert receipt["outcome"] == "held"
    assert {stay["id"] for stay in receipt["stays"]} == {
        str(note),
        str(whole.config / "MACHINE.md"),
    }
    [stored] = whole.json("purge", "--receipts")["receipts"]
    assert [stay["id"] for stay in stored["stays"]][:1] == ["Notes"]
    assert whole.files_holding("482193") == ["Bank things.md", "MACHINE.md"]

    memory.store("Deploy on Fridays", force=True)
    kept = whole.brain.set_reminder(text="never deploy on Fridays", at="tomorrow")["id"]
    whole.run("forget", memory.list_memories()["memories"][0]["id"])
    assert [stay["id"] for stay in whole.json("purge")["stays"]] == [kept]


def test_a_code_by_itself_is_named_and_a_wrapped_text_leaves_the_activity(whole):
    memory = whole.memory
    safe = memory.store("The safe's code since 2024 is 90-41-77")
    bare = memory.store("The study opens with 90-41-77", namespace="other")
    memory.store("We moved to number 90 in 2024")
    reminder = whole.brain.set_reminder(text="dial 90-41-77", at="tomorrow")["id"]
    assert [stay["id"] for stay in whole.json("forget", safe)["stays"]] == [bare, reminder]
    receipt = whole.json("purge")
    assert receipt["outcome"] == "held"
    assert [stay["id"] for stay in receipt["stays"]] == [bare, reminder]

    wrapped = "Bad line: " + AFFAIR.replace("with ", "with\n")
    memory.capture(events=[report("make", status=1, error=wrapped)])
    assert whole.files_holding("Pike") == ["events.log"]
    assert whole.json("forget", memory.store(AFFAIR))["activity"] == 1
    assert whole.json("purge")["outcome"] == "clean"
    assert whole.files_holding("Pike") == []


def test_a_topic_is_the_thing_that_is_named_and_not_the_noise_of_another_language(reused):
    memory = reused.memory
    for text in ("Chen Wei likes jazz", "I know that Chen Wei rows", "Ёлка стоит в гараже"):
        memory.store(text)
    preview = memory.forget_topic(topic="everything you know about Chen Wei", closeness=1)
    assert (preview["topic"], preview["total"]) == ("Chen Wei", 2)
    russian = memory.forget_topic(topic="паспорт")
    assert russian["matches"] == russian["near"] == []
    assert memory.forget_topic(topic="гараж")["total"] == 1


def test_on_a_full_disk_a_forget_works_or_changes_nothing(machine):
    """The limit on a file's size stops the job, then the tombstone, and then the store."""
    memory, pid = machine.memory, machine.daemon.pid
    memory.load([{"text": f"Parcel {n} reached the depot"} for n in range(40)])
    wanted, limits = memory.store(AFFAIR), resource.getrlimit(resource.RLIMIT_FSIZE)
    memory.forget_memory(
        id=memory.store("A long list: " + " ".join(map(str, range(200))), force=True)
    )
    machine.run("purge")
    memory.load([{"text": f"Crate {n} left the harbour"} for n in range(40)])
    log = (machine.state / "tombstones.log").read_bytes()
    room = (machine.state / "memory.duckdb.wal").stat().st_size
    for most in (10, len(log) + 10, room):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (most, limits[1]))
        with pytest.raises(RemoteError, match="Cannot"):
            memory.forget_memory(id=wanted)
        assert memory.list_forgotten(text=AFFAIR)["tombstones"] == []
        assert (machine.state / "tombstones.log").read_bytes() == log
        assert list((machine.state / "erasures").glob("*-*")) == []
    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    machine.restart()
    assert memory.forget_memory(id=wanted)["ids"] == [wanted]
