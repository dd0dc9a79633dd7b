from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from tests.support.machine import texts


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_deploys_last_week_finds_that_one_among_200_on_every_interface(machine):
    old = [{"text": f"Deploy {n} of heron went out", "at": days_ago(30 + n)} for n in range(200)]
    recent = "Deployed the tern billing fix after a slow canary run"
    machine.memory.load([*old[:100], {"text": recent, "at": days_ago(7)}, *old[100:]])
    query = "deploys last week"
    for result in (
        machine.memory.recall(query=query),
        machine.memory.recall(query=query, deep=True),
        machine.json("recall", query),
        machine.json("ask", query),
        machine.json("act", "memory", "recall", f"query={query}", program="yos"),
    ):
        assert result["hits"][0]["text"] == recent
        assert any("last week" in reason for reason in result["hits"][0]["why"])
    assert machine.memory.found("deploys", since=days_ago(10)) == [recent]


def test_a_memory_saved_at_half_past_midnight_in_auckland_is_listed_under_today(machine):
    today = datetime.now(ZoneInfo("Pacific/Auckland")).replace(hour=0, minute=30)
    machine.memory.store("The bins go out tonight", at=today.astimezone(UTC).isoformat())
    machine.memory.store("The bins were full", at=(today - timedelta(hours=1)).isoformat())
    lines = machine.run("list", "--since", "today", TZ="Pacific/Auckland").stdout.splitlines()
    assert len(lines) == 2
    assert lines[0] == "Today"
    assert lines[1].endswith("00:30  The bins go out tonight")


def test_the_timezone_setting_serves_callers_that_name_none(stopped):
    (stopped.config / "yantrik.toml").write_text('timezone = "Pacific/Auckland"')
    memory = stopped.start().memory
    stored = memory.store("The bins go out tonight", at="2024-02-09T11:30:00Z")
    assert memory.get_memory(id=stored)["at"] == "2024-02-10T00:30:00+13:00"


def test_yesterday_in_an_import_is_the_day_before_its_date(memory):
    newer = memory.store("The cert was renewed on 3 May 2025", at="2025-05-04")
    memory.load([{"text": "renewed the cert yesterday", "at": "2024-02-10", "ref": "old"}])
    (hit,) = memory.recall(query="cert", since="2024-02-09", until="2024-02-09")["hits"]
    assert (hit["ref"], hit["event_start"][:10], hit["at"][:10]) == (
        "old",
        "2024-02-09",
        "2024-02-10",
    )
    assert memory.found("cert", since="2024-02-10", until="2024-02-28") == []
    assert memory.list_memories()["memories"][0]["id"] == newer


def test_a_memory_goes_stale_past_its_kinds_age_unless_confirmed(machine):
    memory, long_ago = machine.memory, days_ago(200)
    memory.store("The van needs new tyres", kind="note", at=long_ago)
    memory.store("The attic hatch sticks", kind="note", at=long_ago)
    memory.confirm(id=memory.store("The gate code changes yearly", kind="note", at=long_ago))
    memory.store("I was born in Tromsø", kind="identity", at=long_ago)
    assert "stale" in memory.recall(query="van tyres")["hits"][0]["flags"]
    machine.restart()
    listed = memory.list_memories()["memories"]
    stale = texts(m for m in listed if "stale" in m["flags"])
    assert stale == ["The attic hatch sticks", "The van needs new tyres"]


def test_last_week_prefers_the_calendar_week_before_to_the_last_few_days(memory):
    for day in (16, 24):
        memory.store(f"Deploy {day} of heron went out", at=f"2024-12-{day}")
    found = memory.found("deploys last week", as_of="2024-12-27")
    assert found == ["Deploy 16 of heron went out", "Deploy 24 of heron went out"]


def test_the_same_words_about_another_day_are_another_event(memory):
    text = "Renewed the cert yesterday"
    memory.store(text, at="2024-03-02T09:00")
    assert memory.remember(text=text, at="2024-03-02T17:00")["outcome"] == "duplicate"
    memory.store(text, at="2024-05-02")
