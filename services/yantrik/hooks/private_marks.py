"""Taking out what the person marked with <private>...</private>."""

import re

_ATTRIBUTES = r"""(?:\s++[\w-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++))*+"""
_MARK = rf"(?i)<\s*+(/?)\s*+private{_ATTRIBUTES}\s*+/?>"


def without_private(text: str) -> str:
    """Return the text without its private parts.

    Marks may nest. A mark that is never closed hides the rest of the text, and a closing mark
    that was never opened hides all that came before it.
    """
    spans = _unmarked(text)
    return text if spans == [(0, len(text))] else rejoined([text[a:b] for a, b in spans])


def without_private_lines(text: str) -> str:
    """Like `without_private`, but the remaining text keeps its line numbers and indents."""
    parts, position = list[str](), 0
    for start, end in _unmarked(text):
        parts += ["\n" * text.count("\n", position, start), text[start:end]]
        position = end
    return "".join(parts)


def _unmarked(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each part that is not private."""
    if "<" not in text or "private" not in text.lower():
        return [(0, len(text))]
    marks = list(re.finditer(_MARK, text))
    if not any(mark[1] and not _is_quoted(mark) for mark in marks):
        marks = [mark for mark in marks if not _is_quoted(mark) and not _is_a_type(mark)]
    kept, depth, position = list[tuple[int, int]](), 0, 0
    for mark in marks:
        if not mark[1]:
            kept += [] if depth else [(position, mark.start())]
            depth += 1
        elif depth:
            depth -= 1
        else:
            kept.clear()
        position = mark.end()
    return kept if depth else [*kept, (position, len(text))]


def rejoined(pieces: list[str]) -> str:
    """Join what is left of a text after cuts, with no doubled space or line break at a cut."""
    parts = [""]
    for piece in filter(None, (piece.strip(" \t") for piece in pieces)):
        if parts[-1].endswith("\n"):
            parts.append(piece.removeprefix("\n") or "\n")
        else:
            parts.append(piece if piece[0] in "\n.,;:!?)" else f" {piece}")
    return "".join(parts).strip()


def _is_quoted(mark: re.Match[str]) -> bool:
    """Return whether the mark is only mentioned, as in "use `<private>` tags"."""
    text, start, end = mark.string, mark.start(), mark.end()
    return text[start - 1 : start] == text[end : end + 1] == "`"


def _is_a_type(mark: re.Match[str]) -> bool:
    """Return whether the mark is a type argument, as in Rust's PKey<Private>."""
    return mark[0] == "<Private>" and mark.string[mark.start() - 1 : mark.start()].isalnum()
