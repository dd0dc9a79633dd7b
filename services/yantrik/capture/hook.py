"""yantrik-hook: tell the memory of one event, and pass on what it has to say about it.

It runs inside another tool's work, so it always exits 0 and prints nothing but context.
"""

import json
import os
import select
import sys
import time

from yantrik.capture import agents, by_hand, spool
from yantrik.errors import Exit, YantrikError
from yantrik.host.paths import Paths, locate
from yantrik.surface.client import Client, RemoteError, Unavailable
from yantrik.surface.wire import ARBITER_AWAY, Json

TOOLS = (*agents.ENDINGS, "git", "shell")

_USAGE = f"Usage: yantrik-hook {'|'.join(TOOLS)}. To have a tool run it: yantrik connect"
_WAIT_MILLISECONDS = 180  # which leaves time to start, to spool and to exit within 300
_LEAST_WAIT_SECONDS = 0.03
_MAX_INPUT_BYTES = 16 << 20


def main() -> int:
    try:
        if len(sys.argv) == 2 and sys.argv[1] in TOOLS:
            _run(sys.argv[1])
        else:
            print(_USAGE, file=sys.stderr)
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001 - the tool must carry on
        # Another error's message may quote the payload.
        ours = isinstance(error, YantrikError | OSError)
        _explain(str(error) if ours else f"the event could not be read ({type(error).__name__}).")
    return Exit.OK


def _run(tool: str) -> None:
    wait = float(os.environ.get("YANTRIK_HOOK_MILLISECONDS") or _WAIT_MILLISECONDS)
    deadline, paths = time.monotonic() + wait / 1000, locate()
    report = b"" if tool == "git" else _read_input(deadline)
    token = _token(paths, tool)
    if spool.says_incognito(paths.spool):
        raise YantrikError("incognito is on.")
    payload = json.loads(report.decode("utf-8-sig", "replace")) if tool in agents.ENDINGS else {}
    if tool in agents.ENDINGS:
        events = agents.events_of(tool, payload)
    else:
        events = by_hand.git_events() if tool == "git" else by_hand.shell_events(report)
    if events and (context := _deliver(paths, tool, token, events, deadline)):
        said = {"hookEventName": payload["hook_event_name"], "additionalContext": context}
        reply = context if tool == "kimi" else json.dumps({"hookSpecificOutput": said})
        with open(1, "wb", closefd=False) as output:
            output.write(f"{reply}\n".encode(errors="replace"))


def _read_input(deadline: float) -> bytes:
    parts, size = list[bytes](), 0
    while select.select([0], [], [], _left(deadline))[0]:
        if not (part := os.read(0, 1 << 20)):
            break
        parts.append(part)
        if (size := size + len(part)) > _MAX_INPUT_BYTES:
            raise YantrikError("the event is larger than 16 MiB.")
    return b"".join(parts)


def _token(paths: Paths, tool: str) -> str:
    """With none it does nothing: it never acts as the person."""
    if (given := os.environ.get("YANTRIK_TOKEN")) is not None:
        return given.strip()
    try:
        return paths.token_file(tool).read_text().strip()
    except FileNotFoundError:
        raise YantrikError(f"{tool} is not connected. Run: yantrik connect {tool}") from None


def _deliver(paths: Paths, tool: str, token: str, events: list[Json], deadline: float) -> str:
    """Returns what to tell the agent. The service knows an event that comes both ways."""
    hears = "never" if tool not in agents.ENDINGS else "at_prompts" if tool == "kimi" else "always"
    try:
        with Client(paths.socket("memory"), timeout=_left(deadline), token=token) as memory:
            return str(memory.act("capture", events=events, hears=hears)["context"])
    except (RemoteError, Unavailable) as error:
        if error.exit_code in (Exit.DENIED, Exit.USAGE) and ARBITER_AWAY not in str(error):
            raise
        _explain(f"spooled. {error}")
    if kept := [event for event in events if event["kind"] != "session_start"]:
        spool.leave(paths.spool, token, kept)
    return ""


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), _LEAST_WAIT_SECONDS)


def _explain(cause: str) -> None:
    """Only when asked: some tools show a hook's stderr to the person or the model."""
    if os.environ.get("YANTRIK_HOOK_DEBUG"):
        print(f"yantrik-hook: {cause}", file=sys.stderr)
