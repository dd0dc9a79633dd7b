"""Fitting and exporting the sorter."""

import warnings
from itertools import groupby
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from training.requests import Example
from yantrik.memory.text.labels.intents import INTENTS
from yantrik.models import sorter
from yantrik.models.runtime import Embedder

_UNITS, _SPELLED, _EPOCHS, _BATCH, _LONGEST = 128, 32, 6, 64, 64
_WITHOUT_VECTORS = 0.1  # the share of batches, so that it also works beside another embedder
_SMOOTHING = 0.02


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.spelled, self.drop = nn.Embedding(sorter.BUCKETS, _SPELLED), nn.Dropout(0.25)
        self.entry = nn.Linear(sorter.WIDTH + _SPELLED, _UNITS + _SPELLED)
        self.reader = nn.LSTM(_UNITS + _SPELLED, _UNITS, batch_first=True, bidirectional=True)
        self.intent, self.edges = nn.Linear(4 * _UNITS, len(INTENTS)), nn.Linear(2 * _UNITS, 2)
        nn.init.normal_(self.spelled.weight, std=0.1)

    def forward(self, vectors: Tensor, spellings: Tensor) -> tuple[Tensor, Tensor]:
        words = torch.cat([2 * vectors, 2 * self.spelled(spellings).sum(2)], 2)
        read = self.drop(self.reader(self.entry(self.drop(words)).relu())[0])
        ends = [read[:, -1, :_UNITS], read[:, 0, _UNITS:]]
        return self.intent(torch.cat([read.amax(1), *ends], 1)), self.edges(read)


def train(examples: list[Example], embedder: Embedder) -> None:
    torch.manual_seed(0)
    network, random = Network(), Random(0)
    batches = _batches(examples, embedder, random)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, _EPOCHS * len(batches))
    for _ in range(_EPOCHS):
        for vectors, spellings, *right in random.sample(batches, len(batches)):
            seen = vectors.float() * (random.random() > _WITHOUT_VECTORS)
            optimiser.zero_grad()
            _loss(*network(seen, spellings), *right).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            schedule.step()
    _export(network.eval())


def _batches(examples: list[Example], embedder: Embedder, random: Random) -> list[list[Tensor]]:
    """Each batch has messages of one length, so none is padded."""

    def length(one: Example) -> int:
        return len(one.text.split())

    ordered = sorted(random.sample(examples, len(examples)), key=length)
    alike = (list(group) for size, group in groupby(ordered, length) if size <= _LONGEST)
    parts = (some[at : at + _BATCH] for some in alike for at in range(0, len(some), _BATCH))
    return [_batch(part, embedder) for part in parts]


def _batch(part: list[Example], embedder: Embedder) -> list[Tensor]:
    vectors, spellings = zip(
        *(sorter.inputs(embedder, one.text.split()) for one in part), strict=True
    )
    possible = [[name in one.intents for name in INTENTS] for one in part]
    subjects = [one.subject if one.knows_subject else (-1, -1) for one in part]
    arrays: Any = np.array(vectors, np.float16), np.array(spellings), possible, subjects
    return list(map(torch.as_tensor, arrays))


def _loss(intents: Tensor, edges: Tensor, possible: Tensor, subjects: Tensor) -> Tensor:
    logs = intents.log_softmax(1)
    of_intents = -logs.masked_fill(~possible, -1e4).logsumexp(1) - _SMOOTHING * logs.mean(1)
    of_edges = nn.functional.cross_entropy(edges, subjects, ignore_index=-1, reduction="sum")
    return (of_intents.sum() + of_edges / 2) / _BATCH


def _export(network: Network) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's; the benchmark runs the exported model
        torch.onnx.export(
            network,
            (torch.zeros(1, 9, sorter.WIDTH), torch.zeros(1, 9, 4, dtype=torch.long)),
            str(sorter.GRAPH),
            input_names=["vectors", "spellings"],
            output_names=["intents", "edges"],
            dynamic_axes={name: {1: "length"} for name in ("vectors", "spellings", "edges")},
            opset_version=17,
            dynamo=False,
        )
