"""Reading the machine, and the probes. The image tests cover the journal and systemd."""

import os
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.support.brain import Life, source
from tests.support.machine import eventually
from yantrik.brain.core import curiosity
from yantrik.brain.core.records import HOUR, Kind, Pulse, subject
from yantrik.brain.probes import feeds, growth
from yantrik.brain.sources import AbsentError, gauges
from yantrik.errors import YantrikError
from yantrik.host.settings import ProbeSettings

RSS = "<rss><channel><title>B</title><item><title>Heron 2 &amp; more</title></item></channel></rss>"
ATOM = (
    '<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title>'
    "<entry><title>Heron 2 &amp; more</title></entry></feed>"
)


def write(folder, **files):
    for name, text in files.items():
        (path := folder / name.replace("__", "/")).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return folder


def supply(**fields):
    return "".join(f"POWER_SUPPLY_{name.upper()}={value}\n" for name, value in fields.items())


def values(pulses):
    return [(pulse.subject.metric, pulse.value) for pulse in pulses]


@pytest.fixture
def site(tmp_path):
    """The address of a server for the files in tmp_path."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


def test_two_batteries_count_as_one_and_a_mouse_does_not_count(tmp_path):
    write(tmp_path, mouse__uevent=supply(type="Battery", scope="Device", capacity=1))
    with pytest.raises(AbsentError):
        gauges.battery(tmp_path)
    write(tmp_path, BAT0__uevent=supply(type="Battery", capacity=2, energy_full=1000))
    assert gauges.battery(tmp_path) == []
    second = supply(type="Battery", status="Discharging", capacity=10, energy_full=3000)
    [pulse] = gauges.battery(write(tmp_path, BAT1__uevent=second))
    assert Life().tick(pulse)[0].wording.what == "The battery is at 8%."


def test_ram_is_read_by_its_pressure_when_there_is_any(tmp_path):
    write(tmp_path, meminfo="MemTotal:  1000 kB\nMemFree:  10 kB\nMemAvailable:  40 kB\n")
    assert Life().tick(*gauges.ram(tmp_path))[0].wording.what == "96% of the RAM is in use."
    stalls = "some avg10=70.0 avg60=60.0 total=9\nfull avg10=50.00 avg60=40.00 total=9\n"
    [urge] = Life().tick(*gauges.ram(write(tmp_path, pressure__memory=stalls)))
    assert urge.wording.what == "Programs spend 40% of their time waiting for RAM."


def test_the_network_is_online_with_a_default_route_of_either_kind(tmp_path):
    nowhere = f"{'0' * 32} 00 {'0' * 32} 00 {'0' * 32} ffffffff 00000001 00000000 00200200"
    write(tmp_path, net__dev="  lo: 0\n", net__ipv6_route=f"{nowhere}       lo\n")
    with pytest.raises(AbsentError):
        gauges.network(tmp_path)
    write(tmp_path, net__dev="  lo: 0\n eth0: 0\n", net__route="eth0\t0002000A\t00000000\t0001\n")
    assert values(gauges.network(tmp_path)) == [("online", 0)]
    write(tmp_path, net__ipv6_route=f"{nowhere}     eth0\n")
    assert values(gauges.network(tmp_path)) == [("online", 1)]
    write(tmp_path, net__ipv6_route="", net__route="eth0\t00000000\t0202000A\t0003\n")
    assert values(gauges.network(tmp_path)) == [("online", 1)]


def test_growth_names_what_was_written_lately_and_not_what_is_old(tmp_path, monkeypatch):
    monkeypatch.setattr(growth, "_TELLING_SHARE", 0)  # this disk is far larger than any test's file
    write(tmp_path, logs__new="x" * (2 << 20), films__old="x" * (8 << 20))
    os.utime(tmp_path / "films/old", (0, 0))
    assert growth.what_grew(tmp_path) == [f"2.0 MiB written in the last day: {tmp_path}/logs/new"]


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        (RSS.encode(), ["Heron 2 & more"]),
        (b"\n" + ATOM.encode(), ["Heron 2 & more"]),
        (ATOM.encode("utf-8-sig"), ["Heron 2 & more"]),
        (ATOM.encode("utf-16"), ["Heron 2 & more"]),
        (b"\xef\xbb\xbf 42%\r\n", 42),
        (b"one\r\n\r\n\x1b[31mtwo\n", ["one", "two"]),
        (b"nan", ["nan"]),
    ],
)
def test_a_feed_gives_titles_lines_or_a_number(site, tmp_path, content, answer):
    (tmp_path / "feed").write_bytes(content)
    assert feeds.fetch(ProbeSettings(url=f"{site}/feed")) == answer


@pytest.mark.parametrize(
    ("probe", "says"),
    [
        ({"command": "exit 3"}, "exited with status 3"),
        ({"command": "yes"}, "larger than 4 MiB"),
        ({"command": "sleep 60"}, "did not end within"),
        ({"command": "sleep 60 &"}, "did not end within"),
        ({"url": "/missing"}, "answered 404"),
        ({"url": "/"}, "neither RSS"),
    ],
)
def test_a_probe_that_fails_says_why(site, monkeypatch, probe, says):
    monkeypatch.setattr(feeds, "_SECONDS", 2)
    probe = {key: site + value if key == "url" else value for key, value in probe.items()}
    with pytest.raises(YantrikError, match=says):
        feeds.fetch(ProbeSettings(**probe))


def test_only_what_a_feed_adds_after_its_first_answer_is_news(life):
    def answer(*lines):
        return life.tick(Pulse(about, probe=curiosity.FETCH, lines=lines), after=HOUR)

    life.tick(Pulse(about := subject("probe/blog", "blog", "value", Kind.FETCHED)))
    assert answer("one") == answer("one") == []
    [urge] = answer("three", "two", "one")
    assert (urge.signal, urge.wording.what) == ("opportunity", "blog has 2 new items.")
    life.tick(Pulse(about, probe=curiosity.FETCH, failed=True))
    assert answer("one") == answer() == []
    assert answer("one")


def test_the_daemon_runs_configured_probes_and_shows_one_that_fails(stopped, site, tmp_path):
    write(tmp_path, feed=RSS)
    write(
        stopped.config,
        **{
            "yantrik.toml": f'[brain.probes.Blog]\nurl = "{site}/feed"',
            "conf.d__1.toml": '[brain.probes]\nqueue.command = "echo 7"\nbad.command = "false"',
        },
    )
    brain = stopped.launch("brain").brain
    eventually(lambda: source(brain, "probe/bad")["state"] == "failing")
    brain.tick()
    found = {entity["entity"]: entity for entity in brain.entities()["entities"]}
    assert (found["queue"]["value"], found["queue"]["samples"]) == (7, 1)
    assert found["blog"]["findings"] == {"fetch": ["Heron 2 & more"]}
    assert found["bad"]["probes"]["fetch"]["misses"] == 1
    assert "probe/bad is failing: The command exited" in stopped.run("status", code=3).stdout

    (stopped.config / "conf.d/1.toml").unlink()
    stopped.restart()
    brain.tick()
    assert [entity["entity"] for entity in brain.entities()["entities"]] == ["blog"]


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ('[brain.probes.x]\nurl = "file:///etc/passwd"', "must start with http"),
        ("[brain.probes.x]\nminutes = 5", "either 'command' or 'url'"),
        ('[brain.probes.x]\ncomand = "true"', "Did you mean 'command'"),
        ('[brain]\nsources_off = ["dsk"]', "'disk'"),
    ],
)
def test_a_bad_setting_stops_the_service_and_names_the_fix(stopped, setting, says):
    write(stopped.config, **{"yantrik.toml": setting})
    assert says in stopped.run(program="yantrik-brain", code=78).stderr


def test_the_daemon_reads_this_machines_disks_and_ram(stopped):
    stopped.env["YANTRIK_BRAIN__SOURCES_OFF"] = '["journal", "units", "memory"]'
    brain = stopped.launch("brain").brain
    brain.tick()
    read = {entity["source"]: entity["value"] for entity in brain.entities()["entities"]}
    assert 0 <= read["disk"] <= 100
    assert 0 < read["ram"] <= 100
