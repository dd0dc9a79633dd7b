"""Browsing, the timeline, the graph, who read what, and the samples."""

import pytest

from tests.support.apps import refusal
from tests.support.machine import ALL_GRANTS, texts

KEY, PILLS = "The spare key is under the blue flowerpot", "I take insulin for my diabetes"


@pytest.fixture
def memory(reused):
    return reused.memory


def test_a_half_typed_word_is_finished_only_from_what_is_in_sight(reused, memory):
    reused.mind("coder", "recall_ordinary")
    for text in (KEY, PILLS, "The car is red", "The Carpenter comes on Monday"):
        memory.store(text)
    assert texts(memory.browse(query="INSU")["memories"]) == [PILLS]
    assert memory.browse(query="where is the carp")["completed"] == ["carpenter"]
    for whole in ("car", "carp ", "owerpo", "the", "a(", "İ" * 3):
        assert memory.browse(query=whole)["completed"] == []
    hidden = memory.browse(query="insu", view_as="coder")
    assert (hidden["completed"], PILLS in texts(hidden["memories"])) == ([], False)
    far = memory.browse(query="quantum chromodynamics")
    assert (far["total"], len(far["memories"])) == (0, 4)


def test_viewing_as_a_mind_shows_what_it_gets_on_every_overview(reused, memory):
    coder = reused.mind("coder", "recall_ordinary", namespaces=["default"])
    for text, filing in ((KEY, {}), (PILLS, {}), ("Standup is at nine", {"namespace": "work"})):
        stored = memory.store(text, **filing)
        memory.relate_entities(subject="I", predicate="say", object=text, memory_id=stored)

    def counts(**vantage):
        return [
            memory.browse(**vantage)["total"],
            sum(bar["count"] for bar in memory.timeline(**vantage)["bars"]),
            sum(memory.facets(**vantage)["namespace"].values()),
            len(memory.entity_graph(**vantage)["edges"]),
            len(memory.entity_graph(focus="i", **vantage)["edges"]),
            memory.graph_memories(entity="I", **vantage)["total"],
        ]

    assert (counts(), counts(view_as="Coder")) == ([3] * 6, [1] * 6)
    assert memory.browse(view_as="coder") == coder.list_memories()
    assert "No mind is named" in str(refusal(memory.browse, view_as="stranger"))
    assert "for the person" in str(refusal(coder.browse))


@pytest.mark.parametrize(
    ("first", "unit"),
    [
        ("2025-03-01", "day"),
        ("2024-06-01", "week"),
        ("2020-01-01", "month"),
        ("1972-01-01", "year"),
    ],
)
def test_each_bar_of_the_timeline_counts_what_its_period_lists(memory, first, unit):
    zone = {"zone": "Europe/Berlin"}  # whose clocks changed on 30 March
    for n, at in enumerate((first, "2025-03-30T23:59", "2025-03-31T00:00", "2025-04-01T00:00")):
        memory.store(f"Crate {n} holds jars", at=at, **zone)
    found = memory.timeline(**zone)
    assert (found["unit"], sum(bar["count"] for bar in found["bars"])) == (unit, 4)
    for bar in (bar for bar in found["bars"] if bar["count"]):
        assert (
            memory.browse(since=bar["since"], until=bar["until"], **zone)["total"] == bar["count"]
        )


def test_a_large_graph_is_cut_to_its_best_connected_entities(memory):
    for n in range(6):
        memory.relate_entities(subject="Hub_One", predicate="feeds", object=f"spoke{n}")
    memory.relate_entities(subject="far", predicate="knows", object="away")
    found = memory.entity_graph(limit=4)
    assert (found["nodes"][0]["name"], len(found["nodes"]), found["more"]) == ("Hub_One", 4, True)
    assert len(memory.entity_graph(focus="hub one")["edges"]) == 6
    assert [edge["object"] for edge in memory.entity_graph(focus="AWA")["edges"]] == ["away"]


def test_reads_list_what_a_mind_was_given_by_any_path_until_it_is_forgotten(reused, memory):
    reader, decision = (
        reused.mind("reader", *ALL_GRANTS),
        "We chose uv,\nsince " + "it is quick " * 30,
    )
    key = memory.store(KEY)
    memory.store(decision.strip(), kind="decision"), memory.store("The car is red")
    memory.add_fix(error="error: no such floor", fix="Build the floor\nWait", outcome="worked")
    reader.recall(query="spare key", top_k=1), reader.briefing()
    reader.find_fix(error="error: no such floor")
    reader.memory_stats(), reader.remember(text=KEY), memory.recall(query="car")

    def read():
        reads = memory.recent_reads(mind="reader")["reads"]
        return [(one["action"], [text[:9] for text in texts(one["records"])]) for one in reads]

    told = [("find_fix", ["error: no"]), ("briefing", ["We chose "])]
    assert read() == [*told, ("recall", ["The spare"])]
    memory.forget_memory(id=key)
    assert read() == [*told, ("recall", [])]


def test_samples_are_labelled_kept_apart_and_leave_nothing_but_what_is_the_persons(reused, memory):
    memory.store(KEY)
    before = memory.memory_stats()
    assert reused.json("demo")["already"] is False
    assert "already" in reused.run("demo").stdout
    loaded = memory.list_memories(namespace="yantrik-demo", limit=100)["memories"]
    assert len(loaded) == memory.memory_stats()["active"] - 1 > 20
    assert all(text.startswith("[sample] ") for text in texts(loaded))
    assert memory.conflicts()["total"] == 2
    assert len(memory.list_fixes()["worked"]) == 1

    assert "[sample]" in memory.briefing(namespace="yantrik-demo")["text"]
    assert "[sample]" not in str([memory.briefing(), memory.digest()])

    memory.correct(id=loaded[0]["id"], text="[sample] My locker is at Quillfeather Lane")
    own = memory.correct(id=loaded[1]["id"], text="The demo looks fine to me")["id"]
    assert reused.files_holding("Quillfeather")
    assert "still holds 1" in reused.run("demo", "--remove").stderr
    assert reused.json("purge")["outcome"] == "clean"
    assert reused.files_holding("Quillfeather") == reused.files_holding("[sample]") == []
    assert memory.list_forgotten()["tombstones"] == []
    memory.forget_memory(id=own)
    assert memory.memory_stats() == before
    assert reused.json("demo")["memories"] == len(loaded)


def test_a_name_finds_every_entity_that_has_it_however_busy_one_is(memory):
    memory.relate_entities(subject="Maya Okafor", predicate="leads", object="Tidepool")
    for n in range(6):
        memory.relate_entities(subject="Maya", predicate="likes", object=f"toy{n}")
    nodes = memory.entity_graph(focus="maya", limit=4)["nodes"]
    assert [node["name"] for node in nodes if node["match"]] == ["Maya", "Maya Okafor"]


def test_an_entity_and_a_triple_lead_to_their_visible_memories(reused, memory):
    reused.mind("coder", "recall_ordinary")
    said, both, one = "She took over the team", "Tidepool owes Okafor a laptop", "Okafor uses Vim"
    source = memory.store(said, at="2020-01-01", sensitivity="private")
    memory.store(both, at="2021-01-01"), memory.store(one, at="2022-01-01"), memory.store(KEY)
    memory.relate_entities(subject="Okafor", predicate="leads", object="Tidepool", memory_id=source)
    triple = memory.entity_graph()["edges"][0]["id"]

    def found(**args):
        return texts(memory.graph_memories(**args)["memories"])

    assert found(entity="okafor") == [one, both, said]
    assert found(entity="okafor", offset=1, limit=1) == [both]
    assert (found(triple=triple), found(triple=triple, offset=1)) == ([said, both], [both])
    assert found(entity="okafor", view_as="coder") == [one, both]
    assert memory.graph_memories(triple=triple, view_as="coder")["source"] is None
    assert "either" in str(refusal(memory.graph_memories))
    memory.forget_memory(id=source)
    assert (found(entity="okafor"), found(triple=triple)) == ([one, both], [])
    memory.incognito(on=True)
    hidden = found(entity="okafor")
    memory.incognito(on=False)
    assert hidden == []
