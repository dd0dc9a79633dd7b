"""Turning a BERT model's published weights into an int8 ONNX graph, with no torch.

The graph reads one text at a time, so it needs no attention mask. A multilingual model's token
vectors are most of its size, and go into a table beside the graph (see tables.py).
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper, save_model
from safetensors.numpy import load_file

from yantrik.models import library, tables

WEIGHTS, CONFIG = "model.safetensors", "config.json"

_CONTRIB = "com.microsoft"  # ONNX Runtime's own operators
_WEIGHT_STEPS = 63  # not 127, which would saturate on CPUs without VNNI
_HEADS = {  # for a reranker: the layer that reads the first token, and the one that scores it
    "BertForSequenceClassification": ("pooler.dense", "classifier"),
    "XLMRobertaForSequenceClassification": ("classifier.dense", "classifier.out_proj"),
}


def convert(source: Path, folder: Path) -> None:
    """Write the graph and the tokenizer of the model in `source` into `folder`."""
    config = json.loads((source / CONFIG).read_bytes())
    stored = load_file(source / WEIGHTS).items()
    weights = {name.removeprefix("bert.").removeprefix("roberta."): w for name, w in stored}
    graph, words = _Graph(weights, config), weights["embeddings.word_embeddings.weight"]
    if (source / library.PIECES).exists():
        shutil.copyfile(source / library.PIECES, folder / library.PIECES)
        tables.save(folder / library.TABLE, words)
        tokens = graph.input("tokens", TensorProto.FLOAT, words.shape[1])
    else:
        shutil.copyfile(source / library.TOKENIZER, folder / library.TOKENIZER)
        tokens = graph.look_up(words, graph.input("input_ids", TensorProto.INT64))
    x = graph.embeddings(tokens)
    for number in range(config["num_hidden_layers"]):
        x = graph.layer(x, f"encoder.layer.{number}")
    if head := _HEADS.get(config["architectures"][0]):
        first = graph.node("Gather", x, np.array(0), axis=1)
        x = graph.linear(graph.node("Tanh", graph.linear(first, head[0])), head[1])
    save_model(graph.finish(x), folder / library.GRAPH)


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: dict[str, NDArray[Any]], config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, kind: int, *width: int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, [1, "length", *width]))
        return name

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        result = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def look_up(self, table: NDArray[Any], ids: str) -> str:
        steps, scales = _quantized(table, 127)
        found = self.node("Cast", self.node("Gather", steps, ids), to=TensorProto.FLOAT)
        return self.node("Mul", found, self.node("Gather", scales[:, None], ids))

    def embeddings(self, tokens: str) -> str:
        places = self._weights["embeddings.position_embeddings.weight"]
        sides = self._weights["embeddings.token_type_embeddings.weight"]
        if self._config["model_type"] == "xlm-roberta":  # it counts from 2, and has one side
            places, sides = places[2:], sides[[0, 0]]
        length = self.node("Shape", tokens, start=1, end=2)
        x = self.node("Add", tokens, self.node("Slice", places, np.array([0]), length))
        side = self.node("Gather", sides, self.input("token_type_ids", TensorProto.INT64))
        return self._normalised_sum(x, side, "embeddings")

    def layer(self, x: str, name: str) -> str:
        parts = (self.linear(x, f"{name}.attention.self.{p}") for p in ("query", "key", "value"))
        heads = self._config["num_attention_heads"]
        mixed = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=_CONTRIB)
        mixed = self.linear(mixed, f"{name}.attention.output.dense")
        x = self._normalised_sum(x, mixed, f"{name}.attention.output")
        wide = self.node("Gelu", self.linear(x, f"{name}.intermediate.dense"), domain=_CONTRIB)
        return self._normalised_sum(x, self.linear(wide, f"{name}.output.dense"), f"{name}.output")

    def linear(self, x: str, name: str) -> str:
        steps, scales = _quantized(self._weights[f"{name}.weight"], _WEIGHT_STEPS)
        bias = self._weights[f"{name}.bias"]
        return self.node("DynamicQuantizeMatMul", x, steps.T, scales, "", bias, domain=_CONTRIB)

    def finish(self, result: str) -> Any:
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "bert", self._inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8)

    def _normalised_sum(self, one: str, other: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total, epsilon = self.node("Add", one, other), self._config["layer_norm_eps"]
        return self.node("LayerNormalization", total, scale, bias, epsilon=epsilon)

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(values, name))
        return name


def _quantized(rows: NDArray[Any], steps: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / steps
    return np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)
