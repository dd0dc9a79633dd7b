"""Cutting a text to a number of tokens, without loading a tokenizer."""

import re
from itertools import accumulate

# About one token each: the start or a further part of a word, or any other character.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|\S|\n|\s{2,8}")
_SENTENCE = re.compile(r"\S.{0,160}?(?:[.!?](?=\s)|[。！？]|$)|\S.{0,120}\S*", re.MULTILINE)
_TERM = re.compile(r"[\u3040-\u9fff]{2}|[^\W\u3040-\u9fff]{3,}")
_STEM = 5
_MAX_TERMS = 32


def tokens(text: str) -> int:
    """Estimate a text's tokens. For JSON it errs high, since it counts each mark as one."""
    return sum(map(_cost, _PIECE.findall(text)))


def excerpt(text: str, most: int, query: str = "") -> str:
    """Return the text, or the part of `most` tokens that starts where it best fits the query."""
    if tokens(text) <= most:
        return text
    pieces = list(_PIECE.finditer(text))
    best = _best_sentence(text, query)
    first = next((i for i, piece in enumerate(pieces) if piece.start() >= best), 0)
    after = _fitting(pieces[first : first + most], most)
    last = first + max(after, 1) - 1
    if last == len(pieces) - 1:  # the text ended, so there is room for what came before
        first = len(pieces) - max(_fitting(pieces[::-1][:most], most), 1)
    start, end = pieces[first].start(), pieces[last].end()
    part = text[start:end]
    if text[end : end + 1].strip():  # half a word or a number would mislead
        part = re.sub(r"\s\S{1,30}\Z", "", part)
    if start != best and text[max(start - 1, 0) : start].strip():
        part = re.sub(r"\A\S{1,30}\s", "", part)
    return f"{'…' if first else ''}{part.strip()}{'…' if end < len(text.rstrip()) else ''}"


def _cost(piece: str) -> int:
    if piece[0] in '\n"\\':  # JSON escapes these
        return 2
    return 1 if piece.isascii() else len(piece.encode(errors="replace")) - 1


def _fitting(pieces: list[re.Match[str]], most: int) -> int:
    return sum(total <= most for total in accumulate(_cost(piece[0]) for piece in pieces))


def _best_sentence(text: str, query: str) -> int:
    """Return where the sentence starts that has the most of the query's rarer words."""
    stems = {term[:_STEM] for term in _TERM.findall(query.casefold())[:_MAX_TERMS]}
    sentences = {found.start(): found[0].casefold() for found in _SENTENCE.finditer(text)}
    scores = dict.fromkeys(sentences, 0.0)
    for stem in sorted(stems):
        holders = [start for start, sentence in sentences.items() if stem in sentence]
        for start in holders:
            scores[start] += len(stem) / len(holders)
    return max(scores, key=scores.__getitem__, default=0)
