"""A sandboxed mind's home gets an agent's settings. The image tests run the sandbox itself."""

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.connect.person import FILES
from tests.connect.test_agents import fire
from tests.support.agents import Agent
from tests.support.machine import ALL_GRANTS


@pytest.fixture
def prepare(person, tmp_path):
    (token := tmp_path / "run-token").write_text(person.machine.token("coder", *ALL_GRANTS))
    return lambda option: person.run("mind", "prepare-home", str(token), option)


def test_hooks_and_the_server_act_as_the_runs_mind_without_its_variable(person, prepare):
    assert "now connected" in prepare("--connect=codex")
    assert prepare("--connect=codex") == ""
    fire(person, "codex", "UserPromptSubmit", prompt="The gateway is deployed on Fridays")
    assert [event["writer"] for event in person.activity()] == ["coder"]
    entry = person.servers("codex")["yantrik"]
    client = Client(StdioServerParameters(**entry | {"env": person.bare_env() | entry["env"]}))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        stored = Agent(portal, client).result("remember", text="The kiln key is in the shed")
    assert person.machine.memory.get_memory(id=stored["id"])["writer"] == "coder"


def test_the_settings_go_once_the_agent_is_disconnected(person, prepare):
    files = [person.home / name for name in FILES["claude"]]
    prepare("--connect=claude")
    assert all(file.exists() for file in files)
    prepare("--disconnect=claude")
    assert not any(file.exists() for file in files)


def test_broken_settings_are_named_and_do_not_stop_the_run(person, prepare):
    person.write(".claude.json", "{broken")
    assert ".claude.json, line 1" in prepare("--connect=claude")
