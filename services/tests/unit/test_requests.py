import pytest

from yantrik.memory.text.worth import weigh
from yantrik.purge.forget_requests import subject, topic_in


@pytest.mark.parametrize(
    "message",
    [
        "Please forget everything you know about Chen Wei",
        "erase all memories about Chen Wei",
        "Could you delete anything related to Chen Wei, please?",
        "I want you to forget what I told you about Chen Wei.",
        "wipe every trace of Chen Wei from your memory",
        "Remove Chen Wei from your memory",
        "forget all about Chen Wei for good",
        "Forget Chen Wei and everything about him",
        "Get rid of all the information you have on Chen Wei",
        "I'd like everything about Chen Wei deleted",
        "I don't want you to remember anything about Chen Wei",
        "delete all mentions of Chen Wei",
        "purge everything to do with Chen Wei",
    ],
)
def test_a_request_names_its_topic_and_is_no_fact(message, reader):
    assert topic_in(message) == "Chen Wei"
    assert weigh(reader, message).outcome == "rejected"


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget that the boiler is serviced in May",
        "I always forget about the bins on Tuesday",
        "Delete the build folder of the old release first",
        "Remove all records of failed jobs weekly",
        "Delete all information about a client when their contract ends",
        "Forget it, we use pnpm in this repository from now on",
    ],
)
def test_a_fact_that_speaks_of_forgetting_is_kept(text, reader):
    assert weigh(reader, text).outcome == "stored"


def test_a_topic_loses_only_the_words_around_it():
    assert subject("everything you know about Chen Wei") == subject("about Chen Wei") == "Chen Wei"
    assert subject("Remove Marco from your memory") == "Marco"
    assert subject("forget that I ever mentioned Marco") == "Marco"
    assert subject("mentioned bugs") == "mentioned bugs"
    for topic in ("records of sales", "on call rota", "memory leak", "delete key", "data on disk"):
        assert subject(topic) == topic
