"""The official MCP client, connected to a Machine as an agent would be."""

import json
from contextlib import contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

from tests.support.machine import BIN

ACCEPT = {"Accept": "application/json, text/event-stream"}
INITIALIZE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


class Agent:
    """One open connection, called without async."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **args):
        return self._portal.call(self.client.call_tool, tool, args)

    def result(self, tool, /, **args):
        answer = self.call(tool, **args)
        assert not answer.is_error, answer.content
        assert json.loads(answer.content[0].text) == answer.structured_content
        return answer.structured_content

    def error(self, tool, /, **args):
        answer = self.call(tool, **args)
        assert answer.is_error, answer.content
        return answer.content[0].text


def shown_to_a_model(tools):
    return json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])


@contextmanager
def connected(machine, token, transport="http", mode="auto", cwd=None, roots=None, **env):
    if transport == "http":
        client = Client(mcp_url(machine), auth=BearerAuth(token), mode=mode)
    else:
        env = machine.env | env | {"YANTRIK_TOKEN": token}
        command = StdioServerParameters(
            command=str(BIN / "yantrik"), args=["mcp"], env=env, cwd=cwd
        )
        client = Client(command, mode=mode, list_roots_callback=roots)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)


def mcp_url(machine):
    return f"http://127.0.0.1:{machine.mcp_port}/mcp"


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def post(url, token=None, headers=None, **body):
    """One plain request; a ping, unless a body is given."""
    bearer = {"Authorization": f"Bearer {token}"} if token else {}
    headers = ACCEPT | {"Content-Type": "application/json"} | bearer | (headers or {})
    body = body or {"json": request("ping")}
    return httpx2.post(url, headers=headers, timeout=60, trust_env=False, verify=False, **body)
