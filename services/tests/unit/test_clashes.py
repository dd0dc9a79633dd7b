"""The judge on pairs of facts. `make bench-models` has the rates."""

import pytest

from yantrik.memory.conflicts.detector import Detector, Side
from yantrik.memory.model.records import Memory
from yantrik.memory.text import differences


@pytest.fixture
def clash(reader):
    def side(text, at):
        times = dict.fromkeys(("at", "event_start", "event_end", "recorded_at"), at)
        filing = {"kind": "user", "type": "semantic", "domain": "general", "namespace": "default"}
        memory = Memory(id=str(at), text=text, importance=0.5, writer="person", **filing, **times)
        return Side(memory, 0, reader.embedder.passages(text)[0])

    def clashes(older, newer):
        pair = side(older, 0), side(newer, 9e3)
        return bool(Detector(reader).clashing([(pair, float(pair[0].vector @ pair[1].vector))]))

    return clashes


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Audit is on 12 March", "Audit is on 13 March"),
        ("I drink coffee", "I stopped drinking coffee"),
        ("I work at Brightmoor", "I now work at Calloway"),
        ("Dana lives in Porto", "Dana moved to Leeds last month"),
        ("dana lives in tromso", "dana lives in aberdeen"),
        ("The API listens on 8080", "API port is 9090"),
        ("We use Postgres for billing", "Billing switched to MySQL"),
        ("Omar's manager is Petra", "Omar reports to Luis"),
        ("Ilse owns billing", "Tomas owns billing now"),
        ("Maya: I live in Denver", "Maya lives in Austin"),
        ("Jo is new. She lives in Rome.", "Jo lives in Oslo"),
        ("We use Black for formatting", "We use Ruff for formatting"),
        ("Nora is the treasurer", "Paul has replaced Nora as treasurer"),
        ("State is managed with Redux", "Redux was replaced by Zustand"),
        ("The rent is 750", "My landlord raised the rent to 800"),
        ("The project codename is Falcon", "Falcon is now called Osprey"),
        ("Tickets are triaged by Noor", "Eli triages the tickets"),
        ("I walk to school", "I cycle to school these days"),
        ("Das Audit ist am 12. März", "Das Audit ist am 13. März"),
        ("会议在下午3点开始", "会议在下午4点开始"),
    ],
)
def test_a_changed_value_is_flagged(older, newer, clash):
    assert clash(older, newer)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("Always squash merges in tern", "Never squash merges in tern"),
        ("I'm vegetarian", "I'm not vegetarian any more"),
        ("Telemetry is enabled", "Telemetry is disabled"),
        ("I smoke", "I quit smoking"),
    ],
)
def test_a_denial_is_flagged_in_either_order(older, newer, clash):
    assert clash(older, newer)
    assert clash(newer, older)


HARMLESS = {
    "other attribute": ("Heron build needs Node 22", "Heron tests need Redis"),
    "other role": ("Ilse maintains billing", "Ilse reviews search"),
    "other subject": ("Dana lives in Porto", "Omar lives in Leeds"),
    "other speaker": ("Maya: I live in Denver", "Leo: I live in Austin"),
    "other scope": ("Telemetry is enabled in staging", "Telemetry is disabled in production"),
    "list": ("I like tea", "I like jazz"),
    "tickets": ("Ticket 41 was closed", "Ticket 42 was closed"),
    "deploys": ("Deploy 17 of heron went out", "Deploy 18 of heron went out"),
    "parcels": ("Parcel 3 reached the depot", "Parcel 4 reached the depot"),
    "beehives": ("Beehive 1 stands by the east fence", "Beehive 2 stands by the east fence"),
    "teams": ("Team 1 chose pnpm", "Team 2 chose yarn"),
    "other topic": ("Atlas: the database is Postgres", "Borealis: the database is MySQL"),
    "other owner": ("The timeout is 5 seconds", "The importer has a 60 second timeout"),
    "retired person": ("Dad is retired", "Dad is available"),
    "past events": ("We went to Rome in 2019", "We went to Rome in 2023"),
    "clock spelling": ("The call is at 3pm", "The call is at 15:00"),
    "number spelling": ("I have two cats", "I have 2 cats"),
    "more specific": ("Dana lives in Porto", "Dana lives in Portugal"),
    "exception": ("I drink coffee", "I don't drink coffee after 3pm"),
    "question": ("Is the audit on 12 March?", "The audit is on 13 March"),
    "guess": ("I live in Porto", "I might move to Leeds"),
    "condition": ("When heron cannot bind port 8080, stop the server", "Heron uses port 8080"),
    "a change of something else": ("I live at 12 Elm Street", "got a new mobile number"),
    "another language": (
        "Ticket 41 ist geschlossen, Frist 3. Mai",
        "Ticket 42 ist geschlossen, Frist 4. Mai",
    ),
}


@pytest.mark.parametrize(("older", "newer"), HARMLESS.values(), ids=HARMLESS)
def test_facts_that_can_both_be_true_are_left_alone(older, newer, clash):
    assert not clash(older, newer)


@pytest.mark.parametrize(
    ("older", "newer", "reason"),
    [
        ("Audit is on 12 March", "audit is on 13 March.", '"12" against "13"'),
        ("I live in Leeds", "I live in New York", '"Leeds" against "New York"'),
        ("I play the violin", "on cello now", "the newer seems to change what the older says"),
        ("My pay is 52k", "My pay is a month", "the newer seems to change what the older says"),
        ("I drink tea", "I never drink tea", "the newer seems to change what the older says"),
    ],
)
def test_the_reason_quotes_the_values_only_if_they_are_all_that_differs(older, newer, reason):
    assert differences.describe(older, newer) == reason
