"""Fitting the matrix that leads from a note to the older note that it changes."""

import numpy as np
import torch
from torch.nn import functional

from training.topics import Person
from training.vectors import Vectors
from yantrik.models import rivalry

_STEPS, _PEOPLE_A_STEP = 250, 24
_SHARPNESS = 14
_PULL = 0.02  # toward the identity


def train(people: list[Person], embed: Vectors) -> None:
    """Each changed note must win against the notes of its owner's other topics."""
    torch.manual_seed(0)
    stores = [store for store in (_store(person, embed) for person in people) if len(store[1])]
    width = stores[0][0].shape[1]
    change = torch.zeros(width, width, requires_grad=True)
    optimiser = torch.optim.Adam([change], 2e-3)
    for _ in range(_STEPS):
        chosen = torch.randperm(len(stores))[:_PEOPLE_A_STEP].tolist()
        losses = [_loss(torch.eye(width) + change, *stores[at]) for at in chosen]
        optimiser.zero_grad()
        (torch.cat(losses).mean() + _PULL * change.square().sum()).backward()
        optimiser.step()
    np.save(rivalry.WEIGHTS, (torch.eye(width) + change).detach().numpy().astype(np.float16))


def _store(person: Person, embed: Vectors) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Return the notes' vectors, the (newer, older) pairs that clash, and each note's topic."""
    keys = [(at, number) for at, topic in enumerate(person) for number in topic.notes]
    vectors = embed([person[at].notes[number] for at, number in keys])
    pairs = [
        (keys.index((at, newer)), keys.index((at, older)))
        for at, topic in enumerate(person)
        for older, newer in sorted(topic.clashes)
    ]
    return torch.from_numpy(vectors), torch.tensor(pairs), torch.tensor([at for at, _ in keys])


def _loss(
    matrix: torch.Tensor, vectors: torch.Tensor, pairs: torch.Tensor, topics: torch.Tensor
) -> torch.Tensor:
    newer, older = pairs.T
    scores = functional.normalize(vectors[newer] @ matrix) @ vectors.T * _SHARPNESS
    beside = (topics[newer][:, None] == topics) & (torch.arange(len(topics)) != older[:, None])
    return functional.cross_entropy(scores.masked_fill(beside, -1e4), older, reduction="none")
