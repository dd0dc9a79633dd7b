"""Run a command at a terminal and answer it: typist.py COMMAND [PROMPT KEYS]..."""

import os
import pty
import sys
from contextlib import suppress

command, *script = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execvp("bash", ["bash", "-c", command])

unanswered = b""
with suppress(OSError):  # which is how a terminal ends
    while shown := os.read(terminal, 4096):
        os.write(1, shown)
        unanswered += shown
        if script and script[0].encode() in unanswered:
            os.write(terminal, script[1].encode())
            script, unanswered = script[2:], b""
status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
sys.exit(f"never saw {script[0]!r}" if script else status)
