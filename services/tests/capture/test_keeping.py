"""The spool, the record's limits, and what must be in no file."""

import fcntl
import json
import secrets
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hooks import GRANTS, Claude, Gemini, attempts
from tests.support.machine import eventually, texts
from tests.support.vault import PASSPHRASE
from yantrik.hooks import spool

DAY = 86400


def commands(machine):
    return texts(machine.memory.activity(limit=1000)["events"])[::-1]


def spooled(machine):
    return list((machine.home / "state" / "spool").glob("*.*"))


def report(text, **fields):
    event = {"key": secrets.token_hex(8), "kind": "command", "at": time.time(), "project": "/p"}
    return event | {"text": text, "status": 0} | fields


@pytest.fixture
def tool(shared, project):
    """With the hook's usual patience."""
    made = Claude(shared, project)
    del made.env["YANTRIK_HOOK_MILLISECONDS"]
    return made


@pytest.mark.parametrize("away", ["stopped", "frozen", "without the arbiter"])
def test_events_arrive_once_and_in_order_after_the_service_was_away(shared, tool, away):
    service = "grants" if away == "without the arbiter" else "memory"
    if away == "frozen":
        shared.daemon.send_signal(signal.SIGSTOP)
    else:
        shared.halt(service)
    tool.report("make", 2, "error: no rule for wren")
    tool.report("touch wren")
    tool.report("make")
    assert spooled(shared)
    if away == "frozen":
        shared.daemon.send_signal(signal.SIGCONT)
    else:
        shared.launch(service)

    eventually(lambda: not spooled(shared))  # with nobody asking
    shared.restart()
    assert commands(shared) == ["make", "touch wren", "make"]
    (fix,) = shared.memory.find_fix(error="error: no rule for wren")["worked"]
    assert (fix["fix"], fix["attempts"], fix["writer"]) == ("touch wren", 1, "claude")


def test_many_hooks_across_a_kill_lose_and_double_nothing(shared, tool):
    sent = [f"make part{number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        running = pool.map(tool.report, sent)
        eventually(lambda: commands(shared))
        shared.restart(signal.SIGKILL)
        list(running)
    assert sorted(commands(shared)) == sorted(sent)


def test_a_hook_that_stalls_while_spooling_holds_up_no_other_and_loses_nothing(shared, tool):
    shared.halt("memory")
    tool.report("make first")
    with spooled(shared)[0].open("r+") as stalled:
        fcntl.flock(stalled, fcntl.LOCK_SH)
        tool.report("make second")
        shared.launch("memory")
        assert commands(shared) == []
        entry = json.loads(stalled.read().splitlines()[-1])
        stalled.write("\n" + json.dumps(entry | {"event": report("make third")}))
    assert commands(shared) == ["make first", "make second", "make third"]


def test_a_spool_is_bounded_and_survives_a_torn_line_and_a_kill_while_draining(shared):
    token, folder = shared.token("claude", *GRANTS), shared.home / "state" / "spool"
    shared.halt("memory")
    spool.leave(folder, token, [report("make first")])
    with spooled(shared)[0].open("a") as file:
        file.write('\n{"format": 1, "eve')
    long = dict.fromkeys(("project", "folder"), "/" + "x" * 1999)
    for number in range(1300):
        spool.leave(folder, token, [report(f"make {number}", **long)])
    assert spool.MAX_BYTES <= spooled(shared)[0].stat().st_size < spool.MAX_BYTES + 6000
    waiting = spooled(shared)[0].read_text().count('"text"')

    shared.launch("memory")
    eventually(lambda: (shared.state / "activity" / "events.log").stat().st_size > 100_000)
    shared.restart(signal.SIGKILL)
    assert commands(shared) == ["make first", *(f"make {n}" for n in range(waiting - 1))]
    assert (
        f"dropped {1301 - waiting} of the hooks' events" in shared.run("status", code=None).stdout
    )


def test_a_newer_event_waits_for_its_release_and_loses_only_what_is_forgotten(shared, tool):
    fact, vague = "Quillfeather owes the bakery forty crowns", "Wren keeps the spare key in a boot"
    ids = [shared.memory.store(text) for text in (fact, vague)]
    shared.halt("memory")
    tool.report("make now")
    entry = json.loads(spooled(shared)[0].read_text())
    with spooled(shared)[0].open("a") as file:
        for event in (report("make later"), {"parts": [fact]}):
            file.write("\n" + json.dumps(entry | {"format": 2, "event": event}))
    shared.launch("memory")
    assert commands(shared) == ["make now"]
    (held,) = spooled(shared)
    assert held.name in shared.run("status", code=None).stdout
    assert [text in held.read_text() for text in ("make now", "make later", fact)] == [0, 1, 1]

    shared.memory.forget_memory(id=ids[0])
    assert shared.json("purge")["outcome"] == "clean"
    assert shared.files_holding("Quillfeather") == []
    # A copy that the service cannot read is still found in the bytes.
    held.write_text(f'{held.read_text()}\n{{"format": 2}} {vague}')
    shared.memory.forget_memory(id=ids[1])
    assert str(held) in [hit["path"] for hit in shared.json("purge", code=1)["hits"]]

    # The file as a release that reads its format finds it.
    held.write_text(held.read_text().replace('"format": 2', '"format": 1'))
    held.rename(held.with_suffix(".v1"))
    eventually(lambda: not spooled(shared))
    assert commands(shared) == ["make now", "make later"]


def test_a_line_on_the_blocklist_reaches_no_spool(shared, tool):
    (shared.config / "blocklist.txt").write_text("project *feather")
    shared.halt("memory")
    tool.report("./plan Project Quillfeather")
    tool.report("make", 1, "error: no project quillfeather")
    tool.report("./plan Project Wren")
    assert spooled(shared)[0].read_text().count('"text"') == 1
    assert shared.files_holding("uillfeather") == []


def test_a_spooled_event_is_judged_by_the_grants_that_hold_when_it_arrives(shared, tool, project):
    other = Gemini(shared, project)
    shared.halt("memory")
    tool.report("make one")
    other.report("make two")
    shared.set_grants("claude", "recall_ordinary")
    shared.launch("memory")
    assert commands(shared) == ["make two"]
    assert not shared.files_holding("make one")


@pytest.mark.parametrize("running", [True, False])
def test_a_command_is_kept_and_its_secrets_reach_no_file(shared, tool, running):
    value, password, key = (secrets.token_urlsafe(24).replace("-", "x") for _ in range(3))
    if not running:
        shared.halt("memory")
    tool.report(f"export BILLING_TOKEN={value}")
    tool.report("./sync", 1, f"fatal: cannot reach https://ada:{password}@git.example.invalid/x")
    tool.prompt(f"The heron deploy uses the key ghp_{key.replace('_', 'x')} from now on")
    tool.report(f"echo {'word ' * 396} API_TOKEN={value} {'more ' * 3000}")
    tool.report("./keygen", 1, f"-----BEGIN PRIVATE KEY-----\n{key.replace('_', 'x') * 2}")
    if running:
        eventually(lambda: len(commands(shared)) == 5)
    assert shared.files_holding("export BILLING_TOKEN=[redacted")
    assert shared.files_holding("@git.example.invalid")
    for secret in (value[:8], password, key.replace("_", "x"), tool.env["YANTRIK_TOKEN"]):
        assert not shared.files_holding(secret)


def test_incognito_records_and_tells_nothing_even_with_the_service_away(shared, project):
    tool = Claude(shared, project)
    shared.memory.store("We chose pnpm for Heron", kind="decision")
    tool.report("make before")
    shared.memory.incognito(on=True)
    assert (tool.start(), commands(shared)) == ("", [])
    tool.report("make hush-one")
    assert shared.mind("claude", *GRANTS).capture(events=[report("hush-two")])["recorded"] == 0
    shared.halt("memory")
    tool.report("make hush-three")
    assert not shared.files_holding("hush-")

    shared.launch("memory").memory.incognito(on=False)
    tool.report("make after")
    assert commands(shared) == ["make before", "make after"]


def test_activity_leaves_the_file_after_its_days_and_its_fixes_stay(machine):
    long_ago = time.time() - 20 * DAY
    story = [("make old", 2), ("touch mended", 0), ("make old", 0)]
    machine.memory.capture(events=[report(text, status=s, at=long_ago) for text, s in story])
    machine.memory.capture(events=[report("too-old", at=long_ago - 11 * DAY), report("make new")])
    assert commands(machine) == [*(text for text, _ in story), "make new"]
    machine.env["YANTRIK_ACTIVITY__DAYS"] = "10"
    machine.restart()
    assert commands(machine) == ["make new"]
    eventually(lambda: "events.log" not in machine.files_holding("make old"))
    assert attempts(machine.memory.find_fix(error="make old"))[0] == ["touch mended"]


def test_past_its_size_the_oldest_activity_goes(stopped):
    stopped.env["YANTRIK_ACTIVITY__MEGABYTES"] = "0.01"
    sent = [f"make part{number}" for number in range(100)]
    stopped.start().memory.capture(events=list(map(report, sent)))
    kept = commands(stopped)
    assert 30 < len(kept) < 70
    assert kept == sent[-len(kept) :]
    assert sum(p.stat().st_size for p in (stopped.state / "activity").iterdir()) <= 0.01 * 2**20


def test_a_forgotten_topic_leaves_activity_fixes_backups_and_the_spool(shared, tool):
    error = 'KeyError: "Zoë Quillfeather" is no client'
    for line, status in (("./bill", 1), ("./add quillfeather", 0), ("./bill", 0)):
        tool.report(line, status, error * status)
    eventually(lambda: len(commands(shared)) == 3)
    shared.run("backup")
    assert len(shared.files_holding("Quillfeather")) >= 3
    preview = shared.run("forget", "--topic", "quillfeather").stdout
    assert "1 fix, 2 captured events" in preview

    shared.run("forget", "--topic", "quillfeather", "--confirm")
    assert commands(shared) == ["./bill"]
    assert attempts(shared.memory.list_fixes()) == ([], [], [])
    shared.halt("memory")
    tool.report("./remove Quillfeather")
    assert spooled(shared)[0].name in shared.files_holding("Quillfeather")
    receipt = shared.launch("memory").json("purge")
    assert (receipt["outcome"], receipt["erased"]) == ("clean", {"activity": 2, "fixes": 1})
    assert shared.files_holding("uillfeather") == []
    shared.run("restore", "latest", "--yes")
    assert attempts(shared.memory.list_fixes()) == ([], [], [])


def test_a_forgotten_prompt_stays_gone_when_its_copy_arrives_from_the_spool(shared, tool):
    said = "The locker code at the pool is 4417"
    tool.prompt(said)
    eventually(lambda: commands(shared))
    shared.memory.forget_memory(id=shared.memory.list_memories()["memories"][0]["id"])
    shared.halt("memory")
    tool.prompt(said)
    shared.launch("memory").run("purge")
    assert (commands(shared), shared.memory.found(said)) == ([], [])
    assert shared.files_holding("locker code") == []
    shared.memory.store(said)


@pytest.mark.parametrize("step", ["./note {} {}", "printf '{}\\n{}' >note"])
@pytest.mark.parametrize("before", [0, 185])
def test_a_forgotten_fact_leaves_a_step_that_was_cut_or_has_escapes(machine, step, before):
    fact = "Quillfeather owes the bakery forty crowns"
    forgotten = machine.memory.store(fact)
    story = [("./bill", 1), (step.format("x" * (before - 10), fact), 0), ("./bill", 0)]
    machine.memory.capture(events=[report(text, status=status) for text, status in story])
    assert "Quillfeather" in attempts(machine.memory.list_fixes())[0][0]
    assert machine.files_holding("Quillfeather")
    machine.memory.forget_memory(id=forgotten)
    machine.run("purge")
    assert machine.files_holding("Quillfeather") == []


def test_a_folder_within_the_project_is_searched_and_forgotten_like_a_command(machine):
    machine.memory.capture(events=[report("make", folder="/p/quillfeather"), report("make all")])
    assert texts(machine.memory.activity(query="quillfeather")["events"]) == ["make"]
    machine.memory.forget_topic(topic="quillfeather", confirm=True)
    assert commands(machine) == ["make all"]


def test_a_spool_waits_out_incognito_and_no_purge_is_clean_before_it_is_in(shared, tool):
    shared.memory.forget_topic(topic="quillfeather", confirm=True)
    shared.memory.forget_memory(id=shared.memory.store("The spare key is under the flowerpot"))
    shared.halt("grants")
    tool.report("make before")
    tool.report("./remove Quillfeather")
    assert "Start the grants arbiter" in shared.run("purge", code=1).stderr
    shared.memory.incognito(on=True)
    shared.launch("grants")
    assert "Turn incognito off" in shared.run("purge", code=1).stderr
    assert shared.files_holding("Quillfeather")

    shared.memory.incognito(on=False)
    assert shared.json("purge")["outcome"] == "clean"
    assert (commands(shared), shared.files_holding("Quillfeather")) == (["make before"], [])


def test_the_purger_finds_a_copy_of_forgotten_activity(machine):
    line = './greet "Zoë Quill"'
    machine.memory.capture(events=[report(line), report("make")])
    stray = machine.state / "activity" / "copy"
    stray.write_bytes((machine.state / "activity" / "events.log").read_bytes())
    assert "would forget 1 captured" in machine.run("activity", "greet", "--forget").stderr
    machine.run("activity", "greet", "--forget", "--confirm")
    assert commands(machine) == ["make"]
    assert [hit["path"] for hit in machine.json("purge", code=1)["hits"]] == [str(stray)]
    stray.unlink()
    assert machine.json("purge")["outcome"] == "clean"


def test_a_mind_forgets_only_its_own_activity(shared):
    claude, gemini = shared.mind("claude", *GRANTS), shared.mind("gemini", *GRANTS)
    for mind, who in ((claude, "c"), (gemini, "g")):
        mind.capture(events=[report(f"make wren {who}"), report(f"make tern {who}")])
    assert claude.forget_topic(topic="wren", confirm=True)["activity"] == 1
    assert claude.forget_activity(confirm=True)["forgotten"] == 1
    assert commands(shared) == ["make wren g", "make tern g"]


def test_a_value_in_the_vault_leaves_activity_and_fixes_and_stays_out(machine):
    value = "-".join(secrets.choice(["oak", "elm", "yew", "ash"]) for _ in range(6))
    story = [("./open", 1), (f"./unlock {value}", 0), ("./open", 0)]
    machine.memory.capture(events=[report(text, status=status) for text, status in story])
    assert len(machine.files_holding(value)) == 2
    machine.launch("vault").run("vault", "init", stdin=PASSPHRASE)
    machine.run("vault", "store", "door", stdin=value)
    machine.memory.capture(events=[report(f"./lock {value}")])
    machine.run("purge")
    assert commands(machine)[1::2] == ["./unlock [redacted: vault]", "./lock [redacted: vault]"]
    assert attempts(machine.memory.list_fixes())[0] == ["./unlock [redacted: vault]"]
    assert machine.files_holding(value) == []


def test_a_record_from_a_newer_release_is_refused_untouched(machine):
    machine.stop()
    (log := machine.state / "activity" / "events.log").write_text(newer := '{"format": 2}\n')
    assert "newer Yantrik" in machine.run(program="yantrik-memory", code=1).stderr
    assert json.loads(log.read_text()) == json.loads(newer)
