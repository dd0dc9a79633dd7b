"""Train and measure the class `private`: python -m benchmarks.private --help"""

import gzip
import importlib.metadata
import json
import re
import warnings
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
from yantrik.memory.text.sensitivity import classify, private
from yantrik.models.runtime import Embedder

ORDINARY = ("ordinary", "technical")

_TECHNICAL_WEIGHT = 2.5  # agents need technical notes more than everyday facts
_CONSTANT = 384  # the vector feature that is always 1
_MOST_TEXTS_A_LINE = 70
_README_LINES = 3000
_HEADINGS = ("Notes", "Home", "Misc", "Personal", "Family", "To do", "Work", "Things to remember")
_PRIVATE_INTENTS = ("pin_change", "international_visa")


class Example(NamedTuple):
    kind: str
    text: str
    line: str  # that it was made from


def errors(name: str, embedder: Embedder | None) -> dict[str, tuple[list[str], int]]:
    """For each kind in a held-out set: the texts that are classed wrongly, and the total."""
    found: dict[str, tuple[list[str], int]] = {}
    for kind, text in lines(SETS / f"private-{name}.txt"):
        wrong, total = found.get(kind, ([], 0))
        mistaken = _is_private(text, embedder) == (kind in ORDINARY)
        found[kind] = wrong + [text] * mistaken, total + 1
    return found


def examples(clinc: Path) -> list[Example]:
    templates, made = Templates(SETS / "private"), []
    fillers = [case.text for case in cases("tuning") if not case.classes]
    for kind, line in templates.lines:
        random = Random(line)  # so that editing a line changes no other line's texts
        for _ in range(min(templates.variety(line), _MOST_TEXTS_A_LINE)):
            text = templates.text(line, random)
            in_words = kind == "code" and not private.has_value(private.read(text))
            made.append(
                Example("password" if in_words else kind, _varied(text, fillers, random), line)
            )
    others = [*_other_sets(clinc), *Random(0).sample(_readme_lines(), _README_LINES)]
    others += map(_fragment, others[::4])
    # Where a line has the same text as one of these, the line's label wins.
    made = [Example("ordinary", text, text) for text in others] + made
    return list({example.text: example for example in made}.values())


@click.group()
def main() -> None:
    """The commands use the installed default embedder, and download its ready export."""


@main.command()
@click.argument("clinc", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def train(clinc: Path) -> None:
    """Fit the model, and write its weights into the package. CLINC is CLINC150's data_full.json."""
    warnings.filterwarnings("ignore", ".*onverge")  # the fits are stopped early on purpose
    fit(examples(clinc), list(exports().values()))


def fit(made: list[Example], embedders: list[Embedder]) -> None:
    tokens = [private.read(example.text) for example in made]
    labels = np.array([0 if e.kind in ORDINARY else 1 + private.KINDS.index(e.kind) for e in made])
    # A line that makes many texts must not drown the lines that make one.
    counts = Counter(example.line for example in made)
    weights = np.array([counts[example.line] ** -0.3 for example in made])
    weights[[example.kind == "technical" for example in made]] *= _TECHNICAL_WEIGHT
    weights /= weights.mean()
    # Giving each export half of the texts fits both, at the cost of one.
    vectors = (embedders[len(e.text) % 2].passages(e.text)[0] for e in made)
    features = np.array(list(map(private.vector_features, vectors, tokens)))
    hidden, by_hidden, bias = _network(features, labels, weights)
    by_vector = _linear(features, labels, weights, 1.5)
    by_vector[_CONSTANT] += bias
    np.savez_compressed(
        Path(private.__file__).with_name("data") / private.WEIGHTS,
        embedder=DEFAULT_EMBEDDER,
        by_words=_rounded(_by_words(tokens, labels, weights), 32),
        by_vector=_rounded(by_vector / 2, 256),  # the mean of the two fits
        by_hidden=_rounded(by_hidden / 2, 256),
        hidden=_rounded(hidden, 512),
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
    given = (embedder.passages(text), embedder.card.name, embedder.passages) if embedder else ()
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


def _fragment(text: str) -> str:
    """A few words in a row, so that a text is not private just for being terse."""
    random, words = Random(text), re.findall(r"[^\W\d]+", text) or ["so"]
    start = random.randrange(len(words))
    number = [str(random.randint(100, 999))] * (random.random() < 0.15)
    return " ".join(words[start : start + random.randint(2, 4)] + number)


def _other_sets(clinc: Path) -> Iterator[str]:
    """Yield ordinary texts from other sets. Health and money are not `private`."""
    yield from (case.text for case in cases("tuning"))
    pairs = (SETS / "conflicts-tuning.jsonl").read_text(encoding="utf-8").splitlines()
    yield from (json.loads(pair)[side] for pair in pairs for side in "ab")
    requests = json.loads(clinc.read_bytes())["train"][::5]
    yield from (text for text, intent in requests if intent not in _PRIVATE_INTENTS)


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


def _by_words(tokens: list[list[str]], labels: Any, weights: Any) -> Any:
    """Features that tell private from ordinary by themselves are scaled up before the fit."""
    from scipy import sparse

    buckets, amounts = zip(*map(private.word_features, tokens), strict=True)
    rows = np.concatenate(amounts), np.concatenate(buckets), np.cumsum([0, *map(len, buckets)])
    features = sparse.csr_array(rows, (len(tokens), private.BUCKETS))
    held, ordinary = ((features[side] > 0).sum(axis=0) + 2 for side in (labels > 0, labels == 0))
    scale = 0.5 + 0.5 * np.abs(np.log(held / held.sum() * ordinary.sum() / ordinary))
    return _linear((features * scale).tocsr(), labels, weights, 3) * scale[:, None]


def _rounded(weights: Any, steps: int) -> Any:
    """Few distinct values compress well."""
    return (np.round(weights * steps) / steps + 0).astype(np.float16)


def _linear(features: Any, labels: Any, weights: Any, looseness: float) -> Any:
    """Fit a softmax regression. A column gives the log odds of its kind against ordinary."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=looseness, fit_intercept=False, max_iter=200)
    columns = model.fit(features, labels, weights).coef_.T
    return columns[:, 1:] - columns[:, :1]


def _network(features: Any, labels: Any, weights: Any) -> tuple[Any, Any, Any]:
    """Fit one hidden layer. Return its weights, those of the output, and the output's bias."""
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier(128, alpha=0.1, learning_rate_init=0.002, max_iter=20, random_state=0)
    hidden, output = model.fit(features, labels, weights).coefs_
    hidden[_CONSTANT] += model.intercepts_[0]
    bias = model.intercepts_[1]
    return hidden, output[:, 1:] - output[:, :1], bias[1:] - bias[0]


if __name__ == "__main__":
    main()
