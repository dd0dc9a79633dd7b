"""Dates in memories become notices: once, at their distance, and within the grants."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tests.support.machine import Memory, eventually
from yantrik.brain.core.records import DAY, Now, Status
from yantrik.brain.core.step import step
from yantrik.brain.sources import concerns
from yantrik.host.paths import locate
from yantrik.host.settings import Settings
from yantrik.memory import parts
from yantrik.memory.access.gate import Gate
from yantrik.memory.watch import commitments
from yantrik.policy.rights import CLASSES


def day(days):
    return datetime.now(UTC) + timedelta(days)


def test_a_thing_is_told_once_until_its_date_changes(linked):
    memory, brain, said = linked.memory, linked.brain, day(-5).isoformat()

    def urges():
        return [urge for urge in brain.tick()["urges"] if urge["source"] == "commitments"]

    first = memory.store(f"MOT due {day(15):%d %b} for teh van", at=said)
    memory.store(f"Home insurance renews {day(10):%d %b}")  # just said
    memory.store(f"Dentist on {day(10):%d %b}", at=said)  # not yet near
    [urge] = urges()
    assert urge["why"] == f"It is in 2 weeks, on {day(15):%A %-d %B}."

    memory.correct(id=first, text=f"MOT due {day(15):%d %b} for the van")
    memory.store(f"The van's MOT expires on {day(15):%-d %B %Y}", at=said)
    [same] = urges()
    assert (same["id"], "for the van" in same["text"]) == (urge["id"], True)
    brain.feedback(id=urge["id"], outcome="accepted")
    linked.restart()
    assert urges() == []

    permit = memory.store(f"Parking permit expires {day(12):%F}", at=said)
    [old] = urges()
    memory.correct(id=permit, text=f"Parking permit expires {day(18):%F}", at=day(-3).isoformat())
    [new] = urges()
    assert (new["id"] != old["id"], f"{day(18):%-d %B}" in new["why"]) == (True, True)
    memory.forget_memory(id=new["memories"][0])
    assert brain.urges()["urges"] == []


def test_grants_and_conflicts_decide_who_is_told_of_what(linked):
    for ago, ahead in ((9, 12), (5, 16)):
        text = f"The lease on the flat ends on {day(ahead):%-d %B}"
        linked.memory.store(text, at=day(-ago).isoformat(), namespace="home")
    eventually(lambda: linked.memory.conflicts()["conflicts"])
    [urge] = [u for u in linked.brain.tick()["urges"] if u["source"] == "commitments"]
    assert f"{day(16):%-d %B}" in urge["text"]
    every = [f"recall_{name}" for name in ("ordinary", *CLASSES)]
    for grants, namespace, sees in (
        (every, "home", True),
        (every, "work", False),
        (["recall_health"], "home", False),
    ):
        token = linked.token("coder", *grants, namespaces=[namespace])
        shown = Memory(linked.home / "run/brain.sock", token).urges()["urges"]
        assert (urge["id"] in [one["id"] for one in shown]) is sees


@pytest.fixture
def years(stopped, life, reader, monkeypatch):
    """Store notes, then run the memory's reader and the brain's core through two years."""

    def run(notes, answer):
        stopped.launch("memory")
        ids = {stopped.memory.store(text, at="2024-01-02"): text for text in notes}
        stopped.stop()
        monkeypatch.setenv("YANTRIK_HOME", str(stopped.home))
        finder = commitments.Commitments(parts.build(locate(), Settings())[Gate], reader.embedder)
        nothing = {"conflicts": [], "questions": [], "failures": [], "incognito": False}
        link = SimpleNamespace(
            ask=lambda *_, known: nothing | {"commitments": finder.near(UTC, known)}
        )
        monkeypatch.setattr(commitments, "now", lambda: life.at)
        life.at, told = datetime(2024, 1, 2, 9, tzinfo=UTC).timestamp(), []
        for _ in range(730):
            life.at += DAY
            pulses = concerns.read(link, life.state)
            life.state = step(life.state, pulses, Now(life.at, life.at), concerns.SOURCES)
            for urge in life.open:
                told.append(f"{datetime.fromtimestamp(life.at, UTC):%F} {ids[urge.quotes[0]]}")
                life.answer(urge, answer)
        return told

    return run


def test_two_years_bring_each_notice_once_and_a_birthday_twice(years):
    notes = ("MOT due 18 Jan", "passport expires 9 Feb 2025", "Mum was born on 3 May 1958")
    assert years((*notes, "Mum's birthday is May 3rd", "We met on 5 June"), Status.ACCEPTED) == [
        f"2024-01-03 {notes[0]}",
        f"2024-04-28 {notes[2]}",
        f"2024-11-11 {notes[1]}",
        f"2025-04-28 {notes[2]}",
    ]


def test_ignored_notices_get_rarer(years):
    things = ("Dentist", "Flight to Oslo", "Job interview", "Haircut", "Vet", "Driving test")
    things += ("Board meeting", "Blood test", "Sofa delivery", "School play")
    notes = [f"{thing} on {number} March" for number, thing in enumerate(things, 1)]
    assert 3 <= len(years(notes, Status.IGNORED)) < len(notes)
