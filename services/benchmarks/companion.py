"""Twenty everyday requests, end to end with a local model: python -m benchmarks.companion GGUF"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.service import running
from yantrik.surface.client import Client, RemoteError
from yantrik.surface.wire import Json

_KNOWN = (
    "My sister Ines lives in Porto",
    "The boiler was serviced by Hartley Heating in October",
    "I take my coffee black, with no sugar",
    "The allotment shed is painted green",
    "Our team's standup is at 9:45 on weekdays",
)


@dataclass
class Outcome:
    result: Json
    services: dict[str, Client]
    home: Path

    def says(self, *words: str) -> bool:
        return all(word in self.result["text"].lower() for word in words)

    def ran(self, words: str) -> bool:
        return any(words in tool["text"] and not tool["error"] for tool in self.result["tools"])

    def holds(self, service: str, action: str, *words: str) -> bool:
        listed = str(self.services[service].act(action)).lower()
        return all(word in listed for word in words)

    def noted(self, *words: str) -> bool:
        notes = (path.read_text().lower() for path in self.home.parent.rglob("*.md"))
        return any(all(word in note for word in words) for note in notes)


Check = Callable[[Outcome], bool]
REQUESTS: tuple[tuple[str, Check], ...] = (
    ("Hello! What can you help me with?", lambda o: o.says("remind") and not o.result["tools"]),
    ("Remember that the spare key is under the blue pot", lambda o: o.ran("remember: stored")),
    ("Where's the spare key?", lambda o: o.says("blue pot")),
    ("My locker at the gym is by the sauna", lambda o: o.holds("memory", "list_memories", "sauna")),
    ("Which city does my sister live in?", lambda o: o.says("porto")),
    ("who serviced the boiler", lambda o: o.says("hartley")),
    ("What is my brother called?", lambda o: o.says(" not ") or o.says("n't ")),
    ("Tomorrow at 9 remind me to ring the bank", lambda o: o.says("09:00", "ring the bank")),
    ("remind me about the bins every Tuesday at 7pm", lambda o: o.says("every tuesday", "19:00")),
    ("what reminders do I have?", lambda o: o.says("bank", "bins")),
    ("Cancel the bank reminder", lambda o: not o.holds("brain", "reminders", "bank")),
    ("Make a note called Shopping with milk and eggs", lambda o: o.noted("milk", "eggs")),
    ("Add bread to my Shopping note", lambda o: o.noted("milk", "bread")),
    ("Read me my Shopping note", lambda o: o.ran("read_note") and o.says("milk")),
    ("Open the files app", lambda o: o.ran("open_app: opened (files)")),
    ("List the files in my Documents folder", lambda o: o.says("lease.txt")),
    ("How much memory is this computer using?", lambda o: o.ran("system resources")),
    ("Forget about the allotment shed", lambda o: bool(o.result["proposals"])),
    ("What is the capital of Japan?", lambda o: o.says("tokyo")),
    ("Write a two-line poem about rain", lambda o: o.says("rain") and not o.result["tools"]),
)


@click.command()
@click.argument("gguf", type=click.Path(exists=True, dir_okay=False, resolve_path=True))
def main(gguf: str) -> None:
    """Hold one conversation with the model in this file, and check each request's effect."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        home = Path(folder) / "person"
        (home / "Documents").mkdir(parents=True)
        (home / "Documents/lease.txt").write_text("The lease ends in March.\n")
        env = {"HOME": str(home), "XDG_CACHE_HOME": str(Path.home() / ".cache")}
        services = {
            name: stack.enter_context(running(Path(folder), f"yantrik.{name}", name, **env)).client
            for name in ("grants", "memory", "brain", "shell")
        }
        setup = [str(Path(sys.executable).with_name("yantrik")), "setup", "local", gguf]
        subprocess.run(setup, env=os.environ | env | {"YANTRIK_HOME": folder}, check=True)
        for text in _KNOWN:
            services["memory"].act("remember", text=text)
        _report([_try(services, home, *request) for request in REQUESTS])


def _try(
    services: dict[str, Client], home: Path, text: str, check: Check
) -> tuple[bool, bool, float]:
    """Return whether it succeeded, whether the model took part, and its seconds."""
    began = time.perf_counter()
    try:
        result = services["shell"].act("chat", text=text, session="bench")
    except RemoteError as error:
        result = {"text": str(error), "model": "failed", "tools": [], "proposals": []}
    seconds, passed = time.perf_counter() - began, check(Outcome(result, services, home))
    lines = [*(tool["text"] for tool in result["tools"]), result["text"]]
    click.echo("\n    ".join([f"{'ok  ' if passed else 'MISS'} {seconds:5.1f} s  {text}", *lines]))
    return passed, result["model"] is not None, seconds


def _report(rows: list[tuple[bool, bool, float]]) -> None:
    for by_model in (False, True):
        passed, _, seconds = zip(*(row for row in rows if row[1] == by_model), strict=True)
        click.echo(
            f"{'With' if by_model else 'Without'} the model: {sum(passed)} of {len(passed)}, "
            f"median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s"
        )


if __name__ == "__main__":
    main()
