"""What the gate and the repository promise to the code that is built on them."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from tests.support.in_process import Direct, opened
from yantrik.memory import background
from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import WITH_REVISIONS
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Derivation, new_id
from yantrik.memory.storage.search_data import search_data
from yantrik.memory.storage.store.database import Store
from yantrik.models.runtime import Embedder
from yantrik.surface.callers import PERSON, Caller

AUDITS = "Audit is on 12 March", "Audit is on 13 March"
TEA, PILLS = "Tea is served at four", "I take insulin for my diabetes"
AS_PERSON = Call(PERSON, "test")
AS_MIND = Call(Caller("coder", grants=frozenset({"recall_ordinary"})), "test")


@pytest.fixture
def app(tmp_path, monkeypatch):
    """Its background threads work only when they are woken."""
    monkeypatch.setattr(background, "_IDLE_SECONDS", 3600)
    with opened(tmp_path / "home") as app:
        yield app


@pytest.fixture
def memory(app):
    return Direct(app)


@pytest.fixture
def gate(app):
    return app._parts[Gate]


@pytest.mark.parametrize("action", ["recall", "answer"])
def test_a_read_never_commits_and_yet_shows_the_conflict_of_the_last_write(
    memory, monkeypatch, action
):
    for text in AUDITS:
        memory.remember(text=text)
    apply, committers = Store.apply, []

    def watched(*args):
        committers.append(threading.current_thread().name)
        return apply(*args)

    monkeypatch.setattr(Store, "apply", watched)
    one, other = getattr(memory, action)(query="When is the audit?")["hits"]
    assert (one["disputed_by"], other["disputed_by"]) == ([other["id"]], [one["id"]])
    assert committers == ["conflicts"]


def test_a_view_raises_after_its_block(memory, gate):
    tea = memory.remember(text=TEA)["id"]
    with gate.read(AS_PERSON) as read, gate.read_unfiltered() as unfiltered:
        assert read.get(tea).text == unfiltered.get(tea).text == TEA
    with gate.write(AS_PERSON) as writer:
        written = writer.view()
        assert written.get(tea).text == TEA
    for view in (read, unfiltered, written):
        for use in (lambda v: v.get(tea), lambda v: v.memory(0), lambda v: v.conflicts()):
            with pytest.raises(RuntimeError, match="after its `with` block"):
                use(view)


def test_a_view_raises_on_a_hidden_row(app, memory, gate):
    ids = [memory.remember(text=text)["id"] for text in (TEA, PILLS)]
    vector = app._parts[Embedder].passages(PILLS)[0]
    with gate.read(AS_PERSON) as view:
        shown, hidden = map(view.row_of, ids)
    with gate.read(AS_MIND) as view:
        for read in (
            view.memory,
            view.id_at,
            view.passages,
            lambda row: view.best_window(vector, row),
            lambda row: view.values("at", np.array([shown, row])),
            lambda row: view.has_label("writer", PERSON.name, np.array([row])),
            lambda row: view.term_counts("insulin", np.array([row])),
            lambda row: view.lengths(np.array([row])),
            lambda row: view.cosines(vector, np.array([row])),
        ):
            assert read(shown) is not None
            with pytest.raises(LookupError, match="a hidden memory"):
                read(hidden)


def test_a_change_that_moves_superseded_by_without_a_reason_is_refused(app, memory, gate):
    ids = [memory.remember(text=text)["id"] for text in (TEA, PILLS, AUDITS[0])]

    def refuse(change):
        with pytest.raises(RuntimeError, match=r"use Change\.supersede"):
            writer.commit(change)

    with gate.write(AS_PERSON) as writer:
        old, new, other = map(writer.view().get, ids)
        unexplained = replace(old, superseded_by=new.id)
        data = search_data(app._parts[Embedder], old)
        refuse(Change(updated=[unexplained]))
        refuse(Change(added=[(replace(unexplained, id=new_id()), data)]))
        refuse(Change(updated=[unexplained], derivations=[Derivation(old.id, other.id, "merge")]))
        assert writer.view(WITH_REVISIONS).count() == writer.view().count() == 3

        (explained := Change()).supersede(old, new.id, "conflict")
        writer.commit(explained)
        refuse(Change(updated=[replace(old, superseded_by=other.id)]))
        refuse(Change(updated=[old]))
        view = writer.view(WITH_REVISIONS)
        assert (view.get(old.id).superseded_by, view.lineage.why(old)) == (new.id, "conflict")
