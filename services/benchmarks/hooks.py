"""What a hook costs, beside a Python that does nothing; and which memories a prompt brings."""

import json
import os
import signal
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.report import Row
from benchmarks.service import Service, p50, running, timed
from yantrik.surface.wire import Json

_BIN = Path(sys.executable).parent
_PROMPTS = Path(__file__).with_name("data") / "prompts-model-labelled.json"
_ROUNDS = 100
_AWAY_ROUNDS = 20
_TRACEBACK = "Traceback (most recent call last):\n  File \"app.py\", line 1\nKeyError: 'port'"
_COMMAND = {"hook_event_name": "PostToolUse", "tool_name": "Bash"}
_EVENTS: dict[str, Json] = {
    "a command": _COMMAND | {"tool_input": {"command": "make test"}, "tool_response": {}},
    "an edit": _COMMAND
    | {"tool_name": "Write", "tool_input": {"file_path": __file__, "content": "x\n" * 100}},
    "a failure, with its known fix": _COMMAND
    | {
        "hook_event_name": "PostToolUseFailure",
        "tool_input": {"command": "python app.py"},
        "error": f"Exit code 1\n{_TRACEBACK}",
    },
    "a prompt, with a recall": {
        "hook_event_name": "UserPromptSubmit",
        "prompt": "Can you check which port the staging database uses?",
    },
}


class _Hook:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._env = os.environ | {"YANTRIK_HOME": str(home)}
        command = [str(_BIN / "yantrik"), "mind", "add", "claude", "--json"]
        grants = ["--grant=recall_ordinary", "--grant=remember"]
        added = subprocess.check_output([*command, *grants], env=self._env)
        self._env["YANTRIK_TOKEN"] = json.loads(added)["token"]

    def run(self, event: Json, **env: str) -> str:
        payload = json.dumps(event | {"session_id": "bench", "cwd": str(self._home)})
        command = [str(_BIN / "yantrik-hook"), "claude"]
        return subprocess.check_output(command, input=payload, env=self._env | env, text=True)


def measure(folder: Path) -> list[Row]:
    with _hooked(folder / "hooks") as (memory, hook):
        rows = _relevance(memory, hook)
        memory.client.act("add_fix", error=_TRACEBACK, fix="export PORT=80", outcome="worked")
        rows += [_recording(hook, name, event) for name, event in _EVENTS.items()]
        os.kill(memory.pid, signal.SIGSTOP)
        try:
            rows.append(_away(hook, "frozen"))
        finally:
            os.kill(memory.pid, signal.SIGCONT)
    return [*rows, _away(hook, "stopped")]


@contextmanager
def _hooked(home: Path) -> Iterator[tuple[Service, _Hook]]:
    with running(home, "yantrik.grants", "grants"), running(home) as memory:
        yield memory, _Hook(home)


def _recording(hook: _Hook, name: str, event: Json) -> Row:
    def bare(_: int) -> None:
        subprocess.run([sys.executable, "-c", "pass"], check=True)

    # In turns, since this machine's speed may drift.
    pairs = [(p50(hook.run, [event]), p50(bare, [0])) for _ in range(_ROUNDS)]
    ours, floor = (statistics.median(times) for times in zip(*pairs, strict=True))
    beside = f"{ours / floor:.1f}× a Python that does nothing"
    return Row(f"The hook on {name}, p50", ours, "ms", at_most=50, beside=beside)


def _away(hook: _Hook, how: str) -> Row:
    slowest = max(timed(hook.run, [_EVENTS["a command"]] * _AWAY_ROUNDS))
    return Row(f"The hook with the service {how}, slowest", slowest, "ms", at_most=300)


def _relevance(memory: Service, hook: _Hook) -> list[Row]:
    """Both halves' memories are in the store, and only the held-out prompts are scored."""
    halves = json.loads(_PROMPTS.read_text())
    memory.load([{"text": pair["memory"]} for half in halves.values() for pair in half["related"]])

    def told(prompt: str) -> str:
        event = {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
        return hook.run(event, YANTRIK_HOOK_MILLISECONDS="10000")

    related, unrelated = halves["held_out"]["related"], halves["held_out"]["unrelated"]
    found = statistics.mean(pair["memory"] in told(pair["prompt"]) for pair in related)
    needless = statistics.mean(bool(told(prompt)) for prompt in unrelated)
    return [
        Row("Prompts that bring the memory that bears on them", 100 * found, "%", at_least=70),
        Row("Prompts that need no memory, and bring one", 100 * needless, "%", at_most=15),
    ]
