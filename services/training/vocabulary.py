"""The judge's vocabulary: the stock model's commonest tokens, in lower case.

"leeds" gets the vector of "Leeds", its commonest spelling, so a note typed without capitals reads
like any other. Matching the longest token takes a tenth of the RAM of the stock tokenizer.
"""

import json
import re
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

from yantrik.models import tables
from yantrik.models.judge import MAX_TOKENS
from yantrik.models.library import TABLE, TOKENIZER
from yantrik.models.tables import Floats

_SIZE = 60_000
_SPECIAL = ("[PAD]", "[CLS]", "[SEP]", "[UNK]")
_KNOWN = "!-~¡-ɏ€₹–—"


def write(stock_tokenizer: Path, stock_vectors: Floats, folder: Path) -> None:
    tokens = [token for token, _ in json.loads(stock_tokenizer.read_bytes())["model"]["vocab"]]
    rows = {token: tokens.index(token) for token in _SPECIAL}
    for row, token in enumerate(tokens):
        is_plain = re.fullmatch(f"[▁{_KNOWN}]+", token) and not token.startswith(("<0x", "[MASK"))
        if is_plain and token not in _SPECIAL and (len(rows) < _SIZE or len(token) == 1):
            rows.setdefault(token.lower(), row)
    tables.save(folder / TABLE, stock_vectors[list(rows.values())])
    _tokenizer(list(rows)).save(str(folder / TOKENIZER), pretty=False)


def _tokenizer(tokens: list[str]) -> Tokenizer:
    ids = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]", continuing_subword_prefix=""))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.NFKC(),
            normalizers.Lowercase(),
            normalizers.Replace(Regex("[‘’]"), "'"),
            normalizers.Replace(Regex("[“”]"), '"'),
            normalizers.Replace("→", "->"),
            normalizers.Replace(Regex(f"[^{_KNOWN}]+"), " "),
            normalizers.Strip(),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.BertProcessing(
        ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
    )
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer
