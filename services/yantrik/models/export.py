"""Exporting a sentence-transformers model to int8 ONNX. Needs the `models` extra."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from yantrik.errors import YantrikError
from yantrik.host import proxies
from yantrik.models import library
from yantrik.models.library import Card, Kind, Model
from yantrik.models.runtime import Embedder, Reranker

_LEAST_AGREEMENT = 0.95
_QUESTION = "Where is the spare key kept?"
_SAMPLES = [
    "The spare key is under the blue flowerpot.",
    "Keys to the shed hang by the back door, next to the coats and the dog's lead.",
    "The staging database listens on port 5433.",
    "Tea",
    "We moved the audit to 13 March because two of the reviewers are away that week.",
]


def export(source: str, name: str, place: Path) -> tuple[Model, float]:
    """Export a hub model or a folder into `place`. Return it, and its `_agreement`."""
    kind, original = _load(source)
    with library.staged(place, name) as draft:
        _write_graph(original, kind, draft)
        original.tokenizer.backend_tokenizer.save(str(draft / library.TOKENIZER))
        card = _describe(original, source, name, kind, draft)
        card.save(draft)
        agreement = _agreement(original, Model(draft, card))
        if not agreement >= _LEAST_AGREEMENT:
            raise YantrikError(
                f"The int8 export of {name} agrees with the original only to {agreement:.3f}, "
                f"and {_LEAST_AGREEMENT} is needed. Nothing was installed; choose another model."
            )
    return library.read(place / library.folder_name(name)), agreement


def _load(source: str) -> tuple[Kind, Any]:
    # Eager attention is the only kind that traces with any sequence length.
    options = {"device": "cpu", "model_kwargs": {"attn_implementation": "eager"}}
    proxies.prepare()
    try:
        config = _file(source, "config.json")
        architectures = json.loads(config.read_text()).get("architectures", []) if config else []
        if any(name.endswith("ForSequenceClassification") for name in architectures):
            return "reranker", CrossEncoder(source, **options).eval()
        return "embedder", SentenceTransformer(source, **options).eval()
    except Exception as error:  # the hub, transformers and torch share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise YantrikError(
            f"Cannot load {source}: {cause} Check the name (OWNER/MODEL, or a folder) and "
            "that huggingface.co can be reached."
        ) from error


def _file(source: str, name: str) -> Path | None:
    if Path(source).is_dir():
        return path if (path := Path(source) / name).exists() else None
    try:
        return Path(hf_hub_download(source, name))
    except EntryNotFoundError:
        return None


def _write_graph(original: Any, kind: Kind, folder: Path) -> None:
    example = original.tokenizer(_SAMPLES[:2], padding=True, return_tensors="pt")
    names = [n for n in ("input_ids", "attention_mask", "token_type_ids") if n in example]

    class Whole(torch.nn.Module):  # type: ignore[misc]
        """The model from token ids to its final output, pooling included."""

        def __init__(self) -> None:
            super().__init__()
            self.inner = original if kind == "embedder" else original.model

        def forward(self, *tensors: Any) -> Any:
            features = dict(zip(names, tensors, strict=True))
            if kind == "embedder":
                return self.inner(features)["sentence_embedding"]
            return self.inner(**features).logits

    full = folder / "float32.onnx"
    with warnings.catch_warnings(), torch.no_grad():
        # The tracer and the quantizer warn at length; _agreement is the real check.
        warnings.simplefilter("ignore")
        logging.getLogger().setLevel(logging.ERROR)
        torch.onnx.export(
            Whole().eval(),
            tuple(example[name] for name in names),
            str(full),
            input_names=names,
            output_names=["output"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
            opset_version=17,
            dynamo=False,
        )
        # The reduced range keeps CPUs without VNNI from saturating.
        quantize_dynamic(
            full,
            folder / library.GRAPH,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
    full.unlink()


def _describe(original: Any, source: str, name: str, kind: Kind, folder: Path) -> Card:
    readme = _file(source, "README.md")
    lines = readme.read_text(errors="replace").splitlines() if readme else []
    licences = [line.partition(":")[2].strip() for line in lines if line.startswith("license:")]
    config = _file(source, "config.json")
    prompts = getattr(original, "prompts", None) or {}
    return Card(
        name=name,
        kind=kind,
        # The hub's cache names a snapshot's folder after its commit.
        revision=config.parent.name if config and not Path(source).is_dir() else "local",
        licence=licences[0] if licences else "unknown",
        fingerprint=library.fingerprint(folder),
        max_tokens=int(original.max_seq_length),
        dimensions=len(original.encode(_QUESTION)) if kind == "embedder" else 1,
        query_prefix=prompts.get("query") or "",
        text_prefix=prompts.get("document") or prompts.get("passage") or "",
    )


def _agreement(original: Any, model: Model) -> float:
    """Compare export and original: the worst cosine of vectors, or the correlation of scores."""
    if model.card.kind == "reranker":
        pairs = [(_QUESTION, text) for text in _SAMPLES]
        expected = original.predict(pairs, activation_fn=torch.nn.Identity())
        return float(np.corrcoef(expected, Reranker(model).score(_QUESTION, _SAMPLES))[0, 1])
    embedder = Embedder(model)
    expected = original.encode(_SAMPLES, prompt=model.card.text_prefix, normalize_embeddings=True)
    return min(float(embedder.passages(t)[0] @ e) for t, e in zip(_SAMPLES, expected, strict=True))
