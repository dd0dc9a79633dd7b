"""How well messages to the companion are sorted: python -m benchmarks.requests CLINC"""

import json
from collections import Counter
from pathlib import Path

import click

from training import requests
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.memory.text.labels import intents
from yantrik.memory.text.labels.reader import Reader
from yantrik.memory.text.worth import weigh
from yantrik.models import library
from yantrik.models.judge import Judge
from yantrik.models.runtime import Embedder
from yantrik.shell.companion.plain.turn import is_believed

HELD_OUT = Path(requests.__file__).with_name("data") / "held-out" / "mixed.requests.txt"
_STORES = ("keep", "state")


@click.command()
@click.argument("clinc", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--misses", is_flag=True, help="Print CLINC's requests that were taken for facts.")
def main(clinc: Path, misses: bool) -> None:
    """Measure on the held-out messages, and on CLINC150's validation requests."""
    embedder = Embedder(library.need(DEFAULT_EMBEDDER, "embedder", locate()))
    reader, counts = Reader(embedder, Judge()), Counter[str]()
    for one in requests.read(HELD_OUT):
        found = intents.sort(embedder, one.text)
        [intent], (first, last) = one.intents, one.subject
        is_right = found["intent"] == intent or {found["intent"], intent} <= {*_STORES}
        counts.update({"held-out": 1, "sorted right": is_right})
        if intent in _STORES:
            counts.update({"facts": 1, "taken as such": _would_store(reader, one.text)})
        else:
            counts.update({"no facts": 1, "taken for facts": _would_store(reader, one.text)})
        if first and intent in ("keep", "forget"):
            wanted = " ".join(one.text.split()[first - 1 : last]).rstrip(",;:?!")
            counts.update({"subjects": 1, "exact": found["subject"] == wanted})
    for text, intent in json.loads(clinc.read_bytes())["val"]:
        if "state" not in requests.OF_CLINC.get(intent, ()):
            counts.update(
                {"CLINC": 1, "CLINC taken for facts": (bad := _would_store(reader, text))}
            )
            if bad and misses:
                click.echo(f"{intent}: {text}")
    for name, count in counts.items():
        click.echo(f"{name}: {count}")


def _would_store(reader: Reader, text: str) -> bool:
    """The sorter and the write filter must agree."""
    parts = (p for p in intents.parts_of(reader.embedder, text) if p["intent"] in _STORES)
    facts = (part["subject"] or part["text"] for part in parts if is_believed(part))
    return any(weigh(reader, fact).outcome == "stored" for fact in facts)


if __name__ == "__main__":
    main()
