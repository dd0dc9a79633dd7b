"""PDF: the text layer, with its printed lines joined into paragraphs again."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.outline import Kind, Outline, one_line

MAX_PAGES = 5000
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_MARGIN = 0.12  # of a page's height
_LEAST_REPEATS = 3
_HYPHEN = "\ufffe"  # PDFium's mark for one at the end of a line
_LINE = re.compile(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*+{_HYPHEN}?")
_BROKEN_WORD = re.compile(rf"(?<!\w)(\w*+){_HYPHEN}(\w*+)")
_COMPOUND = re.compile(r"(?<!\w)\w++-\w++")
_BULLET = re.compile(r"(?:[•◦▪●○■‣*\uf0b7\uf0a7-]|\d{1,3}[.)])\s")
_NO_TITLE = re.compile(r"untitled.*|about:blank|.*\.\w{3,4}", re.IGNORECASE)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class _Line(NamedTuple):
    text: str
    right: float
    bottom: float
    height: float
    in_margin: bool


def read(data: bytes) -> Content:
    title, pages = _load(data)
    if not any(pages):
        raise Unreadable(
            "The PDF has no text layer: it is a scan or a picture. Run OCR on it, as with ocrmypdf."
        )
    whole = "\n".join(line.text for lines in pages for line in lines)
    outline, compounds = Outline(), set(_COMPOUND.findall(whole.lower()))
    for number, lines in enumerate(_without_running_lines(pages), 1):
        for paragraph in _paragraphs(lines):
            kind: Kind = "item" if _BULLET.match(paragraph) else "paragraph"
            outline.add(_unhyphenated(paragraph, compounds), kind=kind, page=number)
    return outline.content("" if _NO_TITLE.fullmatch(title) else title)


def _load(data: bytes) -> tuple[str, list[list[_Line]]]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise Unreadable(f"The PDF has over {MAX_PAGES:,} pages. Split it into parts.")
            return _title(document), [list(_lines(page)) for page in document]
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("The PDF is locked with a password. Save a copy without it.") from None
        raise Unreadable("The PDF is damaged, or is no PDF. Download or export it again.") from None


def _title(document: pypdfium2.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _lines(page: pypdfium2.PdfPage) -> Iterator[_Line]:
    with closing(page), closing(page.get_textpage()) as layer:
        text, (_, low, _, high) = layer.get_text_range(errors="replace"), page.get_bbox()
        margin, position, index = (high - low) * _MARGIN, 0, 0
        for line in _LINE.finditer(text):
            words = line[0].rstrip()
            first = index + _units(text[position : line.start()])
            position, index = line.start(), first
            _, bottom, _, top = _box(layer, first)
            right = _box(layer, first + _units(words.rstrip(_HYPHEN)) - 1)[2]
            in_margin = not low + margin < bottom < high - margin
            yield _Line(words.translate(_LIGATURES), right, bottom, top - bottom, in_margin)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _box(layer: pypdfium2.PdfTextPage, unit: int) -> tuple[float, float, float, float]:
    index = raw.FPDFText_GetCharIndexFromTextIndex(layer, unit)
    left, bottom, right, top = layer.get_charbox(max(index, 0), loose=True)
    return left, bottom, right, top


def _without_running_lines(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Drop lines in the margins that count the pages, or that most pages repeat."""
    seen = Counter(
        form
        for number, lines in enumerate(pages)
        for form in {form for line in lines for form in _forms(line, number)}
    )

    def is_running(line: _Line, number: int) -> bool:
        return any(
            seen[form] >= max(_LEAST_REPEATS, len(pages) / 2 if form[1] is None else 0)
            for form in _forms(line, number)
        )

    kept = [[line for line in lines if not is_running(line, n)] for n, lines in enumerate(pages)]
    return kept if any(kept) else pages


def _forms(line: _Line, page: int) -> Iterator[tuple[str, int | None]]:
    """Yield what a running line has in common with the others: "Page 7" on page 5 is "Page" + 2."""
    if line.in_margin and len(line.text) < 200 and "<" not in line.text:  # keep <private> marks
        yield line.text, None
        for number in re.finditer(r"\d++", line.text):
            rest = line.text[: number.start()] + line.text[number.end() :]
            yield rest, int(number[0]) - page


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    if not lines:
        return
    steps = [above.bottom - below.bottom for above, below in pairwise(lines)]
    usual = median_low([step for step in steps if step > 1] or [0])
    edge = sorted(line.right for line in lines)[len(lines) * 9 // 10]
    parts = [lines[0].text]
    for above, below in pairwise(lines):
        if above.text.endswith(_HYPHEN):
            parts.append(below.text)
        elif _starts_paragraph(above, below, usual, edge):
            yield "".join(parts)
            parts = [below.text]
        else:
            parts += [" ", below.text]
    yield "".join(parts)


def _starts_paragraph(above: _Line, below: _Line, usual_step: float, edge: float) -> bool:
    step, height = above.bottom - below.bottom, max(above.height, below.height)
    is_apart = step > min(usual_step * 1.2, height * 2.5) or step < -height
    ends_early = above.right < edge - 5 * height and above.text.endswith(tuple(".!?:。"))
    return is_apart or ends_early or bool(_BULLET.match(below.text))


def _unhyphenated(text: str, compounds: set[str]) -> str:
    """Join broken words. The hyphen stays in "x86-64", or if the word has it elsewhere."""

    def joined(word: re.Match[str]) -> str:
        compound = f"{word[1]}-{word[2]}"
        is_broken = word[1].isalpha() and word[2].isalpha() and word[2].islower()
        return word[1] + word[2] if is_broken and compound.lower() not in compounds else compound

    if _HYPHEN in text:
        text = _BROKEN_WORD.sub(joined, text).replace(_HYPHEN, "-")
    return one_line(text)
