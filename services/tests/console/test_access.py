"""Who gets into the console, and what a session can do."""

import re
from pathlib import Path

import httpx2
import pytest

from tests.console.conftest import link
from tests.support.apps import App, refusal
from tests.support.machine import ALL_GRANTS, Machine, Memory
from yantrik.brain.app import BrainApp
from yantrik.cli.connection import SERVICES
from yantrik.gateway import console as site
from yantrik.grants import consoles
from yantrik.grants.app import GrantsApp
from yantrik.memory.app import MemoryApp
from yantrik.policy.console import ACTIONS
from yantrik.shell.app import ShellApp

FACT = "The spare key is under the flowerpot"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("console") / "home")
    try:
        machine.launch(*SERVICES).memory.store(FACT)
        yield machine
    finally:
        machine.stop()


def call(machine, path, token=None, headers=(), method="POST", **args):
    sent = ({"Authorization": f"Bearer {token}"} if token else {}) | dict(headers)
    url = f"http://127.0.0.1:{machine.http_port}{path}"
    return httpx2.request(method, url, json=args, headers=sent, trust_env=False, timeout=60)


def secret(machine):
    return machine.arbiter.console_link()["link"]


@pytest.fixture
def session(served):
    return call(served, "/console/session", secret(served)).json()["token"]


def browse(machine, token, headers=()):
    return call(machine, "/console/act/memory/browse", token, headers)


def test_a_link_becomes_one_session_and_is_good_for_nothing_else(served):
    address, _, once = link(served).partition("/#link=")
    assert address == f"http://127.0.0.1:{served.http_port}"
    assert browse(served, once).status_code == 401
    assert "no known mind" in str(refusal(Memory(served.socket, once).list_memories))
    token = call(served, "/console/session", once).json()["token"]
    assert FACT in browse(served, token).text
    assert call(served, "/console/session", once).status_code == 401
    assert call(served, "/console/session", token).status_code == 401
    assert "console opened" in [entry["outcome"] for entry in served.arbiter.audit()["entries"]]
    assert served.files_holding(token) == served.files_holding(once) == []


def test_a_minds_token_opens_nothing_and_cannot_get_a_link(served, session):
    token = served.token("coder", *ALL_GRANTS, "act")
    assert call(served, "/v1/recall", token, query="key").status_code == 200
    for path in ("session", "pulse", "act/memory/recall", "act/memory/browse"):
        assert call(served, f"/console/{path}", token, query="key").status_code in (401, 403)
        assert call(served, f"/console/{path}").status_code == 401
    assert "for the person" in served.run("console", code=5, YANTRIK_TOKEN=token).stderr
    assert call(served, "/v1/recall", session, query="key").status_code == 401


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Origin", "http://127.0.0.1:{}", 200),
        ("Origin", "http://127.0.0.1:1", 403),  # another program's page on this machine
        ("Origin", "https://example.org", 403),
        ("Origin", "null", 403),
        ("Host", "example.org:{}", 421),
    ],
)
def test_only_its_own_page_may_call(served, session, header, value, status):
    reply = browse(served, session, {header: value.format(served.http_port)})
    assert reply.status_code == status
    assert not [name for name in reply.headers if name.startswith(("access-control", "set-cookie"))]
    assert reply.headers["cache-control"] == "no-store"


def test_a_get_changes_nothing_and_reaches_only_the_pages_files(served, session):
    def get(path):
        return call(served, path, session, method="GET")

    page = get("/")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert "unsafe" not in page.headers["content-security-policy"]
    assert get("/console/main.js").headers["content-type"].startswith("text/javascript")
    for path in ("act/memory/load_samples", "pulse", "..%2fdoor.py", "%2fetc%2fpasswd"):
        assert get(f"/console/{path}").status_code == 404
    assert served.memory.memory_stats()["active"] == 1


def test_the_services_themselves_hold_a_session_to_what_the_page_needs(served, session):
    def direct(service):
        return App(served.home / f"run/{service}.sock", session)

    assert direct("memory").browse()["total"] == 1
    for service, action, args in [
        ("memory", "export_records", {}),
        ("grants", "approve", {"seen": served.arbiter.show_grants()["fingerprint"]}),
        ("grants", "add_mind", {"name": "extra"}),
        ("grants", "console_link", {}),
        ("vault", "audit", {}),
        ("app-terminal", "run", {"command": "true"}),
        ("shell", "chat", {"text": "Hello", "llm": {"base_url": "http://127.0.0.1:1"}}),
    ]:
        assert "the console cannot" in str(refusal(direct(service).call, action, args))
        assert call(served, f"/console/act/{service}/{action}", session, **args).status_code == 403
    assert "the console cannot" in str(refusal(direct("app-files").describe))


def test_a_session_is_allowed_just_the_actions_that_the_page_names():
    scripts = " ".join(p.read_text() for p in Path(site.__file__).parent.rglob("*.js"))
    for app in (MemoryApp, GrantsApp, BrainApp, ShellApp):
        assert ACTIONS[app.name] <= app.actions.keys()
        assert ACTIONS[app.name] - set(re.findall(r'"(\w+)"', scripts)) <= {"whoami"}


def test_closing_ends_sessions_and_unused_links(served, session):
    unused = secret(served)
    assert browse(served, session).status_code == 200
    assert "Ended" in served.run("console", "--close").stdout
    assert browse(served, session).status_code == 401
    assert call(served, "/console/session", unused).status_code == 401


def test_links_and_sessions_run_out(monkeypatch, tmp_path):
    held, clock = consoles.Consoles(tmp_path), [0.0]
    monkeypatch.setattr(consoles, "since_boot", lambda: clock[0])
    late, idle, busy = held.new_link(), held.open(held.new_link()), held.open(held.new_link())
    clock[0] = consoles.LINK_SECONDS
    assert held.open(late) is None
    assert held.use(idle)
    for clock[0] in range(600, consoles.SESSION_SECONDS, 600):
        assert held.use(busy)
    assert not held.use(idle)
    clock[0] = consoles.SESSION_SECONDS
    assert not held.use(busy)


def test_the_browser_is_given_a_private_file_and_never_the_link(served, visit, tmp_path):
    opened = tmp_path / "opened"
    (program := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" >{opened}\n')
    program.chmod(0o755)
    served.run("console", "--json", BROWSER=str(program))
    assert not opened.exists()
    served.run("console", BROWSER=str(program))
    given = opened.read_text().strip()
    assert "link=" not in given
    assert Path(given.removeprefix("file://")).stat().st_mode & 0o077 == 0
    visit(given).get_by_text(FACT).wait_for()
