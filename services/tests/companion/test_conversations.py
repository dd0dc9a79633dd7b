"""Conversations outlive a restart, and fall under forgetting like any source."""

import json
import signal

import pytest

from tests.support.machine import eventually, texts
from tests.support.model import calls, fails, stalls
from yantrik.surface.client import RemoteError

KEY = "The spare key is under the blue flowerpot"


def shown(companion, session="s"):
    exchanges = companion.shell.resume(session=session)["exchanges"]
    return [(one["said"], one["answer"]) for one in exchanges]


def restart(companion, service):
    companion.machine.halt(service)
    companion.machine.launch(service)


def test_a_conversation_is_whole_after_a_restart_though_the_model_gets_only_its_end(companion):
    companion.configure(context_characters=500)
    long = "\n\n".join(
        f"{n}.  Knead the dough {n * 7} times,\n    then *rest* it." for n in range(500)
    )
    past = [
        ("How do I make sourdough?", long),
        *((f"And step {n}?", f"Step {n}.") for n in range(4)),
    ]
    for said, answer in past:
        companion.say(said, answer, session="s")
    companion.say("Tell me of Lisbon's trams", "They are yellow.")
    for service in ("shell", "memory"):
        restart(companion, service)
    assert shown(companion) == past

    companion.say("Go on", session="s")
    assert ("Step 3." in companion.prompt, "Knead" in companion.prompt) == (True, False)
    machine = companion.machine
    listed = machine.json("conversations")["conversations"]
    assert [(one["title"], one["exchanges"]) for one in listed] == [
        ("How do I make sourdough?", 6),
        ("Tell me of Lisbon's trams", 1),
    ]
    assert "Lisbon" in machine.run("conversations", "trams").stdout
    assert "sourdough" not in machine.run("conversations", "trams").stdout
    assert long in machine.run("conversations", "--show", "s").stdout
    assert "yantrik:companion" in machine.run("source", "list").stdout

    hit = companion.memory.recall(query="Lisbon trams")["hits"][0]
    assert hit["source"]["path"] == f"yantrik:companion/{listed[1]['session']}"
    assert companion.memory.answer(query="What colour are Lisbon's trams?")["hits"] == []
    assert "cannot be shared" in machine.run("source", "share", "yantrik:companion", code=2).stderr
    reader = machine.mind("reader", "recall_ordinary", "recall_private")
    assert reader.recall(query="Lisbon trams")["hits"] == []


def test_clear_keeps_a_conversation_and_delete_erases_it(companion):
    machine = companion.machine
    companion.say("Plan my trip to Tromsø", "Pack a parka.", session="s")
    ended = companion.shell.clear(session="s")["session"]
    assert shown(companion) == []
    companion.say("Anything else?", session=ended)
    assert "parka" in companion.prompt

    assert "--yes" in machine.run("conversations", "--delete", ended, code=2).stderr
    machine.run("conversations", "--delete", "nonesuch", "--yes", code=4)
    assert machine.files_holding("Pack a parka")
    assert machine.json("conversations", "--delete", ended, "--yes") == {"exchanges": 2}
    machine.run("purge")
    assert shown(companion, ended) == []
    assert machine.files_holding("Pack a parka") == []


def test_forgetting_a_memory_takes_the_answers_that_may_repeat_it_in_other_words(companion):
    memory, machine = companion.memory, companion.machine
    key, name = memory.store(KEY), memory.store("My name is Ada Quill", kind="identity")
    companion.say("Where is the spare key?", "Sous le pot bleu.", session="key")
    companion.say("Say hello", "Hello, Ms Quill.", session="s")
    companion.say("What is six times seven?", "Forty-two.", session="s")
    machine.run("backup")
    restart(companion, "shell")
    assert machine.files_holding("pot bleu")

    for forgotten in (key, name):
        memory.forget_memory(id=forgotten)
    machine.run("purge")
    assert shown(companion, "key") == [("Where is the spare key?", "")]
    assert shown(companion) == [("Say hello", ""), ("What is six times seven?", "Forty-two.")]
    assert machine.files_holding("pot bleu") == machine.files_holding("Quill") == []

    companion.say("My zeppelin is moored at the pier", "What a fine airship.", session="z")
    memory.forget_topic(topic="zeppelin", confirm=True, closeness=1)
    assert shown(companion, "z") == []
    companion.say("What is a zeppelin?", "A rigid balloon.", session="z")
    assert shown(companion, "z") == [("What is a zeppelin?", "A rigid balloon.")]


def test_an_answer_is_not_kept_if_its_memory_was_forgotten_while_it_was_written(companion):
    key = companion.memory.store(KEY)

    def meanwhile(body):
        companion.memory.forget_memory(id=key)
        return "Sous le pot bleu."

    companion.say("Where is the spare key?", meanwhile, session="s")
    assert shown(companion) == [("Where is the spare key?", "")]
    assert companion.machine.files_holding("pot bleu") == []


def test_what_is_off_the_record_and_what_follows_from_it_stay_out_of_the_files(companion):
    companion.say("Good morning", "A fine one.", session="s")
    companion.say("Off the record, I may resign", "I see.", session="s")
    result = companion.say("What should I tell my boss?", "That you resign.", session="s")
    assert "not kept" in result["notices"][0]
    assert len(shown(companion)) == 3
    assert companion.machine.files_holding("resign") == []
    assert companion.machine.files_holding("A fine one")


def test_what_ran_is_shown_although_the_model_then_fails(companion):
    note = {"app": "notes", "action": "new_note", "args": {"name": "Packing"}}
    companion.endpoint.script(calls(("os_act", note)), fails(500, "out of memory"))
    done = companion.machine.run("chat", "--session", "s", "-m", "Start a packing note", code=1)
    assert 'os_act: done (notes new_note {"name": "Packing"})' in done.stderr
    assert ("stays done" in done.stderr, "Try again" in done.stderr) == (True, False)

    restart(companion, "shell")
    [exchange] = companion.shell.resume(session="s")["exchanges"]
    assert [line["type"] for line in exchange["lines"]] == ["tool", "error"]
    companion.say("Did that work?", session="s")
    assert "new_note" in companion.prompt


def test_nothing_vanishes_during_an_answer_or_while_the_memory_is_away(companion):
    shell = companion.shell
    turn = companion.say("Tell me a story", stalls("Once upon a time"), wait=False, session="s")
    eventually(lambda: "".join(texts(shell.follow(turn=turn["turn"])["events"])).endswith("time"))
    assert shell.resume(session="s")["running"] == {"said": "Tell me a story", "turn": turn["turn"]}
    shell.stop(turn=turn["turn"])
    eventually(lambda: shown(companion) == [("Tell me a story", "Once upon a time")])

    companion.machine.halt("memory")
    companion.say("Are you there?", "Still here.", session="s")
    companion.say("Please wipe all that you know about the zeppelin", session="other")
    assert "not running" in shell.resume(session="s")["trouble"]
    companion.machine.launch("memory")
    eventually(lambda: companion.machine.files_holding("Still here."))
    assert len(shown(companion, "other")) == 1
    assert companion.machine.files_holding("zeppelin") == []
    restart(companion, "shell")
    assert [said for said, _ in shown(companion)] == ["Tell me a story", "Are you there?"]


def test_an_export_brings_conversations_to_a_machine_that_has_its_own(companion, tmp_path):
    machine = companion.machine
    companion.say("Plan my trip to Tromsø", "Pack a parka.", session="s")
    lines = machine.run("export").stdout
    old_ids = {one["id"] for one in map(json.loads, lines.splitlines()) if "id" in one}
    machine.run("source", "remove", "yantrik:companion", "--yes")
    for old in old_ids:  # as from another machine, so that no tombstone names them
        lines = lines.replace(old, old[::-1])
    companion.say("Good morning", session="s")
    (tmp_path / "other.jsonl").write_text(lines)
    machine.run("import", str(tmp_path / "other.jsonl"))
    own, brought = machine.json("conversations")["conversations"]
    assert own["session"] == "s"
    assert shown(companion, brought["session"]) == [("Plan my trip to Tromsø", "Pack a parka.")]


def test_only_the_person_reaches_conversations(companion):
    companion.say("Good morning", session="s")
    mind = companion.machine.mind("reader", "recall_ordinary", "recall_private", "forget")
    assert companion.memory.read_conversation(session="s")["exchanges"]
    for action in ("read_conversation", "end_conversation", "delete_conversation"):
        with pytest.raises(RemoteError, match="GRANT"):
            getattr(mind, action)(session="s")


def test_an_approved_command_is_on_record_even_if_the_shell_dies_while_it_runs(companion):
    command = {"command": "touch begun; sleep 5"}
    run = calls(("os_act", {"app": "terminal", "action": "run", "args": command}))
    companion.say("Run it", run, session="s", wait=False, attended=True)
    [request] = eventually(lambda: companion.shell.approvals()["approvals"])
    companion.shell.approve(id=request["id"])
    eventually((companion.house / "begun").exists)
    companion.machine.halt("shell", signal.SIGKILL)
    companion.machine.launch("shell")
    [exchange] = companion.shell.resume(session="s")["exchanges"]
    assert "touch begun" in exchange["lines"][0]["text"]
