"""yantrik-hook: tell the memory of one event, and pass on what it has to say about it.

It runs inside another tool's work, so it always exits 0 and prints nothing but context.
Imports are most of its time. So while the service answers it loads no typing, pathlib or socket,
which is why it does without the usual client.
"""

from __future__ import annotations

import _socket
import json
import os
import re
import select
import sys
import time

from yantrik.errors import Exit, YantrikError
from yantrik.hooks import agents
from yantrik.hooks.events import patience
from yantrik.host import folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from yantrik.hooks.agent import Agent
    from yantrik.surface.wire import Json

_TERMINAL = ("git", "shell")
# At another event, what a hook prints could keep the agent from stopping, or steer a compaction.
_ANSWERED = ("session_start", "prompt", "command")
_ENDS_A_BRANCH = r"\b(?:git|gh)\b.* (?:merge|pull|rebase|branch -\w*[dD])"
_LEAST_WAIT_SECONDS = 0.03
_MAX_INPUT_BYTES = 16 << 20


def main() -> NoReturn:
    try:
        tools = (*agents.names(), *_TERMINAL)
        if len(sys.argv) == 2 and sys.argv[1] in tools:
            _run(sys.argv[1])
        else:
            usage = f"Usage: yantrik-hook {'|'.join(tools)}"
            _write(2, f"{usage}. To have a tool run it: yantrik connect")
    except (Exception, KeyboardInterrupt) as error:  # noqa: BLE001 - the tool must carry on
        # Another error's message may quote the payload.
        ours = isinstance(error, YantrikError | OSError)
        _explain(str(error) if ours else f"the event could not be read ({type(error).__name__}).")
    finally:
        os._exit(Exit.OK)  # Python's own shutdown would add a fifth to the time


def _run(tool: str) -> None:
    deadline, (_, config, state, run) = time.monotonic() + patience(), folders.find()
    report = b"" if tool == "git" else _read_input(deadline)
    spool = f"{state}/{folders.SPOOL}"
    if _says_incognito(spool):
        raise YantrikError("incognito is on.")
    if tool in _TERMINAL:
        from yantrik.hooks import terminal

        token, hears = _token(config, tool), "never"
        events = terminal.git_events() if tool == "git" else terminal.shell_events(report)
    else:
        payload = json.loads(report.decode(errors="replace").removeprefix("\ufeff"))
        name, agent = _calling_agent(tool, payload)
        token, payload = _token(config, name), agent.usual(payload)
        events = agent.events(payload)
        # An agent that borrows a hook is told by its own, or it would hear everything twice.
        is_answered = name == tool and events and events[-1]["kind"] in _ANSWERED
        hears = agent.hears(events[-1]["kind"]) if is_answered else "never"
    if not events:
        return
    if _may_find_git_changed(events[-1]):
        _report_repository(run, token, events[-1], deadline)
    reply = _call(run, _request(token, "capture", {"events": events, "hears": hears}), deadline)
    if "error" in reply:
        _keep_for_later(spool, config, token, events, reply["error"])
    elif hears != "never" and (context := reply["result"]["result"]["context"]):
        _write(1, agent.reply(payload, context))


def _calling_agent(named: str, payload: Json) -> tuple[str, Agent]:
    """Return the agent that runs this hook. It may have found it in the `named` one's settings."""
    agent = agents.load(named)
    if not agent.lends_hooks:
        return named, agent
    from yantrik.hooks.callers import caller

    if (name := caller(named, payload)) == named:
        return named, agent
    # A token in the environment could be the named agent's.
    if name is None or "YANTRIK_TOKEN" in os.environ:
        raise YantrikError(f"another agent ran this hook, and may not act as {named}.")
    return name, agents.load(name)


def _read_input(deadline: float) -> bytes:
    parts, size = list[bytes](), 0
    while select.select([0], [], [], _seconds_left(deadline))[0]:
        if not (part := os.read(0, 1 << 20)):
            break
        parts.append(part)
        if (size := size + len(part)) > _MAX_INPUT_BYTES:
            raise YantrikError("the event is larger than 16 MiB.")
    return b"".join(parts)


def _token(config: str, tool: str) -> str:
    """Return the tool's token. Without one the hook stops: it never acts as the person."""
    if (given := os.environ.get("YANTRIK_TOKEN")) is not None:
        return given.strip()
    try:
        with open(f"{config}/{folders.TOKENS}/{tool}") as file:
            return file.read().strip()
    except FileNotFoundError:
        raise YantrikError(f"{tool} is not connected. Run: yantrik connect {tool}") from None


def _says_incognito(spool: str) -> bool:
    """Look for the incognito file. Anyone may write here, so it must be the folder owner's."""
    try:
        return os.lstat(f"{spool}/{folders.INCOGNITO}").st_uid == os.stat(spool).st_uid
    except FileNotFoundError:
        return False


def _may_find_git_changed(event: Json) -> bool:
    ends_a_branch = event["kind"] == "command" and re.search(_ENDS_A_BRANCH, event["text"])
    return "checkout" in event and bool(
        event["kind"] in ("session_start", "commit") or ends_a_branch
    )


def _report_repository(run: str, token: str, event: Json, deadline: float) -> None:
    from yantrik.hooks import repository

    def act(action: str, args: Json) -> Json:
        reply = _call(run, _request(token, action, args), deadline)
        if "error" in reply:
            raise YantrikError(reply["error"]["message"])
        result: Json = reply["result"]["result"]
        return result

    seconds, is_a_start = _seconds_left(deadline) / 2, event["kind"] == "session_start"
    try:
        repository.report(act, event["folder"], seconds, news=is_a_start)
    except YantrikError as error:  # the event itself is still to be sent or spooled
        _explain(str(error))


def _request(token: str, action: str, args: Json) -> bytes:
    params = {"action": action, "args": args, "agent_token": token}
    request = {"jsonrpc": "2.0", "id": 1, "method": "app.act", "params": params}
    return f"{json.dumps(request, ensure_ascii=False)}\n".encode(errors="replace")


def _call(run: str, request: bytes, deadline: float) -> Json:
    parts = [b""]
    try:
        os.chdir(run)  # a socket's whole path may be too long for the kernel
        memory = _socket.socket(_socket.AF_UNIX)
        memory.settimeout(_seconds_left(deadline))
        memory.connect("memory.sock")
        memory.sendall(request)
        while not parts[-1].endswith(b"\n"):
            memory.settimeout(_seconds_left(deadline))
            parts.append(memory.recv(1 << 16))
            if not parts[-1]:
                raise ConnectionResetError
    except OSError as error:
        return {"error": {"message": f"The memory service did not answer ({error!r})."}}
    reply: Json = json.loads(b"".join(parts))
    return reply


def _keep_for_later(folder: str, config: str, token: str, events: list[Json], error: Json) -> None:
    """Spool the events, unless they were refused. The service ignores one that arrives twice."""
    from yantrik.hooks import spool
    from yantrik.surface.wire import ARBITER_AWAY

    refused = error.get("data", {}).get("kind") in ("denied", "usage")
    if refused and ARBITER_AWAY not in error["message"]:
        raise YantrikError(error["message"])
    _explain(f"spooled. {error['message']}")
    if kept := [event for event in events if event["kind"] != "session_start"]:
        spool.leave(folder, token, kept, config)


def _seconds_left(deadline: float) -> float:
    return max(deadline - time.monotonic(), _LEAST_WAIT_SECONDS)


def _explain(cause: str) -> None:
    """Print the cause only when debugging: some tools show a hook's stderr to the model."""
    if os.environ.get("YANTRIK_HOOK_DEBUG"):
        _write(2, f"yantrik-hook: {cause}")


def _write(descriptor: int, line: str) -> None:
    with open(descriptor, "wb", closefd=False) as output:
        output.write(f"{line}\n".encode(errors="replace"))
