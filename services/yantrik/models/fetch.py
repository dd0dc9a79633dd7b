"""The standard models, and installing them from the hub or a folder with no torch."""

import shutil
from pathlib import Path
from typing import NamedTuple

from yantrik.errors import YantrikError
from yantrik.host import proxies
from yantrik.host.settings import DEFAULT_EMBEDDER, DEFAULT_RERANKER, MemorySettings
from yantrik.models import library
from yantrik.models.library import GRAPH, PIECES, TOKENIZER, Card, Kind, Model

MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"

# The default embedder comes as a ready export, since stored vectors are tied to its exact files.
_READY_EXPORT = "Xenova/all-MiniLM-L6-v2"
_READY_FILES = {GRAPH: "onnx/model_quantized.onnx", TOKENIZER: "tokenizer.json"}
_READY_FINGERPRINT = "80f4ac48976a8863"


class Standard(NamedTuple):
    kind: Kind
    revision: str
    tokenizer: str
    max_tokens: int
    megabytes: int  # to download


STANDARD = {
    DEFAULT_EMBEDDER: Standard(
        "embedder", "751bff37182d3f1213fa05d7196b954e230abad9", TOKENIZER, 256, 23
    ),
    DEFAULT_RERANKER: Standard(
        "reranker", "233902d25c440f23af6f7d6e94d2946bac0bee0a", TOKENIZER, 512, 92
    ),
    MULTILINGUAL_EMBEDDER: Standard(
        "embedder", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", PIECES, 128, 476
    ),
    MULTILINGUAL_RERANKER: Standard(
        "reranker", "1427fd652930e4ba29e8149678df786c240d8825", PIECES, 512, 476
    ),
}


def in_use(settings: MemorySettings) -> list[str]:
    """Return the names of the models that the memory service runs under these settings."""
    names = [settings.embedder, settings.reranker]
    if settings.other_languages:
        names += [MULTILINGUAL_EMBEDDER] * (settings.embedder == DEFAULT_EMBEDDER)
        names += [MULTILINGUAL_RERANKER] * (settings.reranker == DEFAULT_RERANKER)
    return list(filter(None, names))


def fetch(name: str, place: Path, published: Path | None = None) -> Model:
    """Install a standard model in `place`: from the hub, or a folder of its published files."""
    standard = STANDARD[name]
    with library.staged(place, name) as draft:
        if name == DEFAULT_EMBEDDER:
            _fetch_ready_export(standard, draft)
        else:
            from yantrik.models.convert import CONFIG, WEIGHTS, convert

            files = [CONFIG, WEIGHTS, standard.tokenizer]
            if lacking := [one for one in files if published and not (published / one).exists()]:
                raise YantrikError(f"{published} lacks {lacking[0]}. Copy it there from {name}.")
            convert(published or _download(name, standard, files, draft), draft)
        Card(
            name=name,
            kind=standard.kind,
            revision="local" if published else standard.revision,
            licence="apache-2.0",
            fingerprint=library.fingerprint(draft),
            max_tokens=standard.max_tokens,
            dimensions=384 if standard.kind == "embedder" else 1,
        ).save(draft)
    return library.read(place / library.folder_name(name))


def _fetch_ready_export(standard: Standard, draft: Path) -> None:
    downloads = _download(_READY_EXPORT, standard, list(_READY_FILES.values()), draft)
    for name, remote in _READY_FILES.items():
        shutil.move(downloads / remote, draft / name)
    if library.fingerprint(draft) != _READY_FINGERPRINT:
        raise YantrikError("The downloaded embedder does not match its hash. Try again.")


def _download(repository: str, standard: Standard, files: list[str], draft: Path) -> Path:
    from huggingface_hub import hf_hub_download

    proxies.prepare()
    downloads = draft.parent / "downloads"  # deleted with the draft's scratch folder
    for name in files:
        try:
            hf_hub_download(repository, name, revision=standard.revision, local_dir=downloads)
        except Exception as error:  # the hub's client and its HTTP library share no base class
            raise YantrikError(
                f"Cannot download {repository} from huggingface.co ({type(error).__name__}). "
                f"Connect once, or copy {draft.parents[1]} from a machine that has it."
            ) from error
    return downloads
