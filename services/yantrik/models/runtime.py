"""Running exported models on ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.models import bridge, tokens
from yantrik.models.library import GRAPH, TABLE, Model, ModelError
from yantrik.models.literacy import FOREIGN_SENTENCES, has_words, is_latin
from yantrik.models.on_demand import OnDemand
from yantrik.models.tables import Floats, Table
from yantrik.models.tokens import Encoded
from yantrik.models.windows import windows

Input = TypeVar("Input")

CORES = min(len(os.sched_getaffinity(0)), 4)  # that the models use

_FOREIGN_FROM, _DOUBT_WEIGHT = 0.3, 0.008
_PIECES_A_WORD = 6
_POOL = ThreadPoolExecutor(CORES, "model")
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
        try:
            self._tokens = tokens.of(model)
            self._session = open_session(model.folder / GRAPH)
            self._inputs = [given.name for given in self._session.get_inputs()]
            self._table = Table(model.folder / TABLE) if "tokens" in self._inputs else None
        except Exception as error:  # the libraries raise bare Exceptions
            raise ModelError(
                f"The model in {model.folder} is damaged ({error}). "
                f"Remove that folder, then run: yantrik models add {model.card.name}"
            ) from error
        self.literacy = self._tokens.literacy

    def _run(self, encoded: Encoded) -> Floats:
        tensors: dict[str, NDArray[Any]] = {
            "input_ids": np.array(encoded.ids, np.int64),
            "attention_mask": np.ones(len(encoded.ids), np.int64),
            "token_type_ids": np.array(encoded.sides, np.int64),
        }
        if self._table:
            tensors["tokens"] = self._table[encoded.ids]
        output: Floats = self._session.run(None, {n: tensors[n][None] for n in self._inputs})[0][0]
        return output


class Embedder(_Network):
    """The default embedder can be given a `multilingual` one, for the texts that it cannot read."""

    def __init__(self, model: Model, multilingual: "OnDemand[Embedder] | None" = None) -> None:
        super().__init__(model)
        self.is_default = model.card.name == DEFAULT_EMBEDDER  # the trained models fit only this
        self.multilingual = multilingual if self.is_default else None
        self._empty = self._tokens.encode("").ids
        vectors = self._own_passages(_UNRELATED)
        self._unrelated = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())
        self._foreign = self._own_passages(FOREIGN_SENTENCES)

    def reads(self, *texts: str) -> bool:
        """Whether the language of each is known. If not, their similarity is noise."""
        return all(self.reads_as(text, None) for text in texts)

    def reads_as(self, text: str, vector: Floats | None) -> bool:
        """Like `reads`, for a text whose vector may be known already."""
        if vector is not None:
            return self.is_bridged(vector) or self._reads_itself(text, vector)
        return self._reads_itself(text, None) or self.is_bridged(self.query(text))

    @property
    def can_bridge(self) -> bool:
        return bool(self.multilingual and self.multilingual.folder)

    def is_bridged(self, vector: Floats) -> bool:
        return self.is_default and bridge.is_carried(vector)

    def is_english(self, text: str, vector: Floats | None = None) -> bool:
        """With a multilingual model as the embedder, any text in Latin letters counts."""
        if vector is not None and self.is_bridged(vector):
            return False
        return is_latin(text) and self._reads_itself(text, vector)

    def similarity(self, cosines: Floats) -> Floats:
        """Rescale cosines alike for all models: about 0 for unrelated texts, 1 for equal ones."""
        return np.maximum((cosines - self._unrelated) / (1 - self._unrelated), -0.1)

    def query(self, text: str) -> Floats:
        return self._vector(self.card.query_prefix + text)

    def passages(self, text: str) -> Floats:
        """Return a unit vector for each window of the text, so that even its end can be found."""
        return run_each(self.whole, windows(text))

    def whole(self, text: str) -> Floats:
        """Return one unit vector for a text that is to be found."""
        return self._vector(self.card.text_prefix + text)

    def _vector(self, text: str) -> Floats:
        own = self.own_vector(text)
        if self.multilingual is None or self._reads_itself(text, own):
            return own
        other = self.multilingual.get() if has_words(text) else None
        return bridge.carried(other.query(text)) if other else own

    def _reads_itself(self, text: str, vector: Floats | None) -> bool:
        """To the vocabulary, "ssh nas via vpn" is as strange as German. The vector knows better."""
        if not self.literacy.knows_the_script(text):
            return False
        if not (doubt := self.literacy.doubt(text)):
            return True
        vector = self.own_vector(self.card.query_prefix + text) if vector is None else vector
        if self.is_default:
            return bridge.foreignness(vector, doubt) < 0
        foreignness = float(self.similarity(self._foreign @ vector).max()) + _DOUBT_WEIGHT * doubt
        return foreignness < _FOREIGN_FROM

    def _own_passages(self, texts: Sequence[str]) -> Floats:
        return np.array([self.own_vector(self.card.text_prefix + text) for text in texts])

    def in_context(self, words: list[str]) -> Floats:
        """Return a vector for each word, as the model reads it among the others."""
        pieces = [self._tokens.encode(word).ids[1:-1][:_PIECES_A_WORD] for word in words]
        ids = [self._empty[0], *(piece for word in pieces for piece in word), self._empty[-1]]
        output = self._run(Encoded(ids, [0] * len(ids)))
        output = np.broadcast_to(output, (len(ids), output.shape[-1]))  # some exports only pool
        of_words = np.split(output[1:-1], np.cumsum(list(map(len, pieces)))[:-1])
        return np.array([rows.sum(axis=0) / max(len(rows), 1) for rows in of_words], np.float32)

    def own_vector(self, text: str) -> Floats:
        """Embed with no bridge, and without unknown tokens, which would make texts look alike."""
        known = [id_ for id_ in self._tokens.encode(text).ids if id_ not in self._tokens.unknown]
        if known == self._empty:
            return np.zeros(self.card.dimensions, np.float32)
        output = self._run(Encoded(known, [0] * len(known)))
        # An export by torch pools inside the graph; the others return a vector a token.
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        unit: Floats = pooled / max(float(np.linalg.norm(pooled)), 1e-12)
        return unit


class Reranker(_Network):
    def score(self, query: str, texts: Sequence[str]) -> Floats:
        """Return a logit for each text: how well it answers the query."""
        return run_each(lambda text: self._run(self._tokens.encode(query, text))[0], texts)


def open_session(graph: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def run_each(run: Callable[[Input], Any], inputs: Sequence[Input]) -> Floats:
    results = _POOL.map(run, inputs) if len(inputs) > 1 else map(run, inputs)
    return np.array(list(results), np.float32)
