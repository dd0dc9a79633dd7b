from datetime import UTC, datetime, timedelta

import pytest

from tests.support.machine import Machine

NOTES = {
    "杭州": "备份服务器放在杭州机房",
    "nginx": "重启nginx之后恢复",
    "東京": "来週は東京の事務所で会議があります",
    "서울": "백업 서버는 서울에 있습니다",
    "сервера": "Резервный сервер стоит в Казани",
    "कुंजी": "अतिरिक्त कुंजी नीले गमले के नीचे है",
    "zurich cafe": "The best Café is in Zürich",
    "TROMSO": "Lena was born in Tromsø",
    "OPS-4471": "OPS-4471 is the ticket for the slow login",
    "ops-4417": "OPS-4417 is the ticket for the slow logout",
    "wren-api-dev": "wren-api-dev is reset every night",
    "wren-dev-api": "wren-dev-api is reset every week",
    "src/a_b.py": "The retry logic lives in src/a_b.py",
    "b_a.py": "The parsing logic lives in src/b_a.py",
    "C++": "The renderer is written in C++",
    "C#": "The installer is written in C#",
    "don't": "We don't squash merges",
    "100%": "Coverage must stay at 100%",
    "100": "The queue holds 100 jobs",
    "user token": "getUserToken caches for an hour",
    "10.2.0.17": "The printer is at 10.2.0.17",
    "10.0.2.17": "The scanner is at 10.0.2.17",
    "the who": "Dad's favourite band is The Who",
}


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("search") / "home").start()
    texts = list(NOTES.values())
    machine.memory.load([{"text": text} for text in texts[::2]])
    machine.restart()  # so that half come from the store and half from fresh writes
    machine.memory.load([{"text": text} for text in texts[1::2]])
    yield machine.memory
    machine.stop()


@pytest.mark.parametrize("deep", [False, True])
def test_each_script_identifier_and_path_finds_its_own_note(notes, deep):
    assert {query: notes.found(query, deep=deep)[0] for query in NOTES} == NOTES


@pytest.mark.parametrize(
    "query", ["?!", '"', "*", "%_%", "\\", "a" * 60_000, "a b " * 9000, "😀"], ids=len
)
def test_an_odd_query_is_no_error(notes, query):
    assert len(notes.found(query)) == 10


def test_the_reasons_name_what_matched_and_add_up_to_the_score(notes):
    for deep in (False, True):
        hits = notes.recall(query="where is the retry logic?", deep=deep)["hits"]
        assert any(reason.startswith("words (retry, logic)") for reason in hits[0]["why"])
        assert any(reason.startswith("reranker") for reason in hits[0]["why"]) == deep
        assert [hit["score"] for hit in hits] == sorted((h["score"] for h in hits), reverse=True)
        for hit in hits:
            parts = [float(reason.split()[-1]) for reason in hit["why"]]
            assert sum(parts) == pytest.approx(hit["score"], abs=0.03)


def test_the_end_of_a_text_longer_than_the_models_window_is_found_by_meaning(memory):
    filler = " ".join(f"Invoice {n} was filed under its quarter." for n in range(200))
    long = f"{filler} Our puppy sleeps in a basket. He barks at the postman and chews his lead."
    memory.load([{"text": text} for text in (long, "The van is red", "Ilse lives by the sea")])
    assert memory.found("pet dog")[0] == memory.found("pet dog", deep=True)[0] == long


TWINS = "The north shed holds the garden tools", "The south shed holds the garden tools"


@pytest.mark.parametrize(
    ("plain", "favoured", "reason"),
    [
        ({"importance": 0.2}, {"importance": 0.9}, "importance"),
        ({"at": days_ago(400)}, {"at": days_ago(1)}, "recent"),
    ],
)
def test_among_hits_of_like_relevance_standing_decides(memory, plain, favoured, reason):
    for namespace, (first, second) in {"a": TWINS, "b": TWINS[::-1]}.items():
        memory.store(first, namespace=namespace, **favoured)
        memory.store(second, namespace=namespace, **plain)
        best = memory.recall(query="shed with garden tools", namespace=namespace)["hits"][0]
        assert best["text"] == first
        assert any(why.startswith(f"{reason} +") for why in best["why"])


def test_recency_fades_more_slowly_for_an_important_memory(memory):
    for text, importance in zip(TWINS, (0.1, 0.9), strict=True):
        memory.store(text, importance=importance, at=days_ago(100))
    hits = memory.recall(query="shed with garden tools")["hits"]
    high, low = (next(float(w.split()[1]) for w in h["why"] if "recent" in w) for h in hits)
    assert high > 2 * low


def test_among_hits_of_like_relevance_past_use_decides_also_after_a_restart(machine):
    memory = machine.memory
    for namespace, used in zip("ab", TWINS, strict=True):
        memory.load([{"text": text, "namespace": namespace} for text in TWINS])
        for _ in range(5):
            assert memory.found(used, namespace=namespace)[0] == used
    machine.restart()
    assert tuple(memory.found("shed with garden tools", namespace=n)[0] for n in "ab") == TWINS


def test_nothing_buries_an_old_exact_answer(memory):
    answer = "The wren staging database listens on port 5433"
    memory.store(answer, importance=0.0, at="2016-01-01")
    for rival in (
        "The wren staging database is backed up nightly",
        "The wren API listens on a port",
    ):
        memory.store(rival, importance=1.0)
        for _ in range(20):
            memory.recall(query=rival)
    assert memory.found("which port does the wren staging database listen on?")[0] == answer


def conversation(memory):
    turns = [
        "Ada: Morning! The rain has finally stopped here.",
        "Ben: Lovely. What instrument did you take up this winter?",
        "Ada: The big one that stands between the knees, after years of putting it off.",
        "Ben: Good for you. I mended the fence and cleared the gutters.",
    ]
    for n in range(6):
        chat = [
            f"Ada: I walked {n + 2} miles along the canal.",
            f"Ben: I baked {n + 2} rye loaves.",
        ]
        memory.load([{"text": text, "session": f"day{n}"} for text in chat])
    memory.load([{"text": text, "session": "winter"} for text in turns])
    return turns


def test_an_answer_is_found_through_the_turn_that_asked_for_it(memory):
    turns, query = conversation(memory), "What instrument did Ada take up?"
    hits = {hit["text"]: hit for hit in memory.recall(query=query, top_k=2)["hits"]}
    assert set(hits) == {turns[1], turns[2]}
    assert any(why.startswith("conversation around it +") for why in hits[turns[2]]["why"])
    assert any(why.startswith("someone else said it") for why in hits[turns[1]]["why"])


def test_a_forgotten_turn_lends_nothing_to_its_neighbours(memory):
    turns, query = conversation(memory), "take up an instrument this winter"

    def score():
        hits = memory.recall(query=query, top_k=20)["hits"]
        return {hit["text"]: hit for hit in hits}

    before = score()
    memory.forget_memory(id=before[turns[1]]["id"])
    assert score()[turns[2]]["score"] < before[turns[2]]["score"] / 2


def test_an_identifier_finds_its_own_note_even_when_a_newer_one_disputes_it(memory):
    older, newer = "The bug is in src/a_b.py", "The bug is in src/ab.py"
    memory.load([{"text": older}, {"text": newer}])
    assert memory.conflicts()["conflicts"]
    assert memory.found("where is the bug?") == [newer, older]
    assert memory.found("notes about src/a_b.py") == [older, newer]


def test_texts_that_the_model_cannot_read_do_not_pass_for_one_another(memory):
    texts = [
        "ฉันชอบกินข้าวผัด",
        "我的猫叫小白",
        "The 🔑 hangs by the door",
        "Asset ABC123",
        "IT is upstairs",
    ]
    memory.load([{"text": text} for text in texts])
    assert [
        memory.found(query)[0] for query in ("ข้าวผัด", "猫", "🔑", "ＡＢＣ１２３", "IT")
    ] == texts
    assert not any(memory.answer(query=query)["confident"] for query in ("狗", "?", "--"))


def test_an_identifier_at_the_end_of_a_very_long_text_comes_first(memory):
    long = " ".join(f"Row {n} of the orchard was pruned." for n in range(1400)) + " Ticket ZX-991."
    memory.load([{"text": text} for text in (long, *NOTES.values())])
    assert memory.found("ZX-991")[0] == long


def test_asking_for_the_latest_gives_the_latest_of_those_that_fit(memory):
    deploys = [
        {"text": f"Deploy {n} of heron went out", "at": days_ago(900 - n)} for n in range(90)
    ]
    memory.load([*deploys, {"text": "The cat sleeps in the porch"}])
    assert memory.found("most recent heron deploy")[0] == "Deploy 89 of heron went out"
