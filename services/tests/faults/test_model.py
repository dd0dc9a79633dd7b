"""Random sequences of actions on the real services, compared with a plain model after each."""

import signal
from dataclasses import dataclass, replace
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.faults.crowd import everything
from tests.faults.effort import SEED, times
from tests.support.machine import Memory
from yantrik.surface.client import RemoteError

MINDS = ("ash", "birch")
SPACES = ("default", "work")
FLAGS = ("recall_ordinary", "recall_health", "remember", "forget")

seats = st.sampled_from([None, *MINDS])  # None is the person
rights = st.tuples(st.sampled_from([None, *FLAGS]), st.sampled_from([None, *SPACES])).map(
    lambda lacks: frozenset({*FLAGS, *SPACES}).difference(lacks)
)


@dataclass(frozen=True)
class Fact:
    id: str
    labels: tuple[str, ...]  # of each revision, the current one last
    space: str
    health: bool
    writer: str | None

    @property
    def text(self):
        return text_of(self.labels[-1])


def text_of(label):
    return f"Parcel {label} reached the depot by the harbour road"


class Household(RuleBasedStateMachine):
    """The model is `facts` by first label, `backups` of it, what is `forgotten`, and `rights`."""

    def __init__(self, machine):
        super().__init__()
        self.machine, self.person = machine.start(minds=True), machine.memory
        self.labels = (f"zq{number}z" for number in count())
        self.facts, self.backups, self.forgotten, self.rights = {}, {}, {}, {}
        self.seats = {None: self.person}

    def teardown(self):
        self.machine.stop()

    @initialize()
    def furnish(self):
        for mind in MINDS:
            self.grant(mind, frozenset({*FLAGS, *SPACES}))
        for seat, space, health in ((None, "default", True), ("ash", "work", False)):
            self.remember(seat, space, health)
        self.back_up()

    def may(self, seat, *needs):
        return seat is None or self.rights[seat].issuperset(needs)

    def sees(self, seat, fact):
        return self.may(seat, fact.space, "recall_health" if fact.health else "recall_ordinary")

    def pick(self, data):
        return self.facts[data.draw(st.sampled_from(sorted(self.facts)))]

    def edit_the_file(self, mind, given):
        spaces = [space for space in SPACES if space in given]
        self.machine.set_grants(mind, *given.intersection(FLAGS), namespaces=spaces)

    @rule(mind=st.sampled_from(MINDS), given=rights)
    def grant(self, mind, given):
        for other, held in self.rights.items():  # or their waiting edits would be approved too
            self.edit_the_file(other, held)
        spaces = [space for space in SPACES if space in given]
        token = self.machine.token(mind, *given.intersection(FLAGS), namespaces=spaces)
        self.seats[mind], self.rights[mind] = Memory(self.machine.socket, token), given

    @rule(mind=st.sampled_from(MINDS), given=rights)
    def edit_without_approving(self, mind, given):
        self.edit_the_file(mind, given)
        self.rights[mind] &= given

    @rule(seat=seats, space=st.sampled_from(SPACES), health=st.booleans())
    def remember(self, seat, space, health):
        label = next(self.labels)
        filed = {"namespace": space, "sensitivity": "health" if health else "ordinary"}
        if self.may(seat, "remember", space):
            stored = self.seats[seat].store(text_of(label), **filed)
            self.facts[label] = Fact(stored, (label,), space, health, seat)
        else:
            with pytest.raises(RemoteError, match="GRANT"):
                self.seats[seat].store(text_of(label), **filed)

    @precondition(lambda self: self.facts)
    @rule(data=st.data())
    def correct(self, data):
        fact, label = self.pick(data), next(self.labels)
        new = self.person.correct(id=fact.id, text=text_of(label))["id"]
        self.facts[fact.labels[0]] = replace(
            fact, id=new, labels=(*fact.labels, label), writer=None
        )

    @precondition(lambda self: self.facts)
    @rule(data=st.data())
    def class_as_health(self, data):
        self.person.set_sensitivity(id=(fact := self.pick(data)).id, sensitivity="health")
        self.facts[fact.labels[0]] = replace(fact, health=True)

    @precondition(lambda self: self.facts)
    @rule(data=st.data(), seat=seats)
    def forget(self, data, seat):
        fact = self.pick(data)
        copies = (backup.get(fact.labels[0], fact) for backup in self.backups.values())
        if any(copy.labels != fact.labels for copy in copies):
            seat = None  # a mind could not take the person's corrections out of the backups
        if seat in (None, fact.writer) and self.may(seat, "forget", fact.space):
            assert self.seats[seat].forget_memory(id=fact.id)["forgotten"] == len(fact.labels)
            self.forgotten[fact.labels[0]] = self.facts.pop(fact.labels[0])
        else:
            with pytest.raises(RemoteError, match=r"GRANT|No memory"):
                self.seats[seat].forget_memory(id=fact.id)

    @precondition(lambda self: self.forgotten)
    @rule(data=st.data())
    def import_what_was_forgotten(self, data):
        label = data.draw(st.sampled_from(sorted(self.forgotten)))
        [answer] = self.person.import_records(records=[{"text": text_of(label)}])["outcomes"]
        assert answer["outcome"] == "rejected"

    @rule()
    def back_up(self):
        self.backups[self.person.backup()["name"]] = dict(self.facts)

    @rule(data=st.data())
    def restore(self, data):
        kept = {backup["name"] for backup in self.person.list_backups()["backups"]}
        names = sorted(kept & self.backups.keys())
        name = names[data.draw(st.integers(0, len(names) - 1))]
        now = self.backups[self.person.restore(name=name)["previous"]] = self.facts
        self.facts = {
            label: replace(fact, health=fact.health or now.get(label, fact).health)
            for label, fact in self.backups[name].items()
            if label not in self.forgotten
        }

    @rule()
    def purge(self):
        assert self.machine.json("purge")["ok"]
        for fact in self.forgotten.values():
            assert [label for label in fact.labels if self.machine.files_holding(label)] == []
        assert all(self.machine.files_holding(fact.text) for fact in self.facts.values())

    @rule(how=st.sampled_from([signal.SIGTERM, signal.SIGKILL]))
    def restart(self, how):
        self.machine.restart(how)

    @invariant()
    def each_sees_just_what_the_model_says(self):
        for seat, client in self.seats.items():
            if not (self.may(seat, "recall_ordinary") or self.may(seat, "recall_health")):
                with pytest.raises(RemoteError, match="GRANT"):
                    everything(client)
                continue
            expected = {fact.id: fact.text for fact in self.facts.values() if self.sees(seat, fact)}
            assert {memory["id"]: memory["text"] for memory in everything(client)} == expected
            assert set(client.found("parcel at the depot", top_k=100)) == set(expected.values())

    @invariant()
    def each_history_is_whole(self):
        for fact in self.facts.values():
            revisions = self.person.history(id=fact.id)["revisions"]
            assert [one["text"] for one in revisions] == list(map(text_of, fact.labels))


def test_the_services_agree_with_a_plain_model(new_machine):
    effort = settings(
        max_examples=times(2, 25),
        stateful_step_count=times(20, 50),
        phases=[Phase.generate],  # shrinking would start the services hundreds of times
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(lambda: Household(new_machine())), settings=effort)
