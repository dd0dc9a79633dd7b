"""What the tools cost a model, counted with the reranker's tokenizer.

It makes a token of every punctuation mark, so it counts JSON higher than a chat model's does.
"""

import json
import re
from pydoc_data.topics import topics

import pytest
from tokenizers import Tokenizer

from tests.support.agents import connected, mcp_url, post, request
from tests.support.machine import Machine, unique
from yantrik.connect.minds import GRANTS
from yantrik.gateway.mcp import lean, results
from yantrik.gateway.mcp.excerpts import excerpt
from yantrik.host.paths import locate
from yantrik.models import library

PROSE = " ".join(topics["specialnames"].split())  # from Python's own manual
NEEDLE = "The heron boiler is serviced by Ilse every October."


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("lean") / "home")
    try:
        yield machine.launch("grants", "memory", "gateway", "brain")
    finally:
        machine.stop()


@pytest.fixture(scope="module")
def count():
    folder = library.find("ms-marco-MiniLM-L6-v2", locate().model_folders()).folder
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    return lambda text: len(tokenizer.encode(text).ids)


@pytest.fixture(scope="module")
def agent(machine):
    with connected(machine, machine.token("claude", *GRANTS, "recall_private")) as agent:
        yield agent


@pytest.fixture(scope="module")
def long_memories(machine):
    """The namespace of twelve long memories, of which one has NEEDLE in its middle."""
    space = unique()
    for n in range(12):
        before, after = PROSE[n * 1500 :][:900], PROSE[n * 1500 + 900 :][:600]
        text = f"{before}. {NEEDLE if n == 5 else ''} {after}"
        machine.memory.store(text, namespace=space, ref=f"page-{n}", at="2020-03-12", force=True)
    return space


def test_the_tool_list_of_a_connected_agent_is_small(machine):
    reply = post(mcp_url(machine), machine.token("codex", *GRANTS), json=request("tools/list"))
    listing = reply.json()["result"]
    assert {"urges", "propose_forgetting"} <= {tool["name"] for tool in listing["tools"]}
    # Chat models' tokenizers take over 3 characters of this JSON a token: under 2,000 in all.
    assert len(json.dumps(listing)) < 6000


@pytest.mark.parametrize("tool", ["recall", "answer"])
def test_a_long_memory_is_cut_to_its_match_and_can_be_read_whole(agent, count, long_memories, tool):
    reply = agent.call(tool, query="Who services the heron boiler?", namespace=long_memories)
    assert count(reply.content[0].text) <= 800
    hits = reply.structured_content["hits"]
    assert len(hits) >= 3
    assert NEEDLE in hits[0]["text"]
    assert (hits[0]["ref"], hits[0]["at"], hits[0]["flags"]) == ("page-5", "2020-03-12", ["stale"])
    assert hits[0]["cut"]
    assert "get_memory" in reply.structured_content["hint"]
    assert len(agent.result("get_memory", id=hits[0]["id"])["text"]) > 1500


def test_a_call_may_ask_for_more(agent, count, long_memories):
    where = {"namespace": long_memories}
    assert count(agent.call("list_memories", **where).content[0].text) <= 800
    assert len(agent.result("list_memories", limit=12, **where)["memories"]) == 12
    assert len(agent.result("recall", query="class", top_k=11, **where)["hits"]) == 11
    whole = agent.result("recall", query="class", full=True, **where)["hits"]
    assert [len(hit["text"]) > 1400 and "score" in hit for hit in whole] == [True] * 10


def test_passages_keep_their_citations(machine, agent, count, tmp_path):
    paragraphs = [PROSE[n * 950 :][:950] for n in range(12)]
    (tmp_path / "manual.md").write_text("\n\n".join(paragraphs))
    machine.run("source", "add", tmp_path, "--share", "--namespace", space := unique())
    reply = agent.call("recall", query="When is the destructor called?", namespace=space)
    assert count(reply.content[0].text) <= 800
    hits = reply.structured_content["hits"]
    assert len(hits) >= 3
    assert all(hit["source"]["path"].endswith("manual.md") for hit in hits)
    assert all(hit["source"]["line"] for hit in hits)


def test_a_handoff_comes_whole_with_fewer_hits(machine, count, long_memories):
    found = machine.memory.recall(query="class", namespace=long_memories)
    found["hits"][0]["flags"].append("branch:fences")
    alone = lean.shorten("recall", {}, found)
    beside = lean.shorten("recall", {}, found | {"handoff": PROSE[:1900]})
    assert beside["handoff"] == PROSE[:1900]
    assert 0 < len(beside["hits"]) < len(alone["hits"])
    assert "branch:fences" in beside["hits"][0]["flags"]
    assert count(results.success(beside).content[0].text) <= 800


@pytest.mark.parametrize(
    ("filler", "needle", "query"),
    [
        ("Nothing is here. ", "The rent is 1,250 euros.", "how much is the rent"),
        ("no stops or lines ", "rent is due", "rent"),
        ("今日は良い天気です。", "家賃は十万円です。", "家賃はいくら"),
        ("x = f(y)\n", "port = 7440\n", "which port"),
    ],
)
def test_an_excerpt_shows_the_match_wherever_it_is(filler, needle, query):
    for before, after in ((0, 80), (40, 40), (80, 0)):
        text = filler * before + needle + " " + filler * after
        part = excerpt(text, 60, query)
        assert needle.strip() in part
        assert part.strip("…") in text
        assert len(part) < len(text) / 2


def test_an_excerpt_never_ends_inside_a_number():
    for most in range(8, 30):
        assert set(re.findall(r"\d+", excerpt("pay 1234567 " * 20, most))) == {"1234567"}
