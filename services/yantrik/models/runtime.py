"""Running exported models on ONNX Runtime."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from yantrik.models.library import GRAPH, TOKENIZER, Model, ModelError
from yantrik.models.literacy import FOREIGN_SENTENCES, Literacy
from yantrik.models.windows import windows

Floats = NDArray[np.float32]

_MAX_TOKENS = 256
_FOREIGN_FROM, _DOUBT_WEIGHT = 0.3, 0.008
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
        self.literacy = Literacy(self._tokenizer)

    def _encode(self, *texts: str) -> Any:
        return self._tokenizer.encode(*(unicodedata.normalize("NFKC", text) for text in texts))

    def _run(self, encoding: Any, kept: Any = slice(None)) -> Floats:
        tensors = {
            "input_ids": encoding.ids,
            "attention_mask": encoding.attention_mask,
            "token_type_ids": encoding.type_ids,
        }
        feed = {name: np.array(tensors[name], np.int64)[None, kept] for name in self._inputs}
        output: Floats = self._session.run(None, feed)[0][0]
        return output


class Embedder(_Network):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        vectors = np.concatenate([self.passages(text) for text in _UNRELATED])
        self._unrelated = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())
        self._foreign = np.concatenate([self.passages(text) for text in FOREIGN_SENTENCES])

    def reads(self, *texts: str) -> bool:
        """Whether the model knows the language of each. If not, their similarity is noise."""
        return all(self.reads_as(text, None) for text in texts)

    def reads_as(self, text: str, vector: Floats | None) -> bool:
        """Like `reads`, for a text whose vector may be known already.

        To the vocabulary, "ssh nas via vpn" is as strange as German. The vector tells them apart.
        """
        if not self.literacy.knows_the_script(text):
            return False
        if not (doubt := self.literacy.doubt(text)):
            return True
        vector = self.query(text) if vector is None else vector
        foreignness = float(self.similarity(self._foreign @ vector).max()) + _DOUBT_WEIGHT * doubt
        return foreignness < _FOREIGN_FROM

    def similarity(self, cosines: Floats) -> Floats:
        """Rescale cosines alike for all models: about 0 for unrelated texts, 1 for equal ones."""
        return np.maximum((cosines - self._unrelated) / (1 - self._unrelated), -0.1)

    def query(self, text: str) -> Floats:
        return self._vector(self.card.query_prefix + text)

    def passages(self, text: str) -> Floats:
        """Return a unit vector for each window of the text, so that even its end can be found."""
        return _each(self._vector, [self.card.text_prefix + part for part in windows(text)])

    def _vector(self, text: str) -> Floats:
        """Embed the text without its unknown tokens, which would make such texts look alike."""
        encoding = self._encode(text)
        known = [place for place, id_ in enumerate(encoding.ids) if id_ not in self._unknown]
        if len(known) == sum(encoding.special_tokens_mask):
            return np.zeros(self.card.dimensions, np.float32)
        output = self._run(encoding, known)
        # Our exports pool inside the graph; the ready-made one returns a vector a token.
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        unit: Floats = pooled / max(float(np.linalg.norm(pooled)), 1e-12)
        return unit


class Reranker(_Network):
    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """Return a logit for each text: how well it answers the query."""
        return _each(lambda text: self._run(self._encode(query, text))[0], texts)


def _each(run: Callable[[str], Any], texts: Sequence[str]) -> Floats:
    results = _POOL.map(run, texts) if len(texts) > 1 else map(run, texts)
    return np.array(list(results), np.float32)
