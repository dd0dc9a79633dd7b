"""Fit and check the confidence that `yantrik ask` reports: python -m benchmarks.confidence

Each store of the model-labelled set is asked through the real service. The rates come from
cross-validation: a store is always judged with weights fitted on the other stores.
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks import service

_DATA = Path(__file__).with_name("data") / "questions-model-labelled.json"
_RIDGE = 0.02

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    store: int
    evidence: list[float]
    answerable: bool
    right: bool  # the first hit is the labelled answer


def main() -> None:
    stores = json.loads(_DATA.read_text())
    for title, settings in (("With", {}), ("Without", {"YANTRIK_MEMORY__RERANKER": ""})):
        cases = [case for n, store in enumerate(stores) for case in _ask(n, store, settings)]
        confident = _cross_validated(cases)
        answerable, right = np.array([(case.answerable, case.right) for case in cases]).T
        click.echo(f"{title} a reranker, weights {tuple(_fit(cases).round(2).tolist())}")
        for what, among in (
            ("unanswerable questions answered confidently", confident[~answerable]),
            ("answerable ones with the right memory first", right[answerable]),
            ("answerable ones right and confident", (right & confident)[answerable]),
            ("confident answers that are right", right[confident]),
        ):
            click.echo(f"  {among.sum()} of {len(among)} ({among.mean():.0%}) {what}")


def _ask(number: int, store: dict[str, Any], settings: dict[str, str]) -> list[Case]:
    asked: list[tuple[str, str | None]] = [(question, None) for question in store["unanswerable"]]
    asked += [(entry["question"], str(entry["memory"])) for entry in store["answerable"]]
    with tempfile.TemporaryDirectory() as home, service.running(Path(home), **settings) as ours:
        ours.load([{"text": text, "ref": str(n)} for n, text in enumerate(store["memories"])])
        hits = [ours.client.act("answer", query=question)["hits"][0] for question, _ in asked]
    return [
        Case(number, list(hit["evidence"].values()), wanted is not None, hit["ref"] == wanted)
        for hit, (_, wanted) in zip(hits, asked, strict=True)
    ]


def _inputs(cases: list[Case]) -> Array:
    return np.array([[1, *case.evidence] for case in cases])


def _fit(cases: list[Case]) -> Array:
    """Logistic regression, by Newton's method."""
    inputs, right = _inputs(cases), np.array([case.right for case in cases])
    weights, ridge = np.zeros(inputs.shape[1]), _RIDGE * np.eye(inputs.shape[1])
    for _ in range(25):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chance * (1 - chance)) @ inputs + ridge
        weights += np.linalg.solve(curvature, inputs.T @ (right - chance) - ridge @ weights)
    return weights


def _cross_validated(cases: list[Case]) -> NDArray[np.bool_]:
    weights = {n: _fit([c for c in cases if c.store != n]) for n in {case.store for case in cases}}
    return np.array(
        [row @ weights[c.store] >= 0 for row, c in zip(_inputs(cases), cases, strict=True)]
    )


if __name__ == "__main__":
    main()
