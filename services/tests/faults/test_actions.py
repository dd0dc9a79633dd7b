"""Every action, called with awkward arguments of the right types, is done or refused in words."""

import random
from collections import Counter

import pytest

from tests.faults import junk
from tests.faults.effort import SEED, times
from tests.support.machine import ALL_GRANTS
from tests.support.vault import PASSPHRASE
from yantrik.surface.client import Client, RemoteError

# These wait on purpose, for as long as they are told to.
WAITS = {"wait", "seconds"}
# After either of these, most other actions would be refused at once.
SHUT_OUT = {"incognito", "lock"}


class Arguments:
    """Follows a schema, and uses the strings of earlier answers so that ids are often real."""

    def __init__(self, chance):
        self._chance, self._heard = chance, {}

    def hear(self, answer, name=""):
        if isinstance(answer, dict):
            for key, member in answer.items():
                self.hear(member, key)
        elif isinstance(answer, list):
            for member in answer:
                self.hear(member, name)
        elif isinstance(answer, str) and name in ("id", "name", "text"):
            self._heard[name] = [*self._heard.get(name, [])[-8:], answer]

    def of(self, schema, definitions, name=""):
        chance = self._chance
        if "$ref" in schema:
            return self.of(definitions[schema["$ref"].rpartition("/")[2]], definitions, name)
        if "anyOf" in schema:
            return self.of(chance.choice(schema["anyOf"]), definitions, name)
        if "enum" in schema:
            return chance.choice(schema["enum"])
        if "properties" in schema:
            return {
                key: self.of(field, definitions, key)
                for key, field in schema["properties"].items()
                if key in schema.get("required", ()) or (key not in WAITS and chance.random() < 0.2)
            }
        if schema.get("type") == "array":
            return [self.of(schema["items"], definitions, name) for _ in range(chance.randrange(3))]
        return chance.choice(self._scalars(schema, name))

    def _scalars(self, schema, name):
        match schema.get("type"):
            case "string":
                sort = "id" if name in ("a", "b", "ids", "memory_id", "supersedes") else name
                heard = self._heard.get(sort)
                return heard if heard and self._chance.random() < 0.7 else junk.WORDS
            case "integer" | "number":
                edges = [schema[edge] for edge in ("minimum", "maximum") if edge in schema]
                return [*junk.NUMBERS, *edges * 6]
            case "boolean":
                return True, False
            case "object":
                return [{self._chance.choice(junk.WORDS): junk.value(self._chance)}, {}]
        return [junk.value(self._chance), None]


@pytest.mark.parametrize("service", ["memory", "grants", "brain", "vault"])
def test_no_arguments_cause_a_fault_or_a_store_that_will_not_open(stopped, service):
    machine = stopped.launch(*{"grants", service})
    chance, token = random.Random(SEED), machine.token("stranger", *ALL_GRANTS)
    socket, arguments = machine.home / f"run/{service}.sock", Arguments(chance)
    faults, done = {}, Counter()
    with Client(socket) as person, Client(socket, token=token) as mind:
        if service == "vault":
            person.act("init", passphrase=PASSPHRASE)
        actions = [a for a in person.call("app.describe")["actions"] if a["name"] not in SHUT_OUT]
        for _ in range(times(6, 100)):
            for action in chance.sample(actions, len(actions)):
                name, schema = action["name"], action["parameters"]
                args = arguments.of(schema, schema.get("$defs"))
                try:
                    arguments.hear((mind if chance.random() < 0.2 else person).act(name, **args))
                    done[name] += 1
                except RemoteError as error:
                    if "hit a fault" in str(error):
                        faults[name] = args
    assert faults == {}, machine.log.read_text()[-6000:]
    assert len(done) > len(actions) / 3
    machine.restart()
    assert "Traceback" not in machine.log.read_text()
    with Client(socket) as person:
        assert person.call("rpc.health")["ok"]
