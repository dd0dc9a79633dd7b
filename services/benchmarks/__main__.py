"""make bench DATA=path/to/locomo.json"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks import brain, console, hooks, locomo, peer, quality, report
from benchmarks.corpus import Corpus
from benchmarks.scale import LARGE, MEDIUM, PEER_SIZE, Scale
from yantrik.host.paths import locate
from yantrik.host.settings import load
from yantrik.models import library
from yantrik.models.runtime import Embedder
from yantrik.terminal.output import run, warn

_SIZES = (1000, 5000, PEER_SIZE, MEDIUM, LARGE)
_TIMED_QUERIES = 200
_PARTS = ("quality", "scale", "console", "hooks", "brain", "idle")
_NEED_DATA = {"quality", "scale", "console"}
_NO_DATA = "Recall is measured only with a data set: make bench DATA=path/to/locomo10.json"


@click.command()
@click.argument(
    "data", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False
)
@click.option("--size", "sizes", type=click.IntRange(100), multiple=True, help="Only this size.")
@click.option("--only", type=click.Choice(_PARTS), help="Only this part.")
@click.option("--out", type=click.Path(path_type=Path), default="build/bench", show_default=True)
def main(data: Path | None, sizes: tuple[int, ...], only: str | None, out: Path) -> None:
    """Measure hooks and the brain; and with the LoCoMo file DATA, recall's quality and speed."""
    parts, rows = [only] if only else _PARTS, []
    out.mkdir(parents=True, exist_ok=True)
    # Beside the results, not in /tmp, which may be RAM and would flatter durable writes.
    with tempfile.TemporaryDirectory(dir=out.absolute()) as scratch:
        if data and _NEED_DATA.intersection(parts):
            rows += _recall(data, parts, sizes or _SIZES, Path(scratch), out)
        elif only in _NEED_DATA:
            raise click.UsageError(_NO_DATA)
        elif not only:
            warn(_NO_DATA)
        if "hooks" in parts:
            warn("Timing the hook")
            rows += hooks.measure(Path(scratch))
        if "brain" in parts:
            warn("Simulating the brain's months")
            rows += brain.months(out / "brain.png")
        if "idle" in parts:
            warn("Watching the idle brain for five minutes")
            rows += brain.idle(Path(scratch))
    (out / "results.md").write_text(report.table(rows) + "\n")
    click.echo(f"{report.table(rows)}\n\nSaved in {out}")


def _recall(
    data: Path, parts: Sequence[str], sizes: Sequence[int], folder: Path, out: Path
) -> list[report.Row]:
    conversations, paths = locomo.load(data), locate()
    embedder = Embedder(library.need(load(paths).memory.embedder, "embedder", paths))
    warn("Embedding the turns for the baselines")
    turns = [[turn["text"] for turn in conversation.turns] for conversation in conversations]
    vectors = [np.stack([embedder.passages(text)[0] for text in texts]) for texts in turns]
    corpus = Corpus([text for texts in turns for text in texts], np.concatenate(vectors))
    rows = []
    if "console" in parts:
        warn("Timing the console")
        corpus.write_store(folder / "console", MEDIUM, embedder.card.fingerprint)
        rows += console.measure(folder / "console", _some_questions(conversations))
    if not {"quality", "scale"}.intersection(parts):
        return rows
    peer_python = peer.install(folder / "peer")
    if "quality" in parts:
        warn("Measuring quality")
        rows += quality.measure(conversations, vectors, embedder, peer_python, folder)
    if "scale" in parts:
        scale = Scale(corpus, _some_questions(conversations), embedder, peer_python, folder)
        rows += scale.empty()
        for size in sizes:
            warn(f"Measuring {size:,} memories, whose vectors are blends of real ones")
            rows += scale.measure(size)
        report.plot(scale.curves, out / "latency.png")
    return rows


def _some_questions(conversations: list[locomo.Conversation]) -> list[str]:
    questions = [q.text for conversation in conversations for q in conversation.questions]
    return [questions[i] for i in np.random.default_rng(7).permutation(len(questions))][
        :_TIMED_QUERIES
    ]


run(main)
