"""What a real interactive bash writes to its history file."""

import pytest

from machine.base import PERSON
from steps import at_a_terminal

PRIVATE = [
    "yantrik remember 'private'",
    "yantrik  forget --topic private",
    "yantrik forgotten private",
    "yantrik remind private tomorrow",
    "yantrik brain observe private a b 1",
    "yantrik fix add private mend",
    "yantrik activity private --forget",
    "yantrik chat -m 'remember that private'",
    "yantrik conversations private",
    "yantrik correct 1234 private",
    "yantrik relate a b private",
    "echo private | yantrik vault store name",
    "yos act memory remember text=private",
    "sudo yantrik remember private",
    "YANTRIK_TOKEN=x /usr/bin/yantrik remember private",
    "echo private | yantrik remember",
    "true && yantrik remember private | cat",
    "yantrik remember 'first\nprivate'",
    "yantrik \\\n  remember private",
    "for word in private; do\nyantrik remember $word\ndone",
]
ORDINARY = ["yantrik status", "echo remember me", "man yantrik-forget", "yantrik list; yos ls"]


@pytest.mark.parametrize("shell", ["bash --login", "bash"])
def test_the_shell_keeps_memories_and_secrets_out_of_its_history(untouched, shell):
    def history(shell):
        lines = [ORDINARY[0], *PRIVATE, *ORDINARY[1:], "yantrik remember private; exit 0"]
        # Only what is typed matters, so the commands themselves do nothing.
        idle = " yantrik() { :; }; yos() { :; }; sudo() { :; }; man() { :; }"
        keys = "\n".join([idle, *lines, ""])
        typing = at_a_terminal(f"HISTFILE=$file {shell}", ("$ ", keys))
        return untouched.succeed(f"export file=$(mktemp); {typing} >&2; cat $file", PERSON)

    assert history(shell).splitlines() == ORDINARY
    assert history("bash --norc").count("private") == len(PRIVATE) + 1
