"""What the console's Memories page asks of the service: search, filters, and previews."""

import pytest

from tests.support.apps import refusal
from tests.support.machine import texts
from yantrik.memory.overview.excerpts import LENGTH, Marker
from yantrik.memory.text.terms import term_set

KEY, PILLS = "The spare key is under the blue flowerpot", "I take insulin for my diabetes"
FILLER = "Nothing much happened on that day. " * 40


@pytest.fixture
def memory(reused):
    return reused.memory


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("the keys", KEY, ["key"]),
        ("cafe", "🎉 Meet at the Café, by the café's door", ["Café", "café's"]),
        ("app.py", "See src/app.py today", ["src/app.py"]),
        ("歯医者", "明日は歯医者に行く", ["歯医", "者"]),
        ("spare key", f"A key. {FILLER}{KEY}. {FILLER}", ["spare", "key"]),
        ("flowerpot", FILLER + KEY, ["flowerpot"]),
    ],
    ids=range(6),
)
def test_an_excerpt_holds_the_best_match_with_its_words_marked(query, text, marked):
    pieces = Marker(term_set(query)).excerpt(text, "")
    assert pieces[1::2] == marked
    shown = "".join(pieces).strip("…")
    assert shown in text
    assert min(len(text), LENGTH - 20) <= len(shown) <= LENGTH


def test_an_excerpt_with_no_matching_word_holds_what_is_closest_in_meaning():
    [shown] = Marker(term_set("latch")).excerpt(f"{FILLER}{KEY}. {FILLER}", KEY)
    assert (KEY in shown, shown[0], shown[-1]) == (True, "…", "…")


def test_a_search_goes_as_deep_as_asked_and_says_if_there_is_more(memory):
    memory.load([{"text": f"Crate {n} holds {n + 7} jars"} for n in range(230)])
    memory.store(KEY)
    found = [memory.browse(query="jars", limit=limit) for limit in (50, 229, 230, 1000)]
    assert [(one["total"], one["more"]) for one in found] == [
        (50, True),
        (229, True),
        (230, False),
        (230, False),
    ]


def test_an_id_finds_its_memory_as_it_now_stands_if_that_is_in_sight(reused, memory):
    reused.mind("coder", "recall_ordinary")
    pills, old = memory.store(PILLS), memory.store("The spare key is in the shed")
    new = memory.correct(id=old, text=KEY)["id"]
    for typed in (new, f" {new[:8].upper()} ", old[:8]):
        assert texts(memory.browse(query=typed)["memories"]) == [KEY]
    ids = [pills, old, new, "0" * 16, "nonsense"]
    assert texts(memory.browse(ids=ids)["memories"]) == [PILLS, KEY]
    assert texts(memory.browse(ids=ids, view_as="coder")["memories"]) == [KEY]
    assert PILLS in texts(memory.browse(query=pills)["memories"])
    assert PILLS not in texts(memory.browse(query=pills, view_as="coder")["memories"])


def test_each_filter_is_counted_under_the_others(memory):
    memory.store(KEY, namespace="home")
    memory.store(PILLS, namespace="home", sensitivity="private")
    memory.store("We chose uv for packaging", kind="decision")
    counts = memory.facets(namespace="home")
    assert counts["namespace"] == {"home": 2, "default": 1}
    assert counts["kind"] == {"user": 2}
    assert counts["sensitivity"] == {"ordinary": 1, "health": 1, "private": 1}
    for name, count in counts["sensitivity"].items():
        assert memory.browse(namespace="home", sensitivity=name)["total"] == count


def test_a_history_viewed_as_a_mind_is_what_that_mind_gets(reused, memory):
    coder = reused.mind("coder", "recall_ordinary")
    old = memory.store("I go to the gym on Mondays")
    memory.correct(id=old, text=PILLS)
    assert len(memory.inspect_memory(id=old)["revisions"]) == 2
    seen = memory.inspect_memory(id=old, view_as="coder")["revisions"]
    assert (seen, len(seen)) == (coder.history(id=old)["revisions"], 1)
    assert "for the person" in str(refusal(coder.inspect_memory, id=old))


def test_a_selection_is_forgotten_only_as_it_was_previewed(memory):
    first, second = memory.store(KEY), memory.store("The cat sleeps in the shed")
    second = memory.correct(id=second, text="The cat sleeps in the porch")["id"]
    plan = memory.forget_memory(id=first, more=[second], dry_run=True)
    assert [row["record"] for row in plan["matches"]] == ["memory", "memory", "revision"]
    assert (plan["total"], plan["revisions"], plan["lines"]) == (3, 1, 0)
    memory.store("The cat sleeps in the porch", namespace="family")
    stale = refusal(memory.forget_memory, id=first, more=[second], seen=plan["fingerprint"])
    assert "STALE" in str(stale)
    assert memory.forget_memory(id=first, more=[second])["forgotten"] == 4


def test_a_selection_is_classed_and_taken_back_as_one_decision(memory):
    first, *more = memory.store(KEY), memory.store(PILLS)
    classed = memory.set_sensitivity(id=first, more=more, sensitivity="finance")
    assert memory.facets()["sensitivity"] == {"finance": 2}
    memory.undo(ids=[classed["decision"]])
    assert memory.facets()["sensitivity"] == {"ordinary": 1, "health": 1}


def test_a_triple_that_is_spared_from_a_topic_outlasts_the_purge(reused, memory):
    spared = memory.store("Ilse keeps bees in the orchard")
    memory.store("Ilse owes the baker a visit")
    kept = memory.relate_entities(
        subject="Ilse", predicate="keeps", object="bees", memory_id=spared
    )
    memory.relate_entities(subject="Ilse", predicate="knows", object="Tomas")
    memory.forget_topic(topic="Ilse", keep=[spared, kept["id"]], confirm=True)
    reused.run("purge", code=None)
    assert [triple["object"] for triple in memory.list_triples()["triples"]] == ["bees"]
    assert texts(memory.list_memories()["memories"]) == ["Ilse keeps bees in the orchard"]
