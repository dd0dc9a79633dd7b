"""Messages that the official client does not send: batches, and text cut inside an emoji."""

import json
import signal

import pytest

from tests.gateway.test_stdio import ask, started, tell
from tests.support.agents import INITIALIZE, mcp_url, post, request
from tests.support.machine import ALL_GRANTS, unique

NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}
RECALL = request("tools/call", name="recall", arguments={"query": "key"})
INVALID_REQUEST = -32600


@pytest.fixture(scope="module")
def token(served):
    return served.token("by-hand", *ALL_GRANTS)


@pytest.fixture(params=["http", "stdio"])
def send(request, served, token):
    """Send one message or batch under protocol 2025-03-26, and return the reply."""
    if request.param == "http":
        yield lambda body: post(mcp_url(served), token, content=json.dumps(body)).json()
    else:
        with started(served, token, "2025-03-26") as server:
            yield lambda body: ask(server, body)


def test_a_batch_gets_one_reply_for_each_request(send):
    bad = [7, request("ping") | {"id": 1.5}, request("initialize", **INITIALIZE) | {"id": 4}]
    unknown = request("tools/call", name="nothing") | {"id": 3}
    replies = send([RECALL, NOTIFICATION, request("ping") | {"id": "1"}, unknown, *bad])
    results = {reply["id"]: reply["result"] for reply in replies if "result" in reply}
    assert results.keys() == {1, "1"}
    assert "hits" in results[1]["structuredContent"]
    errors = [(reply["id"], reply["error"]["code"]) for reply in replies if "error" in reply]
    assert errors == [*((given, INVALID_REQUEST) for given in (None, None, 4)), (3, -32602)]
    for refused in ([], [request("ping")] * 101):
        assert send(refused)["error"]["code"] == INVALID_REQUEST


def test_half_an_emoji_is_dropped_and_the_rest_is_kept(served, send):
    text = f"The {unique()} logo is \U0001f426 and its escape is \\ud83d"
    call = request("tools/call", name="remember", arguments={"text": f"\udc26{text}\ud83d"})
    stored = send(call)["result"]["structuredContent"]
    assert served.memory.get_memory(id=stored["id"])["text"] == text


def test_over_http_only_one_version_has_batches(served, token):
    def batch(version, *messages):
        return post(mcp_url(served), token, {"MCP-Protocol-Version": version}, json=messages)

    assert batch("2025-03-26", request("ping")).json()[0]["result"] == {}
    assert batch("2025-03-26", NOTIFICATION).status_code == 202
    for version in ("2024-11-05", "2025-06-18", "2025-11-25", "2026-07-28"):
        refused = batch(version, request("ping"))
        assert (refused.status_code, refused.json()["error"]["code"]) == (400, INVALID_REQUEST)


def test_on_stdio_a_later_version_refuses_a_batch_and_carries_on(served, token):
    with started(served, token) as server:
        assert ask(server, [request("ping")])["error"]["code"] == INVALID_REQUEST
        assert ask(server, request("ping"))["result"] == {}


def test_a_cancelled_request_does_not_hold_up_its_batch(served, token):
    memory = served.daemons["memory"]
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    with started(served, token, "2025-03-26") as server:
        memory.send_signal(signal.SIGSTOP)
        try:
            tell(server, [NOTIFICATION])
            tell(server, [RECALL, request("ping") | {"id": 2}])
            assert [reply["id"] for reply in ask(server, cancel)] == [2]
        finally:
            memory.send_signal(signal.SIGCONT)


def test_each_message_of_a_batch_counts_against_the_rate(shared):
    shared.env["YANTRIK_GATEWAY__REQUESTS_PER_MINUTE"] = "5"
    shared.launch("gateway")
    for name, size, status in (("modest", 5, 200), ("greedy", 20, 429)):
        reply = post(mcp_url(shared), shared.token(name), json=[request("ping")] * size)
        assert reply.status_code == status
