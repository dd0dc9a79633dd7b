"""`yantrik` on a pty, as a person uses it."""

import json

from tests.support.machine import eventually, texts
from tests.support.model import calls, stalls
from tests.support.vault import Terminal

YOU = "you> "
UP, PASTE, PASTED = "\x1b[A", "\x1b[200~", "\x1b[201~"


def opened(companion):
    companion.machine.env |= {"TERM": "xterm", "SHELL": "/bin/sh"}
    return Terminal(companion.machine, "exec yantrik")


def test_a_conversation_with_its_slash_commands_history_and_commands(start):
    companion = start("brain")
    endpoint, memory = companion.endpoint, companion.memory
    memory.store("The spare key is under the blue flowerpot")
    companion.machine.brain.set_reminder(text="Water the ferns", at="now")
    endpoint.script("Under a pot.\x1b]0;pwned\x07", "Still there.", stalls("Once upon"), "Nice.")
    bees = {"facts": [{"text": "The user keeps bees in Leeds", "kind": "note"}]}
    endpoint.script_json("{}", "{}", json.dumps(bees))

    terminal = opened(companion)
    terminal.answer(YOU, "Where is the spare key?\r").answer(YOU, "/why\r")
    assert "1 thing needs you" in terminal.screen
    terminal.answer(YOU, f"{UP}{UP}\r").answer(YOU, "Tell me a story\r")
    terminal.answer("Once upon", "\x03").answer(YOU, "I keep bees in Leeds\r")
    terminal.answer(YOU, "/forget\r").answer("for good?", "y\r")
    terminal.answer(YOU, "/urges\r").answer(YOU, "!echo $((6 * 7)); exit 3\r")
    terminal.answer(YOU, "/wy\r").answer(YOU, "/incognito\r").answer("incognito> ", "/incognito\r")
    terminal.answer(YOU, f"{PASTE}/etc/fstab says\r!touch ~/pasted{PASTED}\r")
    screen = terminal.answer(YOU, "\x04").finish()

    for expected in (
        *("Under a pot.", "Recalled for this message", "blue flowerpot", "Still there."),
        *("The user keeps bees", "Forgot 1 memory", "Water the ferns", "42", "exit code 3"),
        "Try /why",
    ):
        assert expected in screen
    assert "\x1b]0;pwned" not in screen
    assert endpoint.hung_up.is_set()
    assert texts(memory.list_memories()["memories"]) == [
        "The spare key is under the blue flowerpot"
    ]
    assert companion.prompt.endswith("/etc/fstab says\n!touch ~/pasted")
    assert not (companion.house / "pasted").exists()
    assert companion.machine.files_holding("Tell me a story")
    assert companion.machine.files_holding("exit 3") == []

    # It goes on where it was left, until /clear.
    terminal = opened(companion).answer(YOU + "\x1b[0m", "/clear\r")
    assert "/etc/fstab says" in terminal.screen
    terminal.answer("new conversation", "/conversations fstab\r")
    assert companion.shell.resume(session="terminal")["exchanges"] == []
    [ended] = memory.list_conversations()["conversations"]
    terminal.answer("/resume NAME", f"/resume {ended['session']}\r").answer(
        "touch ~/pasted", "And now?\r"
    )
    terminal.answer("Okay.", "/quit\r").finish()
    assert "/etc/fstab says" in companion.prompt


def test_approvals_and_proposals_are_put_to_the_person_in_the_terminal(companion):
    mark = companion.house / "made"
    run = calls(("os_act", {"app": "terminal", "action": "run", "args": {"command": "touch made"}}))
    lease = companion.memory.store("The old lease ends in March")

    def after_a_typed_yes(body):
        terminal.answer("", "y\r")
        eventually(lambda: terminal.answer("", "") and "y\r\n" in terminal.screen[-20:])
        return run

    forget = calls(("forget_memory", {"id": lease}))
    companion.endpoint.script(after_a_typed_yes, "Left it.", run, "Made it.", forget, "Asked.")
    terminal = opened(companion)
    terminal.answer(YOU, "Make the file\r")
    eventually(lambda: companion.shell.approvals()["approvals"])
    terminal.answer("Allow it, once?", "\r").answer(YOU, "")
    assert 'command: "touch made"' in terminal.screen
    assert "declined" in companion.prompt
    assert not mark.exists()

    terminal.answer("", "Yes, do make it\r").answer("Allow it, once?", "y\r")
    terminal.answer(YOU, "Forget the lease\r").answer("Forget it for good?", "a\r")
    terminal.answer(YOU, "\x04").finish()
    assert mark.exists()
    assert companion.memory.memory_stats()["active"] == 0


def test_piped_lines_are_turns_and_run_no_command(companion):
    machine = companion.machine
    companion.endpoint.script("Hello, Ada.", "You are Ada.")
    done = machine.run(stdin="\ufeffI am Ada\r\n\r\nWho am I?\r\n/why\r\n")
    assert done.stdout.startswith("Hello, Ada.\nYou are Ada.\n")
    assert "1 earlier exchange" in done.stdout
    assert "terminal" in machine.run(stdin="!touch ~/piped\n", code=2).stderr
    assert not (companion.house / "piped").exists()
    assert "Usage:" in machine.run(code=2).stderr
