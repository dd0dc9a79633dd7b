"""The person gets their private facts from the companion, and no model does."""

CODE, REMINDER = "The garage code is 7391", "Tell Ana that the alarm code is 5082"


def test_private_facts_are_told_with_no_model_and_never_sent_to_one(start):
    companion = start("brain", model=False)

    def reply(text):
        return companion.say(text, session="s")["text"]

    assert "will remember" in companion.say(f"Remember that {CODE}")["text"]
    companion.machine.brain.set_reminder(text=REMINDER, at="in 5 hours")
    companion.memory.store("The garage is painted green")
    assert CODE in reply("What is the garage code?")
    assert REMINDER in reply("What are my reminders?")
    assert CODE in str(companion.shell.resume(session="s"))

    companion.configure()
    reply("What is the code of the garage?")
    assert "painted green" in companion.prompt
    companion.use("recall", query="garage code", session="s")
    companion.use("brain_status", session="s")
    assert [code for code in ("7391", "5082") if code in str(companion.endpoint.requests)] == []

    companion.grant("recall_ordinary", "recall_private")
    reply("What is the code of the garage?")
    assert CODE in companion.prompt
