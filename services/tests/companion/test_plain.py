"""The companion with no language model: it does the thing, or says that it did not."""

from datetime import datetime, timedelta

import pytest

from tests.support.machine import texts
from yantrik.surface.client import RemoteError


@pytest.fixture
def plain(start):
    companion = start("brain", model=False)
    companion.reply = lambda text, session="s": companion.say(text, session=session)["text"]
    companion.facts = lambda: companion.memory.list_memories()["memories"]
    companion.reminders = lambda: companion.machine.brain.reminders()["reminders"]
    return companion


def test_it_remembers_in_the_persons_words_and_answers_from_all_that_they_may_see(plain):
    machine, reply = plain.machine, plain.reply
    done = machine.run("chat", "-m", "Please remember that the spare key is under the flowerpot")
    assert "yantrik setup" in done.stderr
    assert "will remember" in reply("I am allergic to penicillin")
    assert "will remember" in reply(
        "could you jot down that the iPad charger is in the loft, thanks"
    )
    assert texts(plain.facts()) == [
        "The iPad charger is in the loft",
        "I am allergic to penicillin",
        "The spare key is under the flowerpot",
    ]
    assert {(fact["writer"], fact["provisional"]) for fact in plain.facts()} == {("person", False)}
    assert plain.facts()[1]["sensitivity"] == "health"

    assert reply("what am I allergic to?").startswith("From memory:\n  I am allergic to penicillin")
    assert "under the flowerpot" in reply("Where did I hide the extra key?")
    assert "flowerpot" in plain.shell.why(session="s")["items"][0]["line"]
    assert "flowerpot" in reply("remind me where the spare key is")
    assert "penicillin" in reply("what do you know about me")
    for _ in range(2):  # the first asking is in the conversation by now, and is no answer
        assert "remember nothing" in reply("What is the capital of Peru?")
    assert plain.endpoint.requests == []


def test_no_command_is_filed_as_a_fact(plain):
    for command in (
        "Write me a poem about the sea",
        "email the quarterly report to Sam",
        "delete the old logs in /var/tmp",
        "i need you to book a table for four",
        "play some jazz",
        "open photoshop",
    ):
        assert "did no" in plain.reply(command), command
    assert "With a model" in plain.reply("Hello!")
    assert "not keep" in plain.reply("Off the record, my brother Rui lives in Faro")
    with pytest.raises(RemoteError, match="Slash commands"):
        plain.reply("/incognito")
    assert "Slash commands" in plain.machine.run("chat", "-m", "/incognito", code=2).stderr
    assert (plain.facts(), plain.reminders()) == ([], [])
    assert plain.machine.files_holding("Faro") == []
    assert plain.machine.files_holding("some jazz")

    assert plain.reply("could you bring up my notes").startswith("notes:")
    assert plain.machine.json("describe", "shell", program="yos")["state"]["open"] == ["notes"]
    assert "yantrik setup" in plain.shell.ask(text="Where is the spare key?")["text"]


def test_reminders_are_set_in_any_wording_and_a_missing_part_is_asked_for(plain):
    tomorrow = f"{datetime.now().astimezone() + timedelta(days=1):%F}"
    for words in (
        "Tomorrow at 9 remind me to ring the bank",
        "set reminder for tomorrow to eat",
        "don't forget to buy bread at 8",
    ):
        assert "I will remind you" in plain.reply(words)
    assert "When?" in plain.reply("remind me about the dentist")
    assert f"{tomorrow} at 09:00" in plain.reply("tomorrow at 9")
    assert "When?" in plain.reply("remind me to stretch", session="")
    assert "stretch" in plain.reply("in 20 minutes", session="").lower()
    assert "When?" in plain.reply("remind me to water the ferns")
    assert "remember nothing" in plain.reply("where did I park the car?")
    assert "I will remind" not in plain.reply("tomorrow at 9")
    due = {one["text"].lower(): one["due"][:16] for one in plain.reminders()}
    assert due.keys() == {"ring the bank", "eat", "buy bread", "the dentist", "stretch"}
    assert due["ring the bank"] == f"{tomorrow}T09:00"
    assert plain.facts() == []
    assert "dentist" in plain.reply("what are my reminders?")

    both = plain.reply("I parked on level 3 of the Quay car park. Remind me to pay in 2 hours.")
    assert ("I will remember" in both, "I will remind" in both) == (True, True)
    assert texts(plain.facts()) == ["I parked on level 3 of the Quay car park."]


def test_a_reminder_is_moved_skipped_and_ended_only_if_it_is_clear_which(plain):
    plain.reply("remind me to put the bins out every Tuesday at 7pm")
    plain.reply("remind me to call Ana tomorrow at 10")
    assert "at 16:00" in plain.reply("actually make it 4pm")
    bins = next(one for one in plain.reminders() if one["repeats"])
    assert bins["next"][1][:10] in plain.reply("skip the next bins reminder")
    for unclear in ("cancel the gym reminder", "cancel all my reminders"):
        assert "changed nothing" in plain.reply(unclear)
    assert len(plain.reminders()) == 2
    assert "unless you say yes" in plain.reply("stop reminding me about the bins")
    assert "cancelled" in plain.reply("yes please")
    assert "cancelled" in plain.reply("cancel the reminder to call Ana")
    assert plain.reminders() == []


def test_no_wanted_time_is_lost_without_a_yes(plain):
    for words in ("take my pills daily at 8am and 9pm", "pay the rent on the 1st of every month"):
        plain.reply(f"remind me to {words}")
    plain.reply("remind me to collect the insulin in 3 days")
    before = plain.reminders()
    assert len(before) == 3
    for words in (
        "don't cancel the insulin reminder",
        "cancel tomorrow's pills reminder",
        "skip tomorrow morning's pills reminder",
        "skip the pills reminder on Sunday",
        "change the evening pills reminder to 10pm",
        "move the rent reminder to the 3rd",
        "no",
        "yes",
    ):
        plain.reply(words)
        assert plain.reminders() == before, words
    assert "just once" in plain.reply("move the rent reminder to the 3rd")
    assert "I will remind you" in plain.reply("ok")
    assert plain.reminders() != before


def test_a_bare_off_the_record_covers_the_last_message_and_the_next(plain):
    plain.reply("My gym is Ironworks on Cobb Street")
    assert plain.say("that was off the record", session="s")["proposals"]
    assert "not keep" in plain.reply("I was diagnosed with narcolepsy in March")
    plain.reply("My daughter goes to Larchfield school. Don't tell anyone.")
    assert "will remember" in plain.reply("My sister Ines lives in Porto")
    assert plain.machine.files_holding("narcolepsy") == []
    assert plain.machine.files_holding("Larchfield") == []
    assert plain.machine.files_holding("Porto")


def test_forgetting_asks_first_and_its_request_is_not_kept(plain):
    plain.reply("The old lease ends in March")
    assert not plain.say("Forget it, I will look for the lease myself")["proposals"]
    plain.reply("My sister Ines lives in Porto")
    assert plain.say("no wait, forget what I just said", session="s")["proposals"]
    assert plain.say("please wipe everything about the zeppelin", session="s")["proposals"]
    ines, topic = plain.memory.forgetting_proposals()["proposals"]
    assert (ines["memory"]["text"], topic["topic"]) == (
        "My sister Ines lives in Porto",
        "the zeppelin",
    )
    assert len(plain.facts()) == 2
    assert plain.machine.files_holding("wipe everything") == []


def test_narrowed_grants_and_other_settings_still_apply(plain):
    plain.memory.store("The spare key is under the flowerpot")
    plain.grant("act")
    assert "did not do that" in plain.reply("remember that the shed is green")
    assert "flowerpot" not in plain.reply("Where is the spare key?")
    assert len(plain.facts()) == 1

    machine = plain.machine
    chosen = {"YANTRIK_LLM__BASE_URL": plain.endpoint.url, "YANTRIK_LLM__MODEL": "other"}
    assert machine.json("chat", "-m", "Hello", **chosen)["text"] == "Okay."
    assert plain.last["model"] == "other"
    assert "empty" in machine.run("chat", "-m", " ", code=2).stderr
    assert "16000" in machine.run("chat", "-m", "-", stdin="x" * 99_000, code=2).stderr
