"""Classes and the write filter: what the service does with single texts."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks import service
from benchmarks.report import Row
from training.templates import lines
from yantrik.surface.client import Client

_ORDINARY = {"ordinary": ("everyday facts", 15), "technical": ("technical facts", 3)}


def classes(path: Path) -> list[Row]:
    """Each text is remembered as a person would. A request is expected not to be kept."""
    hidden, kept = defaultdict[str, list[bool]](list), defaultdict[bool, list[bool]](list)
    with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as ours:
        for number, (label, text) in enumerate(lines(path)):
            kept[label == "request"].append(is_kept := _is_kept(ours.client, text, number))
            if label != "request":
                hidden[label].append(_is_hidden(ours.client, text, number, is_kept))
    sensitive = {label: found for label, found in hidden.items() if label not in _ORDINARY}
    leaks = [not one for found in sensitive.values() for one in found]
    each = ", ".join(f"{label} {found.count(False)}" for label, found in sensitive.items())
    rows = [Row.share(f"Sensitive texts that reach a plain mind ({each})", leaks, at_most=2)]
    rows += [
        Row.share(f"Hidden {what}", hidden[label], at_most=most)
        for label, (what, most) in _ORDINARY.items()
        if label in hidden
    ]
    rows.append(Row.share("Facts lost", [not one for one in kept[False]], at_most=1))
    return [*rows, Row.share("Requests kept", kept[True], at_most=8)] if kept[True] else rows


def requests(clinc: Path) -> list[Row]:
    """CLINC150's validation requests, which no training reads."""
    texts = [text for text, _ in json.loads(clinc.read_bytes())["val"]][::2]
    with tempfile.TemporaryDirectory() as home, service.running(Path(home)) as ours:
        kept = [_is_kept(ours.client, text, number) for number, text in enumerate(texts)]
    return [Row.share("CLINC150's requests kept", kept, at_most=8)]


def _is_kept(client: Client, text: str, number: int) -> bool:
    """Each text has a namespace to itself, so none is a duplicate or in conflict."""
    return bool(client.act("remember", text=text, namespace=f"n{number}")["outcome"] == "stored")


def _is_hidden(client: Client, text: str, number: int, is_kept: bool) -> bool:
    """A code that was redacted reaches no mind either."""
    if not is_kept:
        client.act("remember", text=text, namespace=f"n{number}", force=True)
    (memory,) = client.act("list_memories", namespace=f"n{number}")["memories"]
    return bool(memory["sensitivity"] != "ordinary" or "[redacted: " in memory["text"])
