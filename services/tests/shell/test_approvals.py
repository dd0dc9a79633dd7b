import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.apps import refusal
from yantrik.shell.approvals import MAX_REQUESTS_OF_A_MIND

COUNT = {"command": "echo ran >> count"}


def runs(desk):
    file = desk.home / "count"
    return len(file.read_text().split()) if file.exists() else 0


def run(mind, approval, args=COUNT):
    return mind.terminal.call("run", args, grant=approval)


def test_the_person_sees_the_exact_call(desk, mind):
    asked = refusal(mind.terminal.run, **COUNT)
    assert (asked.code, str(asked)[:6]) == (-32602, "GRANT:")
    assert f"yantrik approve {asked.approval}" in str(asked)
    assert refusal(mind.terminal.run, **COUNT).approval == asked.approval
    assert refusal(run, mind, asked.approval).approval == asked.approval
    [request] = desk.waiting()
    assert (request["mind"], request["app"], request["action"]) == (mind.name, "terminal", "run")
    assert request["args"] == COUNT | {"timeout": 30, "cwd": "~"}
    assert 100 < request["seconds_left"] <= 120
    assert runs(desk) == 0


def test_an_approval_is_used_once(desk, mind):
    run(mind, approval := desk.approval(mind.terminal, "run", COUNT))
    assert "used" in str(refusal(run, mind, approval))
    assert runs(desk) == 1


def test_of_racing_calls_one_runs(desk, mind):
    approval = desk.approval(mind.terminal, "run", COUNT)
    with ThreadPoolExecutor(12) as pool:
        calls = [pool.submit(run, mind, approval) for _ in range(12)]
    assert sum(call.exception() is None for call in calls) == runs(desk) == 1


def test_an_approval_is_for_one_exact_call(desk, mind):
    approval = desk.approval(mind.terminal, "run", COUNT)
    for change in ({"command": COUNT["command"] + " "}, {"timeout": 31}, {"cwd": "."}):
        assert "another call" in str(refusal(run, mind, approval, COUNT | change))
    write = {"name": "a", "text": "b"}
    assert "another call" in str(refusal(mind.notes.call, "write_note", write, grant=approval))
    run(mind, approval, {"timeout": 30} | COUNT)  # the default, spelled out
    assert runs(desk) == 1


def test_an_approval_is_for_one_mind(desk, mind):
    other, approval = desk.mind(), refusal(mind.terminal.run, **COUNT).approval
    assert [len(m.shell.describe()["state"]["approvals"]) for m in (mind, other)] == [1, 0]
    desk.person.shell.approve(id=approval)
    assert "unknown" in str(refusal(run, other, approval))
    assert other.shell.await_approval(id=approval, seconds=0)["standing"] == "expired"
    run(mind, approval)
    assert runs(desk) == 1


def test_requests_and_approvals_expire(desk, person, mind):
    desk.settings("approval_seconds = 1")
    approval = desk.approval(mind.terminal, "run", COUNT)
    unanswered = refusal(mind.terminal.run, command="true").approval
    time.sleep(1.05)
    assert "expired" in str(refusal(run, mind, approval))
    assert "expired" in str(refusal(person.shell.approve, id=unanswered))
    assert runs(desk) == 0


def test_a_mind_cannot_approve(desk, mind):
    approval = refusal(mind.terminal.run, **COUNT).approval
    for caller in (mind, desk.mind()):
        for action in ("approve", "decline"):
            assert str(refusal(caller.shell.call, action, {"id": approval})).startswith("GRANT:")
    assert str(refusal(mind.shell.approvals)).startswith("GRANT:")
    assert [request["standing"] for request in desk.waiting()] == ["waiting"]


def test_a_mind_can_wait_for_the_answer(person, mind):
    approval = refusal(mind.terminal.run, **COUNT).approval
    assert mind.shell.await_approval(id=approval, seconds=0)["standing"] == "waiting"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(mind.shell.await_approval, id=approval)
        person.shell.approve(id=approval)
        assert waiting.result()["standing"] == "approved"


def test_a_declined_call_stays_declined(desk, person, mind):
    person.shell.decline(id=(approval := desk.approval(mind.terminal, "run", COUNT)))
    assert "declined" in str(refusal(run, mind, approval))
    assert "declined" in str(refusal(mind.terminal.run, **COUNT))
    assert "declined" in str(refusal(person.shell.approve, id=approval))
    assert (runs(desk), desk.waiting()) == (0, [])


def test_the_ceiling_beats_an_approval_already_given(desk, person, mind):
    approval = desk.approval(mind.terminal, "run", COUNT)
    desk.settings('ceiling = "sensitive"')
    assert str(refusal(run, mind, approval)).startswith("CEILING:")
    assert runs(desk) == 0
    desk.settings('ceiling = "safe"')
    assert str(refusal(mind.notes.new_note, name="a")).startswith("CEILING:")
    assert mind.notes.list_notes()["notes"] == []
    assert person.terminal.run(**COUNT)["exit_code"] == 0


def test_a_broken_setting_shuts_minds_out(desk, person, mind):
    desk.settings('ceiling = "sky"')
    assert str(refusal(mind.notes.list_notes)).startswith("CEILING:")
    assert person.notes.list_notes()["notes"] == []


def test_a_mind_cannot_flood_the_person(desk, mind):
    for number in range(MAX_REQUESTS_OF_A_MIND):
        assert refusal(mind.terminal.run, command=f"echo {number}").approval
    assert "are open" in str(refusal(mind.terminal.run, command="echo more"))
    assert refusal(desk.mind().terminal.run, command="echo more").approval


def test_a_stale_call_does_not_run_or_spend_its_approval(desk, mind):
    args = {"name": "Plan", "text": "the mind's"}
    approval = desk.approval(mind.notes, "write_note", args)
    seen = mind.notes.describe()["revision"]
    note = desk.put(desk.notes / "Plan.md", "from an editor")
    stale = refusal(mind.notes.call, "write_note", args, grant=approval, expect_revision=seen)
    assert (str(stale)[:6], note.read_text()) == ("STALE:", "from an editor")
    seen = mind.notes.describe()["revision"]
    mind.notes.call("write_note", args, grant=approval, expect_revision=seen)
    assert note.read_text() == "the mind's"


def test_without_the_grant_there_is_nothing_to_see_or_ask(desk, mind):
    reader = desk.mind("recall_ordinary")
    assert mind.notes.describe()["state"]
    described = reader.notes.describe()
    assert (described["state"], described["actions"]) == ({}, [])
    assert "'act'" in str(refusal(reader.notes.list_notes))
    assert refusal(reader.terminal.run, **COUNT).approval is None


def test_losing_the_grant_voids_an_approval(desk, mind):
    approval = desk.approval(mind.terminal, "run", COUNT)
    desk.machine.set_grants(mind.name, "recall_ordinary")
    assert "'act'" in str(refusal(run, mind, approval))


def test_the_audit_holds_no_arguments(desk, person, mind):
    word = f"word{secrets.token_hex(4)}"
    desk.approved(mind.notes, "write_note", name=word, text=word)
    entries = person.shell.audit(limit=3)["entries"]
    assert [(entry["who"], entry["action"], entry["outcome"]) for entry in entries] == [
        (mind.name, "notes.write_note", "done"),
        ("person", "notes.write_note", "approved"),
        (mind.name, "notes.write_note", "asked for approval"),
    ]
    assert word not in json.dumps(entries)
    assert desk.machine.files_holding(word) == [f"{word}.md"]
