"""What the brain notices in memory, and how it obeys grants, incognito and forgetting."""

import secrets
import signal
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.agents import connected
from tests.support.brain import fill, spike
from tests.support.machine import ALL_GRANTS, Memory, eventually, texts
from tests.support.vault import PASSPHRASE, vault_of
from yantrik.surface.client import RemoteError

NAME = "Okonkwo-Brightmoor"
AUDITS = (f"The {NAME} audit is on 12 March", f"The {NAME} audit is on 13 March")
DOSES = ("My insulin dose is 10 units", "My insulin dose is 14 units")
SOON = "in 5 hours"


def mind(machine, name, *grants, **limits):
    return Memory(machine.home / "run/brain.sock", machine.token(name, *grants, **limits))


def conflict(machine, sides, **filing):
    ids = [machine.memory.store(text, **filing) for text in sides]
    eventually(lambda: any(sides[0] in urge["text"] for urge in machine.brain.tick()["urges"]))
    return ids


def all_it_shows(brain):
    return str([brain.urges(all=True), brain.reminders(), brain.entities(), brain.brain_status()])


def test_a_conflict_is_a_notice_until_it_is_settled_and_its_words_are_not_copied(linked):
    conflict(linked, AUDITS)
    [urge] = linked.brain.urges()["urges"]
    assert (urge["signal"], urge["todo"]) == ("tension", "Settle it: yantrik review")
    assert AUDITS[1] in urge["text"]
    assert linked.files_holding(NAME) == ["memory.duckdb.wal"]
    [found] = linked.memory.conflicts()["conflicts"]
    linked.memory.resolve_conflict(id=found["id"], resolution="keep_both")
    assert linked.brain.tick()["urges"] == []


def test_a_question_is_asked_again_and_told_only_once_memory_can_answer_it(linked):
    linked.memory.answer(query="what colour is the garden shed?")
    assert not linked.memory.answer(query="where is the spare key?")["confident"]
    linked.memory.store("The spare key is under the blue flowerpot")
    linked.brain.tick()
    [urge] = linked.brain.urges()["urges"]
    assert (urge["signal"], "spare key?" in urge["text"]) == ("opportunity", True)
    assert "blue flowerpot" in urge["todo"]
    assert linked.files_holding("where is the spare") == []
    assert mind(linked, "coder", "recall_ordinary").urges()["urges"] == []


def test_a_commitment_is_told_as_its_day_comes(linked):
    now = datetime.now(UTC)
    for what, days in (("The tax return", 1), ("The boiler check", 9), ("The old report", -3)):
        said = (now - timedelta(days=20)).isoformat()
        linked.memory.store(f"{what} is due on {now + timedelta(days=days):%F}", at=said)
    [urge] = linked.brain.tick()["urges"]
    assert urge["text"].startswith('Coming up: "The tax return')
    assert "Coming up" in linked.memory.briefing()["text"]
    assert "Coming up" not in linked.memory.briefing(namespace="other")["text"]


@pytest.mark.parametrize(
    ("note", "fits"),
    [
        ("When heron cannot bind its port, the fix is to stop the dev server", True),
        ("Fixed 'cannot bind port: address already in use' by stopping the dev server", True),
        ("Heron cannot bind a port below 1024", False),
        ("To fix heron's slow start, clear its cache", False),
    ],
)
def test_a_memory_is_a_fix_only_if_it_tells_how_to_mend_that_error(memory, note, fits):
    stored = memory.store(note)
    found = memory.look_up(
        name="heron.service", lines=["cannot bind port 80: address already in use"]
    )
    assert found["id"] == (stored if fits else None)


def test_a_mind_sees_only_the_urges_that_its_grants_cover(linked):
    brain = linked.brain
    conflict(linked, AUDITS, namespace="work")
    conflict(linked, DOSES)
    for text in ("Water the fern", "Pick up my insulin prescription"):
        brain.set_reminder(text=text, at="now")
    fill(brain, 95)
    mind(linked, "other", "remember").set_reminder(text="Rebase the branch", at="now")

    def sees(*grants, **limits):
        coder = mind(linked, "coder", *grants, **limits)
        shown = " ".join(texts(coder.urges(all=True)["urges"]))
        briefed = linked.mind("coder", *grants, **limits).briefing()["text"]
        assert coder.brain_status()["open"] == len(coder.urges()["urges"])
        words = ("audit", "dose", "fern", "prescription", "/data", "Rebase")
        assert [w for w in words if w in shown] == [w for w in words if w in briefed]
        return [word for word in words if word in shown]

    assert len(brain.urges()["urges"]) == 6
    assert sees("recall_ordinary") == ["audit", "fern", "/data"]
    assert sees("recall_health") == ["dose", "prescription"]
    assert sees("recall_ordinary", namespaces=["work"]) == ["audit"]


def test_a_mind_needs_grants_and_cannot_answer_for_the_person(linked):
    [urge] = spike(linked.brain, entity="build queue")
    reminder = linked.brain.set_reminder(text="Water the fern", at=SOON)
    for action in ("urges", "brain_status", "tick", "observe", "set_reminder", "reminders"):
        with pytest.raises(RemoteError, match="GRANT"):
            getattr(mind(linked, "coder"), action)()
    assert mind(linked, "coder", "remember").tick()["urges"] == []

    coder = mind(linked, "coder", *ALL_GRANTS)
    assert coder.urges()["urges"][0]["id"] == urge["id"]
    private = ("feedback", "deliver", "snooze", "mute", "entities", "why_urge", "agenda", "erase")
    for action in private:
        with pytest.raises(RemoteError, match="GRANT"):
            getattr(coder, action)()
    for action in ("screen", "concerns", "quote", "look_up"):
        with pytest.raises(RemoteError, match="GRANT"):
            getattr(linked.mind("coder", *ALL_GRANTS), action)()
    with pytest.raises(RemoteError, match="has that id"):
        coder.cancel_reminder(id=reminder["id"])
    assert coder.cancel_reminder(id=coder.set_reminder(text="Mine", at=SOON)["id"])


def test_a_minds_observations_are_its_own_and_it_can_be_muted_whole(linked):
    coder = mind(linked, "coder", "recall_ordinary", "remember")
    [urge] = fill(coder, 99)["urges"]
    assert (urge["source"], urge["critical"]) == ("coder/disk", False)
    linked.brain.mute(source="coder")
    assert spike(coder, "ci") == linked.brain.urges()["urges"] == []
    with pytest.raises(RemoteError, match="muted"):
        coder.set_reminder(text="Nag", at="now")
    linked.brain.unmute(source="coder")
    for number in range(50):
        coder.set_reminder(text=f"Nag {number}", at=SOON)
    with pytest.raises(RemoteError, match="50 reminders are waiting"):
        coder.set_reminder(text="One more", at=SOON)


def test_an_agent_sets_a_reminder_and_reads_urges_by_mcp(linked):
    token = linked.token("coder", "recall_ordinary", "remember")
    with connected(linked, token, "stdio") as agent:
        assert {"set_reminder", "urges"} <= agent.tools().keys()
        agent.result("set_reminder", text="Merge the branch", at="now")
        assert texts(agent.result("urges")["urges"]) == ["Merge the branch"]
    assert texts(linked.memory.digest()["urges"]) == ["Merge the branch"]
    assert linked.brain.urges()["urges"][0]["why"] == "coder set this reminder."


def test_a_briefing_that_comes_back_is_not_remembered_and_says_if_the_brain_is_down(linked):
    linked.brain.set_reminder(text="Send the Heron report to the auditors", at=SOON)
    [line] = [line for line in linked.memory.briefing()["text"].splitlines() if "Heron" in line]
    assert linked.memory.remember(text=line)["outcome"] == "rejected"
    linked.halt("brain")
    assert "Reminders and notices are missing" in linked.memory.briefing()["warnings"][0]


def test_in_incognito_it_keeps_nothing_and_shows_only_what_must_arrive(linked):
    brain, coder = linked.brain, mind(linked, "coder", "recall_ordinary")
    conflict(linked, AUDITS)
    spike(brain)
    fill(brain, 99)
    brain.set_reminder(text="Water the fern", at="now")
    linked.memory.incognito(on=True)
    for _ in ("with the memory", "and without it"):
        assert (
            brain.observe(source="s", entity="unkept", metric="m", value=1)["outcome"] == "rejected"
        )
        with pytest.raises(RemoteError, match="Incognito"):
            brain.set_reminder(text="unkept", at=SOON)
        assert texts(brain.tick()["urges"]) == ["/data is 99% full.", "Water the fern"]
        assert coder.urges()["urges"] == brain.entities()["entities"] == []
        linked.halt("memory")
    linked.launch("memory").memory.incognito(on=False)
    assert len(brain.tick()["urges"]) == len(coder.urges()["urges"]) == 4
    assert linked.files_holding("unkept") == []


def test_a_forgotten_topic_takes_its_entities_urges_and_reminders_and_leaves_no_byte(linked):
    brain, coder = linked.brain, mind(linked, "coder", "remember")
    conflict(linked, AUDITS)
    spike(brain, entity=f"{NAME} server")
    brain.feedback(id=spike(brain, source=NAME)[0]["id"], outcome="dismissed")
    brain.set_reminder(text=f"Call {NAME}", at="every 5 hours")
    coder.set_reminder(text=f"Mail {NAME}", at="now")
    brain.set_reminder(text="Water the fern", at=SOON)
    assert "state.json" in linked.files_holding(NAME)
    assert "2 reminders, 2 notices, 2 things" in linked.run("forget", "--topic", NAME).stdout

    linked.memory.forget_topic(topic=NAME, confirm=True)
    for _ in ("at once", "after a restart"):
        assert NAME.lower() not in all_it_shows(brain).lower()
        assert NAME not in linked.memory.briefing()["text"]
        linked.restart(signal.SIGKILL)
    assert texts(brain.reminders()["reminders"]) == ["Water the fern"]
    assert "2 reminders" in linked.run("purge", "--dry-run").stdout
    receipt = linked.json("purge")
    assert (receipt["outcome"], receipt["erased"]["reminders"]) == ("clean", 2)
    assert linked.files_holding(NAME) == linked.files_holding(NAME.lower()) == []

    assert coder.observe(source="s", entity=NAME, metric="m", value=1)["outcome"] == "rejected"
    with pytest.raises(RemoteError, match="ruled out"):
        coder.set_reminder(text=f"Mail {NAME}", at=SOON)
    brain.set_reminder(text=f"Call {NAME} after all", at=SOON)
    linked.memory.forget_topic(topic="fern", confirm=True)
    assert texts(brain.reminders()["reminders"]) == [f"Call {NAME} after all"]


def test_what_was_forgotten_while_it_was_down_is_gone_when_it_returns(linked):
    code = "The locker code is 4417"
    linked.brain.set_reminder(text=f"Gym at six. {code}", at=SOON)
    linked.halt("brain")
    linked.memory.forget_memory(id=linked.memory.store(code))
    assert "brain service is not running" in linked.run("purge", code=1).stderr
    assert linked.files_holding(code) == ["state.json"] * 2
    assert linked.launch("brain").brain.reminders()["reminders"] == []
    assert linked.json("purge")["outcome"] == "clean"
    assert linked.files_holding(code) == []


def test_a_minds_forgetting_takes_only_its_own(linked):
    linked.brain.set_reminder(text="Renew the passport", at=SOON)
    mind(linked, "coder", *ALL_GRANTS).set_reminder(text="Scan the passport", at=SOON)
    linked.mind("coder", *ALL_GRANTS).forget_topic(topic="passport", confirm=True)
    assert texts(linked.brain.reminders()["reminders"]) == ["Renew the passport"]


def test_what_came_in_while_the_memory_was_away_is_private_until_it_is_screened(linked):
    linked.memory.forget_topic(topic=NAME, confirm=True)
    coder = mind(linked, "coder", "recall_ordinary", "remember")
    linked.brain.tick()
    linked.halt("memory")
    linked.brain.set_reminder(text="Water the fern", at="now")
    coder.set_reminder(text=f"Mail {NAME}", at="now")
    assert len(linked.brain.urges()["urges"]) == 2
    assert coder.urges()["urges"] == []
    linked.launch("memory")
    assert texts(coder.urges()["urges"]) == ["Water the fern"]


def test_a_backlog_to_be_classed_does_not_delay_a_forgetting(linked):
    linked.brain.set_reminder(text=f"Call {NAME}", at=SOON)
    linked.halt("memory")
    for number in range(40):
        linked.brain.set_reminder(text=f"Chore {number}", at="now")
    linked.launch("memory").memory.forget_topic(topic=NAME, confirm=True)
    assert NAME not in all_it_shows(linked.brain)
    coder = mind(linked, "coder", "recall_ordinary")
    eventually(lambda: len(coder.urges()["urges"]) == 40)


def test_secrets_are_kept_out_by_their_shape_and_by_the_vault(linked):
    shaped, earlier, later = f"ghp_{secrets.token_hex(18)}", *(secrets.token_hex(7) for _ in "ab")
    brain, vault = linked.brain, vault_of(linked.launch("vault"))
    vault.init(passphrase=PASSPHRASE)
    brain.set_reminder(text=f"Rotate {shaped}", at=SOON)
    brain.set_reminder(text=f"Open the shed with {earlier}", at="every 5 hours")
    assert linked.files_holding(earlier) == ["state.json"] * 2
    assert vault.store(name="shed", value=earlier)["memory"]["redacted"] == 1
    vault.store(name="gate", value=later)
    assert spike(brain, entity=f"gate {later}") == []
    assert "gate [redacted: vault]: depth is 500." in texts(brain.urges()["urges"])
    assert linked.json("purge")["outcome"] == "clean"
    assert [linked.files_holding(value) for value in (shaped, earlier, later)] == [[]] * 3


def test_the_audit_log_has_who_set_and_answered_what_and_no_text(linked):
    reminder = mind(linked, "coder", "remember").set_reminder(text="Water the fern", at="now")
    linked.brain.feedback(id=reminder["id"], outcome="dismissed")
    entries = linked.json("audit", "--id", reminder["id"])["entries"]
    assert [(e["who"], e["outcome"]) for e in entries] == [
        ("person", "dismissed"),
        ("coder", "reminder set"),
    ]
    assert linked.files_holding("Water the fern") == ["state.json"] * 2


def test_a_mind_reads_its_own_reminder_only_with_the_grant_for_its_class(linked):
    text = "Pick up my insulin prescription"
    coder = mind(linked, "coder", "recall_ordinary", "recall_health", "remember")
    coder.set_reminder(text=text, at=SOON)
    assert texts(coder.reminders()["reminders"]) == [text]
    assert mind(linked, "coder", "recall_ordinary", "remember").reminders()["reminders"] == []
