"""A text whose class is in doubt is held as private, until the person says what it is."""

import signal
from itertools import islice

import pytest

from benchmarks.models import DATA
from tests.support.machine import texts
from tests.support.terminal import in_terminal
from training.templates import lines
from yantrik.memory.text.labels.classes import classify
from yantrik.surface.client import RemoteError

CODE, PLAIN = "The alarm code is 7719", "The kettle is in the pantry"
INTERVIEW = "I am meeting the people from Northwind at the harbour cafe on Friday"


@pytest.fixture(scope="module")
def doubtful(reader):
    """Three texts that the present weights are unsure of, whichever those are."""

    def is_doubtful(text):
        verdict = classify(reader, text, reader.embedder.passages(text))
        return verdict.is_held and 0.3 < verdict.doubt < 1.5

    pool = (text for _, text in lines(DATA / "validation/mixed.sentences.txt") if len(text) > 30)
    found = list(islice(filter(is_doubtful, pool), 3))
    assert len(found) == 3
    return found


@pytest.fixture
def plain(shared):
    return shared.mind("plain", "recall_ordinary", "remember")


def seen_by(mind):
    return set(texts(mind.list_memories()["memories"]))


def held(memory):
    return texts(memory.held_memories()["memories"])


def test_only_a_doubt_is_listed_and_one_command_shares_all_but_the_named(shared, plain, doubtful):
    memory = shared.memory
    written = [memory.remember(text=text, force=True) for text in doubtful]
    assert all("held as private" in outcome["reason"] for outcome in written)
    memory.store(CODE)
    memory.store(PLAIN)
    memory.store(INTERVIEW, sensitivity="private")
    shared.restart(signal.SIGKILL)
    assert (held(memory), seen_by(plain)) == (doubtful[::-1], {PLAIN})
    assert "3 held notes to settle" in shared.run("status", code=None).stdout
    assert all(text in shared.run("review").stdout for text in doubtful)
    with pytest.raises(RemoteError, match=r"^GRANT:"):
        plain.held_memories()

    assert (
        "No held memory"
        in shared.run("review", "--share-held", "--except", "ffff", code=None).stderr
    )
    assert len(held(memory)) == 3
    done = shared.run("review", "--share-held", "--except", written[0]["id"][:8])
    assert done.stdout == "Shared 2, and kept 1 private.\n"
    shared.restart()
    assert (held(memory), seen_by(plain)) == ([], {PLAIN, *doubtful[1:]})


def test_in_a_terminal_one_answer_settles_a_page(shared, plain, doubtful):
    for number, text in enumerate(doubtful):
        shared.memory.store(text, force=True, namespace=f"n{number}")
    in_terminal(shared, "review", typed="\n")
    assert seen_by(plain) == set()
    shown = in_terminal(shared, "review", typed="7\n1, 3\n")
    assert "Give numbers from 1 to 3" in shown
    assert (held(shared.memory), seen_by(plain)) == ([], {doubtful[1]})


def test_a_memory_that_is_private_for_a_reason_cannot_be_shared_in_bulk(memory, doubtful):
    ids = [memory.store(text, force=True) for text in doubtful]
    memory.remember(text=doubtful[0], sensitivity="private", force=True)
    memory.correct(id=ids[1], metadata={"note": CODE})
    ids.append(memory.store(CODE))
    assert memory.classify_held(ids=ids, sensitivity="ordinary")["ids"] == [ids[2]]


def test_a_correction_of_a_held_memory_is_held_and_is_shared_with_its_past(memory, doubtful):
    first = memory.store(doubtful[0], force=True)
    second = memory.correct(id=first, text=PLAIN)["id"]
    assert held(memory) == [PLAIN]
    memory.classify_held(ids=[second], sensitivity="ordinary")
    assert {one["sensitivity"] for one in memory.history(id=first)["revisions"]} == {"ordinary"}


def test_sharing_teaches_it_until_that_memory_is_forgotten(memory, doubtful):
    def class_in(namespace):
        stored = memory.store(doubtful[0], force=True, namespace=namespace)
        return stored, memory.get_memory(id=stored)["sensitivity"]

    teacher, before = class_in("one")
    memory.classify_held(ids=[teacher], sensitivity="ordinary")
    assert (before, class_in("two")[1]) == ("private", "ordinary")
    memory.forget_memory(id=teacher)
    assert class_in("three")[1] == "private"


def test_no_choice_teaches_it_to_share_what_it_is_sure_of(memory):
    memory.set_sensitivity(id=memory.store(CODE), sensitivity="ordinary")
    assert memory.get_memory(id=memory.store("The alarm code is 7720"))["sensitivity"] == "private"


def test_hiding_teaches_it_but_tells_a_mind_nothing(shared, plain):
    memory, again = shared.memory, INTERVIEW.replace("Friday", "Monday")
    first = memory.store(INTERVIEW)
    assert seen_by(plain) == {INTERVIEW}
    memory.set_sensitivity(id=first, sensitivity="private")
    memory.store(again)
    memory.store(PLAIN)
    assert (held(memory), seen_by(plain)) == ([again], {PLAIN})
    assert "private" not in plain.remember(text=INTERVIEW.replace("Friday", "Sunday"))["reason"]
