"""Turning one or two texts into a model's token ids."""

import unicodedata
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from tokenizers import Tokenizer

from yantrik.models.library import PIECES, TOKENIZER, Model
from yantrik.models.literacy import Literacy

_MAX_TOKENS = 256
_FIRST, _LAST, _UNKNOWN = 0, 2, 3  # XLM-R's ids. Its other ids are SentencePiece's plus one

_loaded: WeakValueDictionary[int, Any] = WeakValueDictionary()


class Encoded(NamedTuple):
    ids: list[int]
    sides: list[int]  # 0 in the first text, 1 in the second


class Tokens:
    """The tokenizer that the model's makers published."""

    def __init__(self, model: Model) -> None:
        self._tokenizer = Tokenizer.from_file(str(model.folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(min(model.card.max_tokens, _MAX_TOKENS))
        self.unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        self.literacy = Literacy(self._tokenizer)

    def encode(self, *texts: str) -> Encoded:
        found = self._tokenizer.encode(*(unicodedata.normalize("NFKC", text) for text in texts))
        return Encoded(found.ids, found.type_ids)


class Pieces:
    """The multilingual models' tokenizer. SentencePiece holds it in a quarter of the RAM."""

    def __init__(self, model: Model) -> None:
        self._pieces = _shared(model.folder / PIECES)
        self._most = min(model.card.max_tokens, _MAX_TOKENS) - 1
        self.unknown = {_UNKNOWN}
        self.literacy = Literacy(None)

    def encode(self, *texts: str) -> Encoded:
        ids = [_FIRST]
        for number, text in enumerate(texts):
            own = [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]
            is_last = number == len(texts) - 1
            ids += own if is_last else [*own[: self._most // 2], _LAST, _LAST]
        ids = [*ids[: self._most], _LAST]
        return Encoded(ids, [0] * len(ids))


def of(model: Model) -> Tokens | Pieces:
    return Pieces(model) if (model.folder / PIECES).exists() else Tokens(model)


def _shared(path: Path) -> Any:
    """Load a vocabulary once, however many models have it."""
    from sentencepiece import SentencePieceProcessor

    content = path.read_bytes()
    pieces = _loaded.get(hash(content)) or SentencePieceProcessor(model_proto=content)
    return _loaded.setdefault(hash(content), pieces)
