"""Train and measure the class `private`: python -m benchmarks.private --help"""

import gzip
import importlib.metadata
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import click
import numpy as np

from benchmarks.classes import SETS, cases, exports
from benchmarks.templates import Templates, lines
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.memory.language.sensitivity import classify, private
from yantrik.models.runtime import Embedder

ORDINARY = ("ordinary", "technical")

_LABELS = ("ordinary", *private.KINDS)
_FOLDS = 4
_MOST_TEXTS_A_LINE = 70
_README_LINES = 3000
_HEADINGS = ("Notes", "Home", "Misc", "Personal", "Family", "To do", "Work", "Things to remember")
# The share of ordinary texts that each kind may take in cross-validation. Most of them are hard.
_FALSE_ALARMS = np.array([0.02, 0.008, 0.001, 0.004, 0.004, 0.004, 0.004])


class Example(NamedTuple):
    kind: str
    text: str
    line: str  # texts made from one line stay in one fold


def errors(name: str, embedder: Embedder | None) -> dict[str, tuple[list[str], int]]:
    """For each kind in a held-out set: the texts that are classed wrongly, and the total."""
    found: dict[str, tuple[list[str], int]] = {}
    for kind, text in lines(SETS / f"private-{name}.txt"):
        wrong, total = found.get(kind, ([], 0))
        mistaken = _is_private(text, embedder) == (kind in ORDINARY)
        found[kind] = wrong + [text] * mistaken, total + 1
    return found


def examples() -> list[Example]:
    templates, made = Templates(SETS / "private"), []
    fillers = [case.text for case in cases("tuning") if not case.classes]
    for kind, line in templates.lines:
        random = Random(line)  # so that editing a line changes no other line's texts
        for _ in range(min(templates.variety(line), _MOST_TEXTS_A_LINE)):
            made.append(Example(kind, _varied(templates.text(line, random), fillers, random), line))
    others = [*_other_sets(), *Random(0).sample(_readme_lines(), _README_LINES)]
    # Where a line has the same text as one of these, the line's label wins.
    made = [Example("ordinary", text, text) for text in others] + made
    return list({example.text: example for example in made}.values())


@click.group()
def main() -> None:
    """The commands use the installed default embedder, and download its ready export."""


@main.command()
def train() -> None:
    """Fit the model to tests/data/private/, and write its weights into the package."""
    made, embedders = examples(), list(exports().values())
    # Giving each export half of the texts fits both, at the cost of one.
    vectors = [embedders[len(e.text) % 2].passages(e.text)[0] for e in made]
    fit(made, vectors)


def fit(made: list[Example], vectors: list[Any]) -> None:
    from scipy import sparse

    tokens = [private.read(example.text) for example in made]
    buckets, amounts = zip(*map(private.word_features, tokens), strict=True)
    ends = np.cumsum([0, *map(len, buckets)])
    rows = np.concatenate(amounts), np.concatenate(buckets), ends
    by_words = sparse.csr_matrix(rows, (len(made), private.BUCKETS))
    by_vector = np.array(list(map(private.vector_features, vectors, tokens)))
    labels = np.array([_LABELS.index(example.kind) for example in made])
    folds = np.array([zlib.crc32(example.line.encode()) % _FOLDS for example in made])
    word_weights, word_scores = _cross_validated(by_words, labels, folds)
    vector_weights, vector_scores = _cross_validated(by_vector, labels, folds)
    np.savez_compressed(
        Path(private.__file__).with_name("data") / private.WEIGHTS,
        embedder=DEFAULT_EMBEDDER,
        by_words=(np.round(word_weights * 32) / 32).astype(np.float16),  # so that they compress
        by_vector=vector_weights.astype(np.float16),
        words_alone=_thresholds("words alone", word_scores, labels),
        together=_thresholds("with vectors", (word_scores + vector_scores) / 2, labels),
    )


@main.command()
@click.argument("name", default="held-out")
@click.option("--show", is_flag=True, help="Print each text that is classed wrongly.")
def measure(name: str, show: bool) -> None:
    """Print the misses and false alarms on a model-labelled set."""
    for title, embedder in (*exports().items(), ("words alone", None)):
        found = errors(name, embedder)
        counts = (f"{kind} {len(wrong)}/{total}" for kind, (wrong, total) in found.items())
        click.echo(f"{title}: {', '.join(counts)}")
        for kind, (wrong, _) in found.items():
            click.echo("".join(f"  {kind}: {text}\n" for text in wrong * show), nl=False)


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def documents(folder: Path) -> None:
    """Count how many of 2,000 paragraphs and list items in a folder's Markdown are held."""
    texts = sorted({text for path in folder.rglob("*.md*") for text in _paragraphs(_read(path))})
    texts = Random(0).sample(texts, min(len(texts), 2000))
    for title, embedder in (("own export", exports()["own export"]), ("words alone", None)):
        held = sum(_is_private(text, embedder) for text in texts)
        click.echo(f"{title}: {held}/{len(texts)}")


def _is_private(text: str, embedder: Embedder | None) -> bool:
    given = (embedder.passages(text), embedder.card.name) if embedder else ()
    return "private" in classify(text, *given)


def _varied(text: str, fillers: list[str], random: Random) -> str:
    """Sometimes add a typo, a heading or an unrelated remark."""
    chance, at = random.random(), random.randrange(len(text))
    if chance < 0.08 and text[at].isalpha():
        return text[:at] + text[at + 1 :]
    if 0.08 < chance < 0.16:
        return f"{random.choice(_HEADINGS)}: {text}"
    if 0.16 < chance < 0.26:
        return random.choice([". ", ", ", "\n"]).join(
            random.sample([text, random.choice(fillers)], 2)
        )
    return text


def _other_sets() -> Iterator[str]:
    """The texts that tune the other classifiers. Health and money are not `private`."""
    yield from (case.text for case in cases("tuning"))
    pairs = (SETS / "conflicts-tuning.jsonl").read_text(encoding="utf-8").splitlines()
    yield from (json.loads(pair)["a"] for pair in pairs)


def _readme_lines() -> list[str]:
    """Real technical writing: the descriptions of the installed Python packages."""
    described = (str(package.metadata.json.get("description", "")) for package in _packages())
    return sorted({text for page in described for text in list(_paragraphs(page))[:150]})


def _packages() -> Iterator[importlib.metadata.Distribution]:
    return (found for found in importlib.metadata.distributions() if found.name != "yantrik-os")


def _read(path: Path) -> str:
    data = path.read_bytes() if path.is_file() else b""
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode(errors="replace")


def _paragraphs(page: str) -> Iterator[str]:
    parts = (" ".join(part.split()) for part in re.split(r"\n\s*\n|\n\s*[-*|] ", page))
    return (part for part in parts if 12 <= len(part) <= 800)


def _cross_validated(features: Any, labels: Any, folds: Any) -> tuple[Any, Any]:
    """Return the weights, and each text's scores from a fit that never saw its line."""
    scores = np.zeros((len(labels), len(private.KINDS)))
    for fold in range(_FOLDS):
        held = folds == fold
        scores[held] = features[held] @ _weights(features[~held], labels[~held])
    return _weights(features, labels), scores


def _weights(features: Any, labels: Any) -> Any:
    """Fit a softmax regression. A column gives the log odds of its kind against ordinary."""
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(C=5, fit_intercept=False, max_iter=300).fit(features, labels)
    return (fitted.coef_[1:] - fitted.coef_[0]).T


def _thresholds(title: str, scores: Any, labels: Any) -> Any:
    ordinary = scores[labels == 0]
    thresholds = np.diag(np.quantile(ordinary, 1 - _FALSE_ALARMS, axis=0))
    held = (scores > thresholds).any(axis=1)
    wrong, total = Counter(labels[held == (labels == 0)]), Counter(labels)
    rates = (f"{name} {wrong[at] / total[at]:.1%}" for at, name in enumerate(_LABELS))
    click.echo(f"Wrong in cross-validation, {title}: {', '.join(rates)}")
    return thresholds


if __name__ == "__main__":
    main()
