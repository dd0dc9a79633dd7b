"""Exported models on disk: a folder each, holding model.onnx, a tokenizer and model.json."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from yantrik.errors import Exit, YantrikError
from yantrik.host.paths import Paths

FORMAT = 1
GRAPH = "model.onnx"
TOKENIZER = "tokenizer.json"
PIECES = "sentencepiece.bpe.model"  # a multilingual model has this instead, and a table
TABLE = "tokens.npy"
CARD = "model.json"
TRAINED = Path(__file__).with_name("trained")  # the weights that `make train` writes

_FILES = (GRAPH, TOKENIZER, PIECES, TABLE)

Kind = Literal["embedder", "reranker"]


class ModelError(YantrikError):
    exit_code = Exit.BAD_SETTING


@dataclass(frozen=True)
class Card:
    """What model.json says."""

    name: str
    kind: Kind
    revision: str
    licence: str
    fingerprint: str  # the files' hash; vectors are comparable only if it is equal
    max_tokens: int
    dimensions: int
    query_prefix: str = ""
    text_prefix: str = ""
    format: int = FORMAT

    def save(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self), indent=2) + "\n")


@dataclass(frozen=True)
class Model:
    folder: Path
    card: Card


def folder_name(name: str) -> str:
    return name.replace("/", "--").lstrip(".") or "model"


def fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in _files(folder):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def read(folder: Path) -> Model:
    try:
        card = Card(**json.loads((folder / CARD).read_text()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(
            f"{folder / CARD} is unreadable ({error}). Remove the folder and add the model again."
        ) from error
    if card.format > FORMAT:
        raise ModelError(f"{folder} was exported by a newer Yantrik. Upgrade, or add it again.")
    return Model(folder, card)


def installed(places: Iterable[Path]) -> list[Model]:
    return [read(card.parent) for place in places for card in _cards(place)]


def find(name: str, places: Iterable[Path]) -> Model | None:
    """Find a model by name. The name may leave out the owner, as in all-MiniLM-L6-v2."""
    wanted = folder_name(name).lower()
    for place in places:
        for card in _cards(place):
            if wanted in (found := card.parent.name.lower(), found.partition("--")[2]):
                return read(card.parent)
    return None


def need(name: str, kind: Kind, paths: Paths) -> Model:
    """Return the model that the setting memory.<kind> names, or say how to install it."""
    model = find(name, paths.model_folders())
    if model is None:
        raise ModelError(f"The {kind} {name} is not installed. Run: yantrik models add {name}")
    if model.card.kind != kind:
        raise ModelError(
            f"The setting 'memory.{kind}' names {name}, which is no {kind}. See: yantrik models"
        )
    return model


def copy(model: Model, place: Path) -> Model:
    with staged(place, model.card.name) as draft:
        for path in (*_files(model.folder), model.folder / CARD):
            shutil.copyfile(path, draft / path.name)
        if fingerprint(draft) != model.card.fingerprint:
            raise ModelError(
                f"The files in {model.folder} do not match their hash. Export it again."
            )
    return read(place / folder_name(model.card.name))


@contextmanager
def staged(place: Path, name: str) -> Iterator[Path]:
    """Yield a scratch folder, which becomes the model's folder only if the block succeeds."""
    final = place / folder_name(name)
    if final.exists() and not _holds_only_a_model(final):
        raise ModelError(f"{final} exists and is not a Yantrik model. Choose another folder.")
    place.mkdir(mode=0o755, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=place, prefix=".new-") as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        yield draft
        # Daemons run under their own uids.
        for path in (draft, *draft.iterdir()):
            path.chmod(0o755 if path.is_dir() else 0o644)
        if final.exists():
            shutil.rmtree(final)
        draft.rename(final)


def _files(folder: Path) -> list[Path]:
    return [folder / name for name in _FILES if (folder / name).exists()]


def _holds_only_a_model(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
    return not names or (CARD in names and names <= {*_FILES, CARD})


def _cards(place: Path) -> list[Path]:
    try:
        return sorted(place.glob(f"[!.]*/{CARD}"))
    except PermissionError:  # a sandboxed daemon cannot see every place
        return []
