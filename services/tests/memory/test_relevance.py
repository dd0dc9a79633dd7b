"""What a caller that talks to a model asks: which hits to send, and which ids it may still hold."""

import pytest

KEY, DOG = "The spare key is under the blue flowerpot", "My dog is called Biscuit"
JOB, SISTER = "I work at Brightmoor", "Ilse is my sister and lives in Ghent"
HERON = ["We chose pnpm for Heron", "Heron goes out on Fridays, once staging has passed its suite"]
MEETING = "The quarterly planning with marketing and Ilse moved to the small room on the top floor"
OTHERS = ["The locker is on floor 2", "I have 2 kids", "The hello-world service runs on port 80"]
WANTED = {
    "where is the spare key?": [KEY],
    "what's my dog called?": [DOG],
    "what is my pet's name?": [DOG],
    "who is my employer?": [JOB],
    "tell me about Heron": HERON,
    "Ilse": [SISTER, MEETING],
    "ilse": [SISTER, MEETING],
    "hello": [],
    "Thanks, good night!": [],
    "what is 2+2": [],
    "what is the capital of France?": [],
    "write a poem about the sea": [],
}


@pytest.fixture
def memory(reused):
    return reused.memory


def test_a_relevant_recall_gives_what_the_query_is_about_and_nothing_else(memory):
    memory.load([{"text": text} for text in (KEY, DOG, JOB, SISTER, *HERON, MEETING, *OTHERS)])
    assert all(len(memory.found(query)) == 10 for query in WANTED)
    found = {query: sorted(memory.found(query, relevant=True)) for query in WANTED}
    assert found == {query: sorted(wanted) for query, wanted in WANTED.items()}
    assert len(memory.found("Ilse", relevant=True, top_k=1)) == 1


def test_a_relevant_recall_counts_only_its_first_hit_as_used(memory):
    ids = [memory.store(text) for text in HERON]
    assert memory.found("Heron pnpm", relevant=True) == HERON
    assert [memory.get_memory(id=one)["uses"] for one in ids] == [1, 0]


def test_visible_keeps_old_revisions_and_drops_what_was_forgotten_or_hidden(reused):
    memory, agent = reused.memory, reused.mind("agent", "recall_ordinary")
    ids = [memory.store(text) for text in (KEY, DOG, JOB)]
    assert agent.visible(ids=[*ids, "", "nonsense", ids[0][:8], "f" * 17])["ids"] == ids
    memory.correct(id=ids[0], text="The spare key is with Ilse")
    memory.forget_memory(id=ids[1])
    memory.set_sensitivity(id=ids[2], sensitivity="finance")
    assert agent.visible(ids=ids)["ids"] == ids[:1]
