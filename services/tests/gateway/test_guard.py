"""What both ports refuse, and what they let in."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.agents import mcp_url, post, request
from tests.support.machine import eventually


@pytest.fixture(scope="module")
def token(served):
    return served.token("guarded", "recall_ordinary", "remember")


def recall_url(machine):
    return f"http://127.0.0.1:{machine.http_port}/v1/recall"


@pytest.fixture(params=["mcp", "http"])
def send(request, served):
    """Sends a request that is good but for what the test changes."""
    if request.param == "mcp":
        return lambda *args, **body: post(mcp_url(served), *args, **body)
    good = {"json": {"query": "key"}}
    return lambda *args, **body: post(recall_url(served), *args, **(body or good))


@pytest.mark.parametrize("header", [None, "", "Bearer", "Bearer wrong", "Basic {}", "{}"])
def test_only_a_minds_bearer_token_gets_in(send, token, header):
    refused = send(None, {} if header is None else {"Authorization": header.format(token)})
    assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "token" in refused.json()["error"]
    assert send(None, {"Authorization": f"bearer  {token}"}).status_code == 200


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "localhost:9000", 200),
        ("Host", "[::1]:7440", 200),
        ("Host", "example.org", 421),
        ("Host", "localhost.example.org", 421),
        ("Host", "127.0.0.1.example.org:7440", 421),
        ("Origin", "http://localhost:6274", 200),
        ("Origin", "https://example.org", 403),
        ("Origin", "http://localhost.example.org", 403),
        ("Origin", "null", 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_a_token(send, token, header, value, status):
    reply = send(token, {header: value})
    assert reply.status_code == status
    assert not [name for name in reply.headers if name.startswith("access-control")]


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_may_have_one_mebibyte(send, token, chunked):
    def padded(size):
        body = json.dumps(request("ping") | {"query": "key"}).encode().ljust(size)
        return iter([body[:1000], body[1000:]]) if chunked else body

    assert send(token, content=padded(1 << 20)).status_code == 200
    refused = send(token, content=padded((1 << 20) + 1))
    assert refused.status_code == 413
    assert "1 MiB" in refused.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000])
def test_a_body_that_is_not_mcp_is_a_client_error(served, token, body):
    assert post(mcp_url(served), token, content=body).status_code == 400


def test_the_mcp_port_points_a_lost_client_to_its_path(served, token):
    lost = post(f"http://127.0.0.1:{served.mcp_port}/sse", token)
    assert lost.status_code == 404
    assert "/mcp" in lost.json()["error"]


def test_minds_calling_at_once_each_stay_themselves(served, token):
    tokens = [token, served.token("ungranted")] * 20
    call = request("tools/call", name="recall", arguments={"query": "key"})
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda token: post(mcp_url(served), token, json=call).json(), tokens)
    assert [reply["result"]["isError"] for reply in replies] == [False, True] * 20


def test_the_rate_is_counted_for_each_mind_across_both_ports(shared):
    shared.env["YANTRIK_GATEWAY__REQUESTS_PER_MINUTE"] = "30"
    shared.launch("gateway")
    busy, quiet = shared.token("busy", "recall_ordinary"), shared.token("quiet")
    assert {post(mcp_url(shared), busy).status_code for _ in range(30)} == {200}

    def refusal():
        reply = post(recall_url(shared), busy, json={"query": "key"})
        return reply.status_code == 429 and reply

    # Far fewer than the 30 that a bucket of this port's own would allow.
    refused = next(filter(None, (refusal() for _ in range(20))))
    assert "gateway.requests_per_minute" in refused.json()["error"]
    assert refused.headers["Retry-After"] in ("1", "2")
    assert post(mcp_url(shared), quiet).status_code == 200
    eventually(lambda: post(mcp_url(shared), busy).status_code == 200)


def test_a_stalled_body_times_out_and_a_stopped_arbiter_lets_nobody_in(shared):
    shared.env["YANTRIK_SURFACE__STALL_SECONDS"] = "1"
    shared.launch("gateway")
    token = shared.token("claude", "recall_ordinary")
    head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    with socket.create_connection(("127.0.0.1", shared.mcp_port), 60) as stalled:
        stalled.sendall(f"{head}Content-Length: 99\r\n\r\n{{".encode())
        assert post(mcp_url(shared), token).status_code == 200
        assert stalled.makefile("rb").read().startswith(b"HTTP/1.1 408")
    shared.halt("grants")
    refused = post(mcp_url(shared), token)
    assert refused.status_code == 502
    assert "The grants service is not running" in refused.json()["error"]
