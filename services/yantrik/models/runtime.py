"""Running exported models on ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from yantrik.models.library import GRAPH, TOKENIZER, Model, ModelError
from yantrik.models.windows import windows

Floats = NDArray[np.float32]

_MAX_TOKENS = 256
_POOL = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 4), "model")
_UNRELATED = [
    "The ferry leaves at noon.",
    "Restart the proxy after changing its certificate.",
    "My sister is allergic to walnuts.",
    "Invoices are approved by finance.",
]


class _Network:
    """Runs each text by itself on one core, and several texts side by side.

    Int8 activations are scaled across a whole batch, so batching would make a text's result
    depend on its neighbours. Splitting one text across cores stalls whenever the machine is busy.
    """

    def __init__(self, model: Model) -> None:
        self.card = model.card
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._tokenizer = Tokenizer.from_file(str(model.folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                str(model.folder / GRAPH), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # both libraries raise bare Exceptions
            raise ModelError(
                f"The model in {model.folder} is damaged ({error}). "
                f"Remove that folder, then run: yantrik models add {model.card.name}"
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(model.card.max_tokens, _MAX_TOKENS))
        self._inputs = [given.name for given in self._session.get_inputs()]

    def _run(self, *texts: str) -> Floats:
        encoding = self._tokenizer.encode(*texts)
        tensors = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        feed = {name: np.array([tensors[name]], dtype=np.int64) for name in self._inputs}
        output: Floats = self._session.run(None, feed)[0][0]
        return output


class Embedder(_Network):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        vectors = np.concatenate([self.passages(text) for text in _UNRELATED])
        self._unrelated = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())

    def likeness(self, cosines: Floats) -> Floats:
        """Cosines on a scale that models share: about 0 for unrelated texts, 1 for equal ones."""
        return (cosines - self._unrelated) / (1 - self._unrelated)

    def query(self, text: str) -> Floats:
        return self._vector(self.card.query_prefix + text)

    def passages(self, text: str) -> Floats:
        """A unit vector for each window of the text, so that even its end can be found."""
        return _each(self._vector, [self.card.text_prefix + part for part in windows(text)])

    def _vector(self, text: str) -> Floats:
        output = self._run(text)
        # Our exports pool inside the graph; the ready-made one returns a vector a token.
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        unit: Floats = pooled / max(float(np.linalg.norm(pooled)), 1e-12)
        return unit


class Reranker(_Network):
    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """A logit for each text: how well it answers the query."""
        return _each(lambda text: self._run(query, text)[0], texts)


def _each(run: Callable[[str], Any], texts: Sequence[str]) -> Floats:
    results = _POOL.map(run, texts) if len(texts) > 1 else map(run, texts)
    return np.array(list(results), np.float32)
