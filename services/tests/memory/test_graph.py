import secrets

import pytest

from yantrik.surface.client import RemoteError


def parts(result):
    return [(t["subject"], t["predicate"], t["object"]) for t in result["triples"]]


def test_a_triple_is_recalled_with_its_memory_and_superseded_with_it(machine):
    memory = machine.memory
    source = memory.store("The nightly job cannot start without the cache")
    memory.relate_entities(subject="heron", predicate="needs", object="redis", memory_id=source)
    machine.restart()
    result = memory.recall(query="nightly job")
    assert parts(result) == [("heron", "needs", "redis")]
    assert result["triples"][0]["memory_id"] == source
    memory.correct(id=source, text="The nightly job no longer uses a cache")
    assert memory.recall(query="nightly job heron")["triples"] == []


def test_a_triple_with_no_memory_is_recalled_by_naming_either_end(memory):
    triple = {"subject": "Ilse Vogt", "predicate": "maintains", "object": "billing"}
    memory.relate_entities(**triple, namespace="work")
    assert memory.relate_entities(**triple, namespace="work")["outcome"] == "duplicate"
    assert parts(memory.recall(query="what is ilse vogt's job?")) == [tuple(triple.values())]
    assert parts(memory.recall(query="who owns Billing?")) == [tuple(triple.values())]
    assert parts(memory.recall(query="who owns billing?", namespace="home")) == []
    assert parts(memory.recall(query="who owns search?")) == []


def test_forgetting_by_subject_predicate_and_object_removes_just_that_triple(machine):
    for target in ("redis", "postgres"):
        machine.run("relate", "heron", "needs", target)
    with pytest.raises(RemoteError, match="Give a subject"):
        machine.memory.forget_triples(subject=" ")
    exact = "--subject", "Heron", "--predicate", "needs", "--object", "REDIS"
    assert machine.json("forget", *exact) == {"forgotten": 1}
    machine.restart()
    assert machine.run("triples").stdout == "heron → needs → postgres\n"


def test_a_secret_that_only_the_predicate_gives_away_is_redacted(memory):
    secret = f"{secrets.token_urlsafe(12)}7"
    assert memory.relate_entities(subject="nas", predicate="password", object=secret)["redacted"]
    (triple,) = parts(memory.list_triples())
    assert triple[2].startswith("[redacted")
