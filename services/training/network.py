"""The judge's network: DeBERTa, written out so that it trains quickly on a CPU and exports plainly.

It differs from the stock model in three ways. It takes token vectors, so the large table of them
stays outside the graph. It computes relative positions only as far as the text is long. And its
last layer computes only the first token, which is all that the outputs read.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from yantrik.models.judge import MARKS_A_TASK, MAX_TOKENS, OUTPUTS, Task

WIDTH, HEADS, LAYERS = 384, 6, 12
FROZEN = 4  # the lowest layers, which saves a fifth of the time
_SCALE = 1 / math.sqrt(3 * WIDTH // HEADS)
_EPSILON = 1e-7
_STOCK_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm": "output.LayerNorm",
}


def _by_head(x: Tensor) -> Tensor:
    return x.reshape(x.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = nn.LayerNorm(WIDTH, _EPSILON), nn.LayerNorm(WIDTH, _EPSILON)
        self.register_buffer("steps", None)  # these two are set by `fix_positions`
        self.register_buffer("scale", None)

    def positions(self, distances: Tensor) -> tuple[Tensor, Tensor]:
        """Return the distances' keys and queries, each as head x width x distance."""
        key, query = (_by_head(p(distances[None]))[0].mT for p in (self.key, self.query))
        return key, query

    def forward(
        self, x: Tensor, asking: Tensor, positions: tuple[Tensor, Tensor], mask: Tensor | None
    ) -> Tensor:
        """Return the new vectors of `asking`, which is `x` or its first tokens."""
        query, key = _by_head(self.query(asking)), _by_head(self.key(x))
        rows, columns = torch.arange(asking.shape[1]), torch.arange(x.shape[1])
        distance = rows[:, None] - columns[None] + x.shape[1] - 1
        scores = query @ key.transpose(2, 3)
        to_position = (query @ positions[0]).gather(3, distance.expand(scores.shape))
        places = distance.T.expand(scores.transpose(2, 3).shape)
        from_position = (key @ positions[1]).gather(3, places).transpose(2, 3)
        scores = (scores + to_position + from_position) * _SCALE
        weights = (scores if mask is None else scores + mask).softmax(3)
        mixed = (weights @ _by_head(self.value(x))).transpose(1, 2).flatten(2)
        x = self.mix_norm(asking + self.mix(mixed))
        return self.norm(x + self.down(functional.gelu(self.up(x))))


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self, stock: dict[str, Tensor]) -> None:
        """Start from the weights of cross-encoder/nli-deberta-v3-xsmall."""
        super().__init__()
        self.entry = nn.LayerNorm(WIDTH, _EPSILON)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.marks = nn.Parameter(torch.zeros(len(Task) * MARKS_A_TASK, WIDTH))
        self.pool, self.out = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, len(OUTPUTS))
        _copy(self.entry, stock, "deberta.embeddings.LayerNorm")
        _copy(self.pool, stock, "pooler.dense")
        for number, layer in enumerate(self.layers):
            for ours, theirs in _STOCK_NAMES.items():
                _copy(getattr(layer, ours), stock, f"deberta.encoder.layer.{number}.{theirs}")
        contradiction, entailment, neutral = stock["classifier.weight"]
        self.out.weight.data[OUTPUTS.index("clash")] = (contradiction - neutral) / 3
        self.out.weight.data[OUTPUTS.index("answers")] = (entailment - contradiction) / 6
        for frozen in (self.entry, self.layers[:FROZEN]):
            frozen.requires_grad_(False)
        table, norm = stock["deberta.encoder.rel_embeddings.weight"], "deberta.encoder.LayerNorm"
        table = functional.layer_norm(
            table, (WIDTH,), stock[f"{norm}.weight"], stock[f"{norm}.bias"], _EPSILON
        )
        middle = len(table) // 2
        self.distances = table[middle - MAX_TOKENS + 1 : middle + MAX_TOKENS]

    def positions(self, layer: Layer, length: Any) -> tuple[Tensor, Tensor]:
        near = slice(MAX_TOKENS - length, MAX_TOKENS + length - 1)
        if layer.steps is None:
            return layer.positions(self.distances[near])
        both = layer.steps.float() * layer.scale
        return both[0][:, :, near], both[1][:, :, near]

    def forward(self, tokens: Tensor, marks: Tensor, mask: Tensor | None = None) -> Tensor:
        x = self.entry(tokens)
        for number, layer in enumerate(self.layers):
            if number == FROZEN:
                x = x + self.marks[marks]
            asking = x[:, :1] if number == LAYERS - 1 else x
            x = layer(x, asking, self.positions(layer, tokens.shape[1]), mask)
        return self.out(functional.gelu(self.pool(x[:, 0])))

    def fix_positions(self) -> None:
        """Compute each layer's positions once, as int8. Call this when training is over."""
        with torch.no_grad():
            for layer in self.layers:
                both = torch.stack(layer.positions(self.distances))
                layer.scale = both.abs().amax(3, keepdim=True) / 127
                layer.steps = (both / layer.scale).round().to(torch.int8)


def _copy(module: nn.Module, stock: dict[str, Tensor], name: str) -> None:
    module.load_state_dict({part: stock[f"{name}.{part}"] for part in ("weight", "bias")})
