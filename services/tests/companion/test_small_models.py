"""What a small model is offered, and what the person is told that no model did or saw."""

import json

from tests.support.machine import texts


def choice(tool, **arguments):
    return json.dumps({"tool": tool, "arguments": arguments})


def offered(request):
    options = request["response_format"]["json_schema"]["schema"]["anyOf"]
    return {one["properties"]["tool"]["const"]: one["properties"]["arguments"] for one in options}


def test_a_small_model_gets_few_tools_held_to_their_schemas_after_an_unchanged_start(companion):
    companion.configure(small=True)
    endpoint = companion.endpoint
    endpoint.script_json(
        choice("new_note", name="Shopping", text="milk"), choice("system_resources")
    )
    assert (
        companion.say("make a note called Shopping with milk in it", session="s")["text"] == "Done."
    )
    result = companion.say("how much disk space is left?", session="s")
    assert (result["text"].partition("\n")[0], result["tools"][0]["text"]) == (
        "I found this:",
        "os_act: done (system resources)",
    )

    endpoint.script_json(choice("read_note", name="Shopping"))
    told = companion.say("can you read the Shopping note?", "It has milk. Ask Zora.")["text"]
    assert told.partition("\n")[0] == "It has milk."

    note, disk, _, answer = endpoint.requests
    assert all(len(offered(request)) <= 5 for request in (note, disk))
    assert offered(note)["new_note"]["required"] == ["name"]
    names = offered(note)["new_note"]["properties"]["name"]["enum"]
    assert ("Shopping" in names, "Shopping list" in names) == (True, False)
    assert "new_note" not in offered(disk)
    assert note["messages"][:-1] == disk["messages"][:-1]
    assert not any("tools" in request for request in endpoint.requests)
    assert "You looked, and found this" in answer["messages"][-1]["content"]
    assert "text: milk" in told


def test_with_a_small_model_plain_requests_are_done_by_code_and_no_claim_stands_alone(start):
    companion = start("brain")
    companion.configure(small=True)
    companion.say("remember that the spare key is under the flowerpot")
    assert companion.say("remind me to stretch in 20 minutes")["model"] is None
    assert companion.endpoint.requests == []
    assert texts(companion.memory.list_memories()["memories"]) == [
        "The spare key is under the flowerpot"
    ]
    assert "flowerpot" in companion.say("Where is the spare key?")["text"]
    assert companion.endpoint.requests == []
    invented = companion.say("What is my brother called?", "He is called Alvaro.")
    assert invented["text"] == "I do not remember that."
    result = companion.say("order me a pizza", "I have ordered it.")
    assert result["notices"] == ["No action was taken."]


def test_the_person_is_told_what_a_model_did_not_do_and_could_not_see(start):
    companion = start("brain")
    result = companion.say("Tomorrow at 9 remind me to ring the bank", "I will.", session="s")
    assert result["notices"] == ["No reminder was set."]

    companion.use("set_reminder", text="Collect the insulin", at="every Monday at 9", session="s")
    assert "insulin" in companion.say("what are my reminders?", session="s")["text"]
    companion.memory.store("I am allergic to penicillin")
    result = companion.say("what am I allergic to?", "I do not know.", session="s")
    assert "penicillin" in result["private"][0]
    companion.say("Thanks anyway", session="s")
    assert "I do not know." in companion.prompt
    assert "penicillin" not in str(companion.endpoint.requests)
    assert "insulin" not in companion.prompt
