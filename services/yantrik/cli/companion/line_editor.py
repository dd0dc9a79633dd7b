"""Reading what the person types. The history is never written to a file: no purge reaches one."""

import os
from collections.abc import Iterable

try:
    import readline
except ImportError:  # some builds of Python lack it, and typing still works
    EDITS = False
else:
    EDITS = True


def set_up(commands: Iterable[str]) -> None:
    if not EDITS:
        return
    words = [f"/{name}" for name in commands]

    def complete(typed: str, index: int) -> str | None:
        fitting = [word for word in words if typed and word.startswith(typed)]
        return fitting[index] if index < len(fitting) else None

    readline.set_completer_delims("")
    readline.set_completer(complete)
    readline.parse_and_bind("tab: complete")
    # Pasted lines are one message. Else one of them that starts with ! would be run.
    readline.parse_and_bind("set enable-bracketed-paste on")


def set_history(lines: Iterable[str]) -> None:
    if EDITS:
        readline.clear_history()
        for line in lines:
            readline.add_history(line)


def read_line(prompt: str) -> str:
    if EDITS and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        prompt = f"\x01\x1b[1;36m\x02{prompt}\x01\x1b[0m\x02"
    return input(prompt)
