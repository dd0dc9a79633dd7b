"""make train CLINC=path/to/data_full.json"""

import logging
from pathlib import Path
from random import Random

import click

from training import (
    bridge,
    coming,
    confidence,
    judge,
    lessons,
    requests,
    rivalry,
    screen,
    sentences,
    sorter,
    statements,
    topics,
)
from training.vectors import Vectors
from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.models import library
from yantrik.models.fetch import MULTILINGUAL_EMBEDDER
from yantrik.models.judge import FOLDER
from yantrik.models.runtime import Embedder
from yantrik.terminal.output import run, warn

DATA = Path(__file__).with_name("data")
_PARTS = (
    "bridge",
    "screen",
    "statements",
    "subjects",
    "sorter",
    "coming",
    "rivalry",
    "judge",
    "confidence",
)
_PASSES = 2


@click.command()
@click.argument("clinc", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Only this model.")
@click.option("--work", type=click.Path(path_type=Path), default="build/train", show_default=True)
def main(clinc: Path, only: tuple[str, ...], work: Path) -> None:
    """Train the models, and write them into the package. CLINC is CLINC150's data_full.json."""
    logging.basicConfig(format="%(message)s")
    judge.log.setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    english, multilingual = (
        Vectors(Embedder(library.need(name, "embedder", locate())), work)
        for name in (DEFAULT_EMBEDDER, MULTILINGUAL_EMBEDDER)
    )
    texts = sentences.gather(DATA, clinc)
    trainers = {
        "bridge": lambda: bridge.train(texts, english, multilingual),
        "screen": lambda: screen.train(texts, english, multilingual),
        "statements": lambda: statements.train(DATA / "statements", texts, english),
        "subjects": lambda: statements.train_subjects(texts, english),
        "sorter": lambda: _train_sorter(clinc, texts, english),
        "coming": lambda: coming.train(DATA / "coming", texts, english),
        "rivalry": lambda: rivalry.train(topics.read(DATA / "topics"), english),
        "judge": lambda: _train_judge(texts, english),
        "confidence": lambda: confidence.train(DATA / "validation"),
    }
    for part in (part for part in _PARTS if part in (only or _PARTS)):
        warn(f"Training the {part}")
        trainers[part]()
        english.save()
        multilingual.save()


def _train_sorter(clinc: Path, texts: list[sentences.Sentence], embed: Vectors) -> None:
    written = [one for path in sorted(DATA.glob("requests/*.txt")) for one in requests.read(path)]
    written += requests.of_frames(DATA / "requests/plainest.frames")
    sorter.train(requests.gather(written, clinc, texts), embed.embedder)


def _train_judge(texts: list[sentences.Sentence], embed: Vectors) -> None:
    passes = [lessons.one_pass(DATA, texts, embed, Random(seed)) for seed in range(_PASSES)]
    network = judge.start(FOLDER)
    judge.train(network, passes, FOLDER)
    judge.export(network, FOLDER)


run(main)
