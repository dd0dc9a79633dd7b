"""Fitting the screen's two parts."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import nn

from training import bridge as bridging
from training.sentences import FOREIGN, Sentence
from training.vectors import Vectors
from yantrik.memory.text.labels import features, screen
from yantrik.memory.text.labels.names import LABELS
from yantrik.models import bridge

_TECHNICAL_WEIGHT = 2  # agents need technical notes more than everyday facts
_HIDDEN, _EPOCHS, _BATCH = 384, 10, 256
_LOOSENESS = 3


def train(sentences: list[Sentence], english: Vectors, multilingual: Vectors) -> None:
    """The English texts are also shown as bridged, since their translations would look the same."""
    native, bridged = [s for s in sentences if s.source != FOREIGN], bridging.sample(sentences)
    vectors = [
        *english([one.text for one in native]),
        *map(bridge.carried, multilingual([one.text for one in bridged])),
    ]
    tokens = {one.text: features.read(one.text) for one in sentences}
    shown = [*native, *bridged]
    inputs = np.array(list(map(features.vector_features, vectors, (tokens[s.text] for s in shown))))
    hidden, by_hidden = _network(inputs, *_targets(shown), _HIDDEN, _EPOCHS)
    by_words = _by_words([tokens[one.text] for one in sentences], *_targets(sentences))
    _save(screen.WEIGHTS, by_words, hidden, by_hidden)


def train_another(path: Path, texts: list[str], labels: Any, weights: Any, embed: Vectors) -> None:
    """Fit a smaller model of the screen's shape, for English alone."""
    tokens = list(map(features.read, texts))
    inputs = np.array(list(map(features.vector_features, embed(texts), tokens)))
    network = _network(inputs, labels, weights, _HIDDEN // 3, 2 * _EPOCHS)
    _save(path, _by_words(tokens, labels, weights), *network)


def _save(path: Path, by_words: Any, hidden: Any, by_hidden: Any) -> None:
    np.savez_compressed(
        path,
        by_words=_rounded(by_words, 16),
        hidden=_rounded(hidden, 512),
        by_hidden=_rounded(by_hidden, 1024),
    )


def _targets(sentences: list[Sentence]) -> tuple[Any, Any]:
    """Return each text's labels, and how much each counts: nothing, if it is unknown."""
    labels = np.array([[name in one.labels for name in LABELS] for one in sentences])
    known = np.array([[name not in one.unknown for name in LABELS] for one in sentences])
    weights = [s.weight * (_TECHNICAL_WEIGHT if "technical" in s.labels else 1) for s in sentences]
    return labels, (known | labels) * np.array(weights, np.float32)[:, None]


def _by_words(tokens: list[list[str]], labels: Any, weights: Any) -> Any:
    """Fit each label by itself. Features that tell it apart on their own are scaled up first."""
    buckets, amounts = zip(*map(features.word_features, tokens), strict=True)
    starts = np.cumsum([0, *map(len, buckets)], dtype=np.int32)
    rows = np.concatenate(amounts), np.concatenate(buckets).astype(np.int32), starts
    inputs, columns = sparse.csr_matrix(rows, (len(tokens), features.BUCKETS)), []
    inputs.sum_duplicates()
    for label, weight in zip(labels.T, weights.T, strict=True):
        x, y = inputs[weight > 0], label[weight > 0]
        yes, no = (np.bincount(x[side].indices, minlength=x.shape[1]) + 2 for side in (y, ~y))
        scale = 0.5 + 0.5 * np.abs(np.log(yes / yes.sum() * no.sum() / no))
        model = LogisticRegression(
            C=_LOOSENESS, fit_intercept=False, solver="liblinear", dual=True, tol=0.05
        )
        model.set_params(random_state=0).fit(x @ sparse.diags(scale), y, weight[weight > 0])
        columns.append(model.coef_[0] * scale)
    return np.stack(columns, axis=1)


def _network(inputs: Any, labels: Any, weights: Any, units: int, epochs: int) -> tuple[Any, Any]:
    torch.manual_seed(0)
    x, y, w = (torch.from_numpy(array.astype(np.float32)) for array in (inputs, labels, weights))
    first, last = nn.Linear(x.shape[1], units, bias=False), nn.Linear(units, y.shape[1])
    network = nn.Sequential(nn.Dropout(0.1), first, nn.ReLU(), nn.Dropout(0.3), last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    steps = epochs * -(-len(x) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, steps, pct_start=0.1)
    for batch in (b for _ in range(epochs) for b in torch.randperm(len(x)).split(_BATCH)):
        loss = nn.functional.binary_cross_entropy_with_logits(network(x[batch]), y[batch], w[batch])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    output = torch.vstack([last.weight.T, last.bias])
    return first.weight.T.detach().numpy(), output.detach().numpy()


def _rounded(weights: Any, steps: int) -> Any:
    """Few distinct values compress well."""
    return (np.round(weights * steps) / steps + 0).astype(np.float16)
