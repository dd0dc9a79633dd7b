"""Training the judge, and exporting it to int8 ONNX."""

import logging
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from training import vocabulary
from training.lessons import Lesson
from training.network import WIDTH, Network
from yantrik.models.judge import OUTPUTS, marks
from yantrik.models.library import GRAPH, TABLE, TOKENIZER
from yantrik.models.tables import Table

log = logging.getLogger(__name__)

BASE = "cross-encoder/nli-deberta-v3-xsmall"
_REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
_BATCH = 32
_RATE, _RATE_OF_NEW_WEIGHTS = 1.2e-4, 1e-3
_WARM_UP = 0.04
_SMOOTHING = 0.01  # some labels are wrong


class Batch(NamedTuple):
    encoded: list[Encoding]
    lessons: list[Lesson]


def start(folder: Path) -> Network:
    """Write the vocabulary into the folder, and return the untrained network."""
    weights, tokenizer = (
        Path(hf_hub_download(BASE, name, revision=_REVISION))
        for name in ("model.safetensors", "tokenizer.json")
    )
    stock = load_file(weights)
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary.write(tokenizer, stock["deberta.embeddings.word_embeddings.weight"].numpy(), folder)
    torch.manual_seed(0)
    return Network(stock)


def train(network: Network, passes: list[list[Lesson]], folder: Path, rate: float = _RATE) -> None:
    tokenizer, table = Tokenizer.from_file(str(folder / TOKENIZER)), Table(folder / TABLE)
    batches = [batch for lessons in passes for batch in _batches(lessons, tokenizer)]
    new = [network.marks, *network.out.parameters()]
    old = [p for p in network.parameters() if p.requires_grad and all(p is not q for q in new)]
    groups = [{"params": old, "lr": rate}, {"params": new, "lr": _RATE_OF_NEW_WEIGHTS}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    steps, began, losses = len(batches), time.monotonic(), []
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for step, batch in enumerate(batches, 1):
        loss = _loss(network, batch, table)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*old, *new], 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            minutes = (time.monotonic() - began) / 60
            log.info("Step %d of %d, %.1f min, loss %.3f", step, steps, minutes, np.mean(losses))
            losses.clear()


def _batches(lessons: list[Lesson], tokenizer: Tokenizer) -> Iterator[Batch]:
    """Put lessons of one length together, so that no time goes on padding."""
    random, encoded = Random(len(lessons)), [tokenizer.encode(*one.texts) for one in lessons]
    order = sorted(range(len(lessons)), key=lambda at: len(encoded[at]) + random.random())
    starts = list(range(0, len(order), _BATCH))
    for start in random.sample(starts, len(starts)):
        chosen = order[start : start + _BATCH]
        yield Batch([encoded[at] for at in chosen], [lessons[at] for at in chosen])


def _loss(network: Network, batch: Batch, table: Table) -> Tensor:
    longest = max(map(len, batch.encoded))
    for encoded in batch.encoded:
        encoded.pad(longest)
    tokens = torch.from_numpy(np.stack([table[encoded.ids] for encoded in batch.encoded]))
    marked = torch.tensor(list(map(marks, (one.task for one in batch.lessons), batch.encoded)))
    padding = 1 - torch.tensor([encoded.attention_mask for encoded in batch.encoded])
    verdicts = network(tokens, marked, -1e4 * padding[:, None, None])
    right = torch.tensor(
        [[one.verdicts.get(name, -1) for name in OUTPUTS] for one in batch.lessons]
    )
    targets = right.float().clamp(_SMOOTHING / 4, 1 - _SMOOTHING)
    losses = binary_cross_entropy_with_logits(verdicts, targets, reduction="none")
    return (losses * (right >= 0)).sum() / _BATCH


def export(network: Network, folder: Path) -> None:
    network.fix_positions()
    full = folder / "float32.onnx"
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # the tracer's; the benchmarks run the exported model
        torch.onnx.export(
            network,
            (torch.zeros(1, 9, WIDTH), torch.zeros(1, 9, dtype=torch.long)),
            str(full),
            input_names=["tokens", "marks"],
            output_names=["verdicts"],
            dynamic_axes={"tokens": {1: "length"}, "marks": {1: "length"}},
            opset_version=17,
            dynamo=False,
            do_constant_folding=False,  # it would turn the positions back into float32
        )
    _transpose_weights(full)
    # The reduced range keeps CPUs without VNNI from saturating.
    quantize_dynamic(
        full,
        folder / GRAPH,
        ["MatMul"],
        weight_type=QuantType.QInt8,
        per_channel=True,
        reduce_range=True,
    )
    full.unlink()


def _transpose_weights(path: Path) -> None:
    """Store each matrix the way round that it is used, since only such a one is quantized."""
    model = onnx.load(path)
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in list(model.graph.node):
        if node.op_type == "Transpose" and (tensor := stored.get(node.input[0])):
            turned = onnx.numpy_helper.to_array(tensor).T
            tensor.CopyFrom(onnx.numpy_helper.from_array(turned, node.output[0]))
            model.graph.node.remove(node)
    onnx.save(model, path)
