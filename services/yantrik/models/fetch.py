"""Fetching a ready export of the default embedder, for installs that have no torch."""

import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download

from yantrik.errors import YantrikError
from yantrik.host.settings import DEFAULT_EMBEDDER
from yantrik.models import library

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = {library.GRAPH: "onnx/model_quantized.onnx", library.TOKENIZER: "tokenizer.json"}
_FINGERPRINT = "80f4ac48976a8863"


def fetch_default_embedder(place: Path) -> library.Model:
    """Download the embedder into `place` and check it against its pinned hash."""
    with library.staged(place, DEFAULT_EMBEDDER) as draft:
        downloads = draft.parent / "downloads"
        for name, remote in _FILES.items():
            try:
                got = hf_hub_download(_REPOSITORY, remote, revision=_REVISION, local_dir=downloads)
            except Exception as error:  # the hub's client and its HTTP library share no base class
                raise YantrikError(
                    f"Cannot download the embedder from huggingface.co ({type(error).__name__}). "
                    f"Connect once, or copy {place} from a machine that has it."
                ) from error
            shutil.move(got, draft / name)
        if library.fingerprint(draft) != _FINGERPRINT:
            raise YantrikError("The downloaded embedder does not match its hash. Try again.")
        library.Card(
            name=DEFAULT_EMBEDDER,
            kind="embedder",
            revision=f"{_REPOSITORY}@{_REVISION}",
            licence="apache-2.0",
            fingerprint=_FINGERPRINT,
            max_tokens=256,
            dimensions=384,
        ).save(draft)
    return library.read(place / library.folder_name(DEFAULT_EMBEDDER))
