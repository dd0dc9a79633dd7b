"""Each thing that uses the network, behind a SOCKS proxy."""

import os

import pytest

from tests.support.hub import hub, socks_proxy
from tests.support.model import Endpoint
from yantrik.brain.probes import feeds
from yantrik.errors import YantrikError
from yantrik.host.paths import locate
from yantrik.host.settings import LlmSettings
from yantrik.llm.client import Model
from yantrik.llm.keys import Keys

HOST = "behind.test"


@pytest.fixture(autouse=True)
def no_other_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_the_client_and_feeds_go_through_it(monkeypatch, scheme):
    with Endpoint() as endpoint, socks_proxy(endpoint.port) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
        remote = Model(LlmSettings(base_url=f"http://{HOST}/v1"), Keys(locate()))
        assert remote.offered() == ["scripted"]
        assert b"scripted" in feeds._get(f"http://{HOST}/v1/models")
        assert Model(LlmSettings(base_url=endpoint.url), Keys(locate())).offered()
        assert proxy.asked == [HOST.encode()] * 2


def test_a_proxy_that_does_not_speak_socks_is_an_ordinary_failure(monkeypatch):
    with socks_proxy(None) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
        with pytest.raises(YantrikError, match="The proxy did not reach"):
            Model(LlmSettings(base_url=f"http://{HOST}/v1"), Keys(locate())).offered()
        with pytest.raises(YantrikError, match="Cannot fetch the feed"):
            feeds._get(f"http://{HOST}/")


def test_another_kind_of_proxy_is_named(monkeypatch):
    monkeypatch.setenv("https_proxy", "socks4://127.0.0.1:1")
    with pytest.raises(YantrikError, match="https_proxy names a kind of proxy"):
        Model(LlmSettings(base_url=f"http://{HOST}/v1"), Keys(locate())).offered()


def test_the_first_download_of_a_model_goes_through_it(stopped, tmp_path):
    with hub() as served, socks_proxy(served.server_port) as proxy:
        env = {"HF_ENDPOINT": f"http://{HOST}", "ALL_PROXY": f"socks://{proxy.address}"}
        env |= {"XDG_CACHE_HOME": str(tmp_path), "HF_HOME": str(tmp_path)}
        name = "cross-encoder/ms-marco-MiniLM-L6-v2"
        refusal = stopped.run("models", "add", name, "--to", tmp_path / "to", code=1, **env)
    assert "NotFound" in refusal.stderr  # the mock's own answer
    assert HOST.encode() in proxy.asked
