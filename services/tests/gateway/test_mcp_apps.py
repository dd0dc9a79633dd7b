"""The apps as tools, through the official client."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agents import connected, shown_to_a_model
from tests.support.machine import Machine, Memory, eventually, unique
from yantrik.gateway.mcp.apps import APPROVAL_SECONDS
from yantrik.gateway.mcp.results import NOTICE

TOOLS = {"os_apps", "os_describe", "os_act"}
BELL = '''
"""A bell."""

from yantrik.shell.kit import Arguments, Call, Grade, Json, action

rung = []


class Ring(Arguments):
    times: int | None = None


def state(call: Call) -> Json:
    return {"rung": rung.count(call.caller.name)}


@action(Grade.STANDARD)
def tap(call: Call, args: Arguments) -> Json:
    """Touch it."""
    return {"by": call.caller.name}


@action(Grade.SENSITIVE)
def ring(call: Call, args: Ring) -> Json:
    """Ring it."""
    rung.append(call.caller.name)
    return {"times": args.times}
'''


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("apps") / "home")
    (machine.config / "apps").mkdir()
    (machine.config / "apps/bell.py").write_text(BELL)
    try:
        yield machine.launch("grants", "memory", "gateway", "shell")
    finally:
        machine.stop()


@pytest.fixture
def shell(served):
    return Memory(served.home / "run/shell.sock")


@pytest.fixture
def name():
    return unique()


@pytest.fixture
def agent(served, name):
    with connected(served, served.token(name, "act")) as agent:
        yield agent


def ask_to_ring(agent):
    refused = agent.call("os_act", app="bell", action="ring", args={"times": 2})
    request = refused.structured_content["approval"]
    assert refused.is_error
    tool = agent.tools()["os_act"]
    assert f"waits up to {APPROVAL_SECONDS} s" in tool.description
    assert refused.content[0].text.startswith("GRANT:")
    assert f"yantrik approve {request}" in refused.content[0].text
    return {"app": "bell", "action": "ring", "args": {"times": 2}, "grant": request}


def rung(agent):
    return agent.result("os_describe", app="bell")["state"]["rung"]


def test_the_tools_are_small_and_last_as_long_as_the_grant(served, agent, name):
    tools = agent.tools()
    assert tools.keys() == TOOLS
    assert [n for n, tool in tools.items() if not tool.annotations.read_only_hint] == ["os_act"]
    assert tools["os_act"].annotations.destructive_hint
    assert tools["os_act"].input_schema["required"] == ["app", "action"]
    listing = shown_to_a_model(tools.values())
    assert "anyOf" not in listing
    assert len(listing) < 1500

    served.set_grants(name)
    assert agent.tools() == {}
    for tool in TOOLS:
        assert agent.error(tool) == f"GRANT: {tool} needs the grant 'act'."


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_a_mind_finds_an_app_and_acts_in_its_own_name(served, shell, name, transport):
    with connected(served, served.token(name, "act"), transport) as agent:
        listed = {app["app"]: app["summary"] for app in agent.result("os_apps")["apps"]}
        assert listed.keys() == {"shell", "notes", "files", "system", "terminal", "bell"}
        bell = agent.result("os_describe", app="Bell")
        ring = next(action for action in bell["actions"] if action["name"] == "ring")
        assert ring["permission"] == "sensitive"
        assert ring["parameters"]["properties"] == {"times": {"type": "integer"}}

        tap = {"app": "bell", "action": "tap", "expect_revision": bell["revision"]}
        done = agent.result("os_act", **tap)
        assert (done["notice"], done["result"]) == (NOTICE, {"by": name})
        assert agent.error("os_act", **tap).startswith("STALE:")

        call = ask_to_ring(agent)
        own = {"app": "shell", "action": "approve", "args": {"id": call["grant"]}}
        assert "is for the person" in agent.error("os_act", **own)
        assert rung(agent) == 0
        shell.approve(id=call["grant"])
        assert agent.result("os_act", **call)["result"] == {"times": 2}
        assert "unknown, used or expired" in agent.error("os_act", **call)
        assert rung(agent) == 1


@pytest.mark.parametrize(("answer", "rings"), [("approve", 1), ("decline", 0)])
def test_a_call_with_a_request_id_waits_for_the_answer(served, shell, agent, name, answer, rings):
    def is_waiting():
        entries = served.arbiter.audit(who=name, allowed=True)["entries"]
        return "shell.await_approval" in json.dumps(entries)

    call = ask_to_ring(agent)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(agent.call, "os_act", **call)
        eventually(is_waiting)
        assert not waiting.done()
        getattr(shell, answer)(id=call["grant"])
        assert waiting.result(30).is_error is (rings == 0)
    assert rung(agent) == rings


def test_only_apps_are_reached(agent):
    assert agent.result("os_describe", app="shell")["app"] == "shell"
    for app in ("memory", "grants", "gateway", "vault", "../memory", "x/../memory", "", "a\0"):
        assert "No app is called" in agent.error("os_describe", app=app)
        assert "No app is called" in agent.error("os_act", app=app, action="whoami")


def test_a_bad_call_says_what_is_wrong(agent):
    tap = {"app": "bell", "action": "tap"}
    assert "Did you mean 'bell'?" in agent.error("os_describe", app="bel")
    assert "'action' is missing" in agent.error("os_act", app="bell")
    assert "Bad argument 'args'" in agent.error("os_act", **tap, args="times=2")
    assert "Unknown argument" in agent.error("os_act", **tap, agent_token="another")
    assert "takes no approval" in agent.error("os_act", **tap, grant="0" * 8)


def test_yos_lists_each_app_once_and_passes_an_approval_on(served, shell, name):
    listed = [app["app"] for app in served.json("ls", program="yos")["apps"]]
    assert {"shell", "bell", "memory"} < set(listed)
    assert len(listed) == len(set(listed))

    as_mind = {"program": "yos", "YANTRIK_TOKEN": served.token(name, "act")}
    refusal = served.run("act", "bell", "ring", code=5, **as_mind).stderr
    request = refusal.split("grant=")[1].strip()
    shell.approve(id=request)
    assert served.json("act", "bell", "ring", "--grant", request, **as_mind) == {"times": None}


def test_a_stopped_shell_is_an_error_and_leaves_no_stale_socket(served, agent):
    served.halt("shell")
    stale = served.home / "run/app-removed.sock"
    stale.touch()
    try:
        assert agent.tools().keys() == TOOLS
        assert "is not running. Run: yantrik up" in agent.error("os_describe", app="notes")
        assert "yantrik up" in served.run("describe", "notes", program="yos", code=3).stderr
    finally:
        served.launch("shell")
    assert agent.result("os_apps")["apps"]
    assert not stale.exists()
