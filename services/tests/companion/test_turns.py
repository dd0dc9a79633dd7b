"""The loop, against an endpoint that misbehaves; and what is learned from a turn."""

import json

import pytest

from tests.support.machine import eventually, texts
from tests.support.model import DONE, calls, cut_off, event, fails, raw, stalls, too_long
from yantrik.shell.companion.grounding import is_grounded
from yantrik.shell.companion.model_turn import MAX_ROUNDS
from yantrik.surface.client import RemoteError

KEEP = ("remember", {"text": "The boiler model is 4417"})


def facts(*sentences, kind="note"):
    return json.dumps({"facts": [{"text": text, "kind": kind} for text in sentences]})


def test_a_failing_endpoint_gives_a_clear_error_and_the_conversation_goes_on(companion):
    machine, endpoint = companion.machine, companion.endpoint
    companion.say("My name is Ada", "Hello, Ada.", session="s")
    endpoint.script(fails(429, retry_after=0), "There you are.")
    assert machine.run("chat", "-m", "Are you there?").stdout == "There you are.\n"

    companion.configure(timeout_seconds=0.5)
    half_a_call = calls(KEEP).parts[:-2]
    for reply in (
        stalls("Well"),
        cut_off("Well"),
        raw(b"<html>Bad gateway</html>"),
        raw(b"data: {broken\n\n"),
        raw(b"".join(half_a_call)),
        raw(event({}, "stop") + DONE),
        fails(429, retry_after=3600),
    ):
        endpoint.script(reply)
        failed = machine.run("chat", "--session", "s", "-m", "Lost words", code=1)
        assert failed.stderr.startswith("Error: ")
    assert companion.memory.memory_stats()["active"] == 0

    companion.configure()
    companion.say("Who am I?", session="s")
    roles = [message["role"] for message in companion.last["messages"]]
    assert roles == ["system", "user", "assistant", "user"]


def test_bad_tool_calls_are_answered_and_a_loop_is_ended(companion):
    result = companion.say(
        "Keep it",
        calls(("remember", '{"text": "The boi'), ("remember", {"txt": "x"}), ("remember", "[]")),
        calls(KEEP),
        "Kept.",
    )
    assert [tool["outcome"] for tool in result["tools"]] == ["refused"] * 3 + ["stored"]
    assert "Did you mean 'text'?" in result["tools"][1]["error"]
    sent = companion.last["messages"]
    for call in (call for message in sent for call in message.get("tool_calls", ())):
        assert isinstance(json.loads(call["function"]["arguments"]), dict)

    result = companion.say("Count", *[calls(("memory_stats", {}))] * (MAX_ROUNDS + 1))
    assert len(result["tools"]) == MAX_ROUNDS
    assert "stopped" in result["notices"][0]

    result = companion.say("Tell me a story", too_long("Once upon"))
    assert (result["text"], "cut short" in result["notices"][0]) == ("Once upon", True)
    other = ("remember", {"text": "The shed is painted green"})
    cut = raw(b"".join([*calls(other).parts[:-2], event({}, "length"), DONE]))
    assert companion.say("Keep this too", cut)["tools"] == []

    result = companion.say("Hello", fails(400, "this model does not support tools"), "Hi.")
    assert (result["text"], "no tools" in result["notices"][0]) == ("Hi.", True)


def test_a_model_that_repeats_itself_is_stopped_and_a_long_list_is_not(companion):
    result = companion.say("Tell me a story", stalls("Well. " + "And then it rained again. " * 200))
    assert "repeating itself" in result["notices"][0]
    assert len(result["text"]) < 2000
    assert companion.endpoint.hung_up.wait(60)
    listed = "\n".join(
        f"{day}. {'It rained, and then it rained again. ' * 4}!" for day in range(99)
    )
    assert companion.say("And each day?", listed)["text"] == listed


def test_an_answer_streams_and_can_be_stopped(companion):
    shell = companion.shell
    turn = companion.say("Tell me a story", stalls("Once upon a time"), wait=False, session="s")

    def heard():
        news = shell.follow(turn=turn["turn"])
        return "".join(texts(news["events"])) == "Once upon a time" and news

    assert eventually(heard)["result"] is None
    with pytest.raises(RemoteError, match="still answering"):
        companion.say("Hello?", session="s")
    shell.stop(turn=turn["turn"])
    assert companion.endpoint.hung_up.wait(60)
    assert companion.say("Hello?", session="s")["text"] == "Okay."


def test_it_talks_on_without_memory_and_says_so(companion):
    companion.memory.store("The spare key is under the blue flowerpot")
    companion.machine.halt("grants")
    result = companion.say("Where is the spare key?")
    assert "grants service is not running" in result["notices"][0]
    assert "flowerpot" not in companion.prompt
    assert companion.offered == set()
    companion.machine.launch("grants")
    companion.say("Where is the spare key?")
    assert "flowerpot" in companion.prompt
    companion.machine.halt("memory")
    assert "memory service is not running" in companion.say("Hello")["notices"][0]


def test_facts_are_learned_as_provisional_and_only_from_what_the_person_said(companion):
    endpoint, memory = companion.endpoint, companion.memory
    memory.store("The spare key is under the blue flowerpot")
    endpoint.script_json(
        "```json\n"
        + facts("The user's sister Ines lives in Porto", "The user owns a yacht", kind="identity")
        + "\n```"
    )
    said = "My sister Ines lives in Porto. Where is the spare key?"
    done = companion.machine.run("chat", "-m", said)
    assert "noted" in done.stderr
    assert "flowerpot" not in str(endpoint.requests[-1])
    [learned] = memory.list_memories(writer="companion")["memories"]
    assert learned["text"] == "The user's sister Ines lives in Porto"
    assert (learned["kind"], learned["flags"]) == ("identity", ["provisional"])

    memory.forget_topic(topic="zeppelin", confirm=True)
    moved = "The user keeps bees in Leeds"
    for said, output in (
        ("I keep bees in Leeds", "Sure! The user keeps bees."),
        ("I keep bees in Leeds", '{"facts": "bees"}'),
        ("I keep bees in Leeds", '{"facts": [7, {"text": ["bees"]}, null]}'),
        ("I keep bees in Leeds", too_long(facts(moved))),
        ("I keep bees in Leeds", fails(400)),
        ("My zeppelin is moored at the pier", facts("The user's zeppelin is moored at the pier")),
        ("Off the record: I keep bees in Leeds", facts(moved)),
    ):
        endpoint.script_json(output)
        assert companion.say(said)["learned"] == []
    assert memory.memory_stats()["active"] == 2
    assert texts(companion.say("I keep bees in Leeds")["learned"]) == [moved]


@pytest.mark.parametrize(
    ("fact", "said", "grounded"),
    [
        ("The user lives in Oslo", "I live in Oslo and don't drive", True),
        ("The user does not drive", "I live in Oslo and don't drive", True),
        ("The user drives", "I live in Oslo and don't drive", False),
        ("The user does not like tea", "I like tea", False),
        ("The user lives in Bergen", "I live in Oslo", False),
        ("The user's locker is 14", "My locker is 41", False),
        ("The user is allergic to nuts", "Am I allergic to nuts?", False),
        ("The user is allergic to nuts", "Can you remember that I'm allergic to nuts?", True),
        ("The user's name is Ada", "Hi, I'm Ada, what can you do?", True),
        ("The user runs Python 3.12", "I run Python 3.12. Is it old?", True),
        ("The user", "I am here", False),
        ("...", "...", False),
    ],
)
def test_a_fact_is_grounded_only_if_the_person_stated_it(fact, said, grounded):
    assert is_grounded(fact, said) is grounded
