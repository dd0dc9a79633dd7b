"""The brain on the image: real units, file systems, journal, terminals and session bus."""

import json

from machine.base import PERSON
from steps import (
    BRAIN,
    add_mind,
    at_a_terminal,
    files_holding,
    guest_script,
    in_sandbox,
    notices,
    set_password,
)

BROKEN = "heron.service"
COMPLAINT = "cannot bind port 8080: address already in use"
PROBES = "/etc/yantrik/conf.d/90-probes.toml"


def break_a_unit(machine, says=COMPLAINT):
    unit = (
        f"[Unit]\nDescription=Heron\n[Service]\nType=oneshot\nExecStart=sh -c 'echo {says}; exit 3'"
    )
    machine.succeed(f'echo "{unit}" >/run/systemd/system/{BROKEN}; systemctl daemon-reload')
    machine.fail(f"systemctl start {BROKEN}")
    machine.succeed("journalctl --sync")


def standings(machine):
    return {source["name"]: source for source in machine.yantrik("brain", "status")["sources"]}


def usage(machine):
    """Seconds of CPU, and MB of RAM."""
    pid = machine.unit_property(BRAIN, "MainPID")
    fields = machine.succeed(f"cat /proc/{pid}/stat").split()
    peak = machine.succeed(f"grep VmHWM /proc/{pid}/status").split()[1]
    return (int(fields[13]) + int(fields[14])) / 100, int(peak) / 1000


def test_a_healthy_boot_gives_no_notice_and_status_shows_each_source(machine):
    for _ in range(12):  # enough for every baseline
        assert notices(machine) == []
    states = {name: source["state"] for name, source in standings(machine).items()}
    assert {states[name] for name in ("journal", "units", "disk", "ram", "memory")} == {"ok"}
    assert states["network"] == "absent"
    assert "absent:" in machine.succeed("yantrik status", PERSON)
    watched = {e["entity"] for e in machine.yantrik("brain", "entities")["entities"]}
    assert {"/", "/run", "/tmp", "RAM"} <= watched


def test_a_broken_unit_gives_one_notice_with_its_cause_and_a_known_fix(machine):
    fix = "When heron cannot bind port 8080, the fix is to stop the old dev server"
    for text in (fix, "Heron listens on port 8080", "To fix the printer, switch it off and on"):
        machine.yantrik("remember", text)
    break_a_unit(machine)
    [notice] = notices(machine)
    assert (notice["text"], notice["signal"]) == (f"{BROKEN} has failed.", "tension")
    assert notice["details"] == ["Heron exited with status 3 (exit-code)", COMPLAINT]
    assert fix in notice["todo"]
    assert COMPLAINT in machine.succeed(f"yantrik brain why {notice['id']}", PERSON)
    assert f"{BROKEN} has failed" in machine.yantrik("briefing")["text"]

    machine.fail(f"systemctl restart {BROKEN}")
    machine.succeed(f"systemctl restart {BRAIN}")
    assert notices(machine) == [notice]
    machine.succeed(f"systemctl reset-failed {BROKEN}")
    assert notices(machine) == []


def test_a_crash_loop_and_a_failed_socket_give_one_notice_each(machine):
    machine.succeed(
        "systemd-run -u loop -p Restart=always -p RestartSec=2.5 sh -c 'echo no db; false'"
    )
    machine.fail("systemd-run -u bad --socket-property=ListenStream=/proc/nope/x true")
    machine.wait_until(lambda: int(machine.unit_property("loop", "NRestarts")) > 3, "a loop")
    for _ in range(2):
        found = {notice["text"]: " ".join(notice["details"]) for notice in notices(machine)}
        assert sorted(found) == ["bad.socket has failed.", "loop.service keeps restarting."]
    assert "no db" in found["loop.service keeps restarting."]
    assert "/proc/nope/x" in found["bad.socket has failed."]


def test_a_service_that_finishes_is_an_event_for_its_rhythm(machine):
    notices(machine)
    machine.succeed("systemctl start yantrik-backup; journalctl --sync")
    notices(machine)
    watched = machine.yantrik("brain", "entities")["entities"]
    assert ("yantrik-backup.service", "runs") in [(e["entity"], e["metric"]) for e in watched]


def test_a_full_file_system_gives_one_critical_notice_that_names_what_grew(machine):
    machine.succeed("mkdir /srv/data; mount -t tmpfs -o size=16m none /srv/data")
    assert notices(machine) == []
    assert "No space left" in machine.fail("cp /dev/zero /srv/data/runaway.log")
    [notice] = notices(machine)
    assert (notice["text"], notice["critical"]) == ("/srv/data is 100% full.", True)
    assert notice["details"] == ["16.0 MiB written in the last day: /srv/data/runaway.log"]
    assert notices(machine) == [notice]

    machine.yantrik("brain", "accept")
    machine.succeed("rm /srv/data/runaway.log")
    assert notices(machine) == []
    machine.fail("cp /dev/zero /srv/data/another.log")
    assert notices(machine)[0]["details"][0].endswith("another.log")


def test_the_notice_arrives_when_the_full_disk_is_the_brains_own(machine):
    state = "/var/lib/yantrik/brain"
    machine.succeed(f"systemctl stop {BRAIN}; mount -t tmpfs -o size=1m none {state}")
    assert notices(machine) == []
    machine.fail(f"cp /dev/zero {state}/filler")
    assert [notice["text"] for notice in notices(machine)] == [f"{state} is 100% full."]
    assert "No space left" in machine.fail("yantrik status", PERSON)
    assert "No space left" in machine.fail("yantrik remind stretch in 5 minutes", PERSON)
    machine.succeed(f"rm {state}/filler")
    machine.wait_until(lambda: machine.run("yantrik status", PERSON).status == 0, "a save")


def test_a_flood_in_the_journal_gives_one_notice_and_the_brain_stays_small(
    machine, record_property
):
    unlimited = r"printf '[Journal]\nRateLimitBurst=0\nRuntimeMaxUse=64M\n'"
    machine.succeed(
        f"mkdir -p /run/systemd/journald.conf.d; {unlimited} >/run/systemd/journald.conf.d/9.conf\n"
        "systemctl restart systemd-journald"
    )
    assert notices(machine) == []
    before, _ = usage(machine)
    flood = "for _ in {1..100}; do seq -f error-%g 1000; sleep 0.1; done"
    machine.succeed(f"systemd-run --unit=flood -p SyslogLevel=err bash -c '{flood}'")
    seen = set()
    while machine.unit_property("flood", "ActiveState") == "active":
        seen.update((notice["id"], notice["text"].split()[0]) for notice in notices(machine))
        machine.succeed("sleep 2")
    assert [name for _, name in seen] == ["flood.service"]
    after, megabytes = usage(machine)
    record_property("flood_cpu_seconds", round(after - before, 2))
    record_property("flood_peak_mb", round(megabytes))
    assert megabytes < 100
    assert machine.unit_property(BRAIN, "NRestarts") == "0"


def test_a_notice_comes_at_the_next_prompt_once(machine):
    break_a_unit(machine)
    notices(machine)
    shown = machine.succeed(at_a_terminal("bash", *[("$ ", "\n")] * 2, ("$ ", "exit\n")), PERSON)
    assert shown.count(f"{BROKEN} has failed.") == 1


def test_a_reminder_reaches_a_console_at_which_nobody_types(machine):
    machine.yantrik("remind", "me to water the fern in 3 seconds")
    machine.wait_for_console("Reminder: water the fern")
    assert machine.succeed("yantrik brain prompt", PERSON) == ""
    assert machine.console().count("water the fern") == 1


def test_a_desktop_gets_a_notification_whose_button_is_the_answer(machine):
    before = machine.yantrik("brain", "status")["threshold"]
    break_a_unit(machine, says="bad config near a\\<b")
    bus = "export DBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/$UID/bus"
    bus += "; dbus-daemon --session --fork --address=$DBUS_SESSION_BUS_ADDRESS"
    server = guest_script("notifications.py", "yantrik brain tick", "Not useful")
    summary, body = json.loads(machine.succeed(f"{bus}; {server}", PERSON))
    assert summary == f"{BROKEN} has failed."
    assert "a&lt;b" in body
    machine.wait_until(lambda: not machine.yantrik("brain", "inbox")["urges"], "the answer")
    assert machine.yantrik("brain", "status")["threshold"] > before


def test_what_was_logged_in_incognito_is_never_read(machine):
    def log(text):
        machine.succeed(f"echo cannot open {text} >>/run/lines")
        machine.wait_until(lambda: text in machine.succeed("journalctl -u viewer"), "the line")

    # Not logger, whose line has a unit or none according to how soon it exits.
    machine.succeed(
        "touch /run/lines; systemd-run -u viewer -p SyslogLevel=err tail -n +1 -f /run/lines"
    )
    notices(machine)
    machine.yantrik("incognito", "on")
    log("private.pdf")
    machine.yantrik("incognito", "off")
    log("public.pdf")
    notices(machine)
    entities = machine.yantrik("brain", "entities")["entities"]
    [viewer] = [e for e in entities if (e["source"], e["entity"]) == ("journal", "viewer.service")]
    assert (viewer["value"], viewer["findings"]) == (1, {"journal": ["cannot open public.pdf"]})


def test_a_disk_whose_name_was_forgotten_is_still_watched(machine):
    machine.succeed("mkdir /srv/zanzibar; mount -t tmpfs -o size=1m none /srv/zanzibar")
    notices(machine)
    assert "zanzibar" in machine.succeed("yantrik brain entities", PERSON)
    machine.yantrik("forget", "--topic", "zanzibar", "--confirm")
    machine.fail("cp /dev/zero /srv/zanzibar/filler")
    assert [notice["text"] for notice in notices(machine)] == ["A file system is 100% full."]
    assert "zanzibar" not in machine.succeed("cat /var/lib/yantrik/brain/state.json")


def test_it_has_a_network_only_once_a_feed_is_configured(machine):
    def configure(probe):
        machine.succeed(f"printf '[brain.probes.news]\\n%s\\n' '{probe}' >{PROBES}")
        machine.succeed(f"systemctl daemon-reload; systemctl restart {BRAIN}")
        notices(machine)
        return standings(machine)["probe/news"]["state"]

    serve = "python3.13 -m http.server --bind 127.0.0.1 --directory /srv 8099"
    machine.succeed(f"echo 42 >/srv/n; systemd-run {serve}")
    fetch = "curl --fail --silent http://127.0.0.1:8099/n"
    machine.wait_until(lambda: machine.run(fetch).status == 0, "the server")
    assert configure(f'command = "{fetch}"') == "failing"
    assert configure('url = "http://127.0.0.1:8099/n"\nminutes = 5') == "ok"
    assert 42 in [entity["value"] for entity in machine.yantrik("brain", "entities")["entities"]]


def test_it_cannot_read_the_persons_home_or_another_store(machine):
    machine.succeed("echo mine >notes; chmod 755 . ; chmod 644 notes", PERSON)
    machine.succeed(in_sandbox(machine, "cat /var/lib/yantrik/brain/audit.log", BRAIN))
    for path in ("/home/yantrik/notes", "/var/lib/yantrik/memory/memory.duckdb"):
        machine.succeed(f"test -f {path}")
        machine.fail(in_sandbox(machine, f"cat {path}", BRAIN))


def test_a_mind_is_briefed_within_its_grants_and_a_forgotten_topic_leaves_the_bytes(
    machine, password
):
    name = "quillfeather"
    machine.yantrik("remind", f"Return the ladder to {name}", "--at", "tomorrow")
    machine.yantrik("remind", "Take the insulin for my diabetes", "--at", "tomorrow")
    set_password(machine, password)
    token = add_mind(machine, password, "coder", "recall_ordinary")
    briefing = machine.succeed(f"YANTRIK_TOKEN={token} yantrik briefing", PERSON)
    assert name in briefing
    assert "insulin" not in briefing

    assert sorted(files_holding(machine, name)) == [
        f"/var/lib/yantrik/brain/{file}" for file in ("spare/state.json", "state.json")
    ]
    machine.yantrik("forget", "--topic", name, "--confirm")
    receipt = machine.yantrik("purge")
    assert (receipt["outcome"], receipt["erased"]) == ("clean", {"reminders": 1})
    assert files_holding(machine, name) == []
