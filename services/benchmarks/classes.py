"""Train and measure the health and finance classes: python -m benchmarks.classes --help"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from yantrik.host.paths import locate
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.memory.text.sensitivity import CLASSES, classify, probe
from yantrik.memory.text.sensitivity.evidence import ENOUGH, weigh
from yantrik.models import library
from yantrik.models.fetch import fetch_default_embedder
from yantrik.models.runtime import Embedder

SETS = Path(__file__).parents[1] / "tests" / "data"
_RIDGE = 0.7
_FOLDS = 10
# Of the tuning set's ordinary lines, most of them hard, the share that each class may take.
_FALSE_ALARMS = 0.025

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    text: str
    classes: frozenset[str]


def cases(name: str) -> list[Case]:
    lines = (SETS / f"classes-{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        Case(line["text"], frozenset(line["sensitivity"].split("+")) - {"ordinary"})
        for line in map(json.loads, lines)
    ]


def errors(among: list[Case], embedder: Embedder | None) -> dict[str, tuple[int, int]]:
    """Wrong and total: for a class, its texts that lack it; for ordinary, those given one."""
    found = [
        classify(case.text, embedder.passages(case.text), embedder.card.name)
        if embedder
        else classify(case.text)
        for case in among
    ]
    pairs = list(zip(among, found, strict=True))
    wrong = {n: [n not in got for case, got in pairs if n in case.classes] for n in CLASSES}
    wrong["ordinary"] = [bool(got - {"private"}) for case, got in pairs if not case.classes]
    return {name: (sum(flags), len(flags)) for name, flags in wrong.items()}


@click.group()
def main() -> None:
    """Both commands use the installed default embedder, and download its ready export."""


@main.command()
def train() -> None:
    """Fit the probe to the tuning set, and write its weights into the package."""
    tuning = cases("tuning")
    embedders = exports().values()
    rows = [(case, weigh(case.text), embedder) for embedder in embedders for case in tuning]
    features = np.array(
        [probe.features(model.passages(case.text)[0], seen) for case, seen, model in rows], float
    )
    folds = np.tile(np.arange(len(tuning)) % _FOLDS, len(embedders))
    ordinary = np.array([not case.classes for case, _, _ in rows])
    saved: dict[str, object] = {"embedder": DEFAULT_EMBEDDER}
    for name in CLASSES:
        labels = np.array([name in case.classes for case, _, _ in rows])
        points = np.array([seen.points[name] for _, seen, _ in rows])
        scores = _cross_validated(features, labels, folds) + probe.PER_POINT * points
        scores[points >= ENOUGH] = scores.max()
        threshold = np.quantile(scores[ordinary], 1 - _FALSE_ALARMS)
        weights = _fit(features, labels)
        weights[-1] -= threshold
        saved[name] = weights.round(3).tolist()
        click.echo(f"{name}: {np.mean(scores[labels] <= threshold):.1%} missed in cross-validation")
    (Path(probe.__file__).with_name("data") / probe.WEIGHTS).write_text(json.dumps(saved) + "\n")


@main.command()
@click.argument("name", default="held-out")
def measure(name: str) -> None:
    """Print the misses and false alarms on a model-labelled set."""
    for title, embedder in (*exports().items(), ("lexicon alone", None)):
        counts = errors(cases(name), embedder).items()
        rates = (f"{what} {wrong}/{total} ({wrong / total:.1%})" for what, (wrong, total) in counts)
        click.echo(f"{title}: {', '.join(rates)}")


def exports() -> dict[str, Embedder]:
    own = Embedder(library.need(DEFAULT_EMBEDDER, "embedder", locate()))
    with tempfile.TemporaryDirectory() as place:
        return {"own export": own, "ready export": Embedder(fetch_default_embedder(Path(place)))}


def _cross_validated(features: Array, labels: NDArray[np.bool_], folds: NDArray[np.int64]) -> Array:
    scores = np.zeros(len(labels))
    for fold in range(_FOLDS):
        held = folds == fold
        scores[held] = features[held] @ _fit(features[~held], labels[~held])
    return scores


def _fit(features: Array, labels: NDArray[np.bool_]) -> Array:
    """Ridge logistic regression, by Newton's method."""
    weights = np.zeros(features.shape[1])
    for _ in range(12):
        odds = 1 / (1 + np.exp(-features @ weights))
        slope = features.T @ (odds - labels) + _RIDGE * weights
        curve = (features.T * odds * (1 - odds)) @ features + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curve, slope)
    return weights


if __name__ == "__main__":
    main()
