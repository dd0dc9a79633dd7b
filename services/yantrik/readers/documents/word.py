"""Word's docx: the text as it reads with all tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from lxml import etree

from yantrik.readers.content import Content, Unreadable
from yantrik.readers.documents.outline import Outline, add_table, labelled, one_line, unmarked

Element = Any  # lxml has no types
MAX_UNPACKED = 256 << 20
MAX_XML = 32 << 20
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_DAMAGE = (zipfile.BadZipFile, zlib.error, etree.LxmlError, OpcError, EOFError, RuntimeError)
_MALFORMED = (LookupError, ValueError, AttributeError, TypeError)
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# A fallback repeats a text box for older programs.
_GONE = (f"{_W}del", f"{_W}moveFrom", "{*}Fallback")
_LONGEST_STYLE_CHAIN = 10


def read(data: bytes) -> Content:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable("The document is locked with a password. Save a copy without it.")
        raise Unreadable("It is an old .doc file under another name. Save it as PDF or docx.")
    try:
        _refuse_huge(data)
        document = docx.Document(io.BytesIO(data))
        parts = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values()}
        styles, numbering, *notes = (
            parse_xml(parts[name].target_part.blob if name in parts else "<none/>")
            for name in ("styles", "numbering", "footnotes", "endnotes")
        )
        title = document.core_properties.title
    except (*_DAMAGE, *_MALFORMED):
        raise Unreadable(
            "The document is damaged, or is no docx. Open it and save it as PDF or docx."
        ) from None
    reader = _Reader(styles, numbering)
    reader.add(document.element)
    for part in notes:
        reader.outline.heading(1, "")  # notes belong to no section
        reader.add(part)
    return reader.outline.content("" if title == "Word Document" else title)  # the library's own


def _refuse_huge(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    xml = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if xml > MAX_XML or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise Unreadable(
            f"The document unpacks to over {MAX_XML >> 20} MB of text or {MAX_UNPACKED >> 20} MB "
            "in all. Split it, or save it as PDF."
        )


class _Reader:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self.outline = Outline()
        self._styles = {style.get(f"{_W}styleId"): style for style in styles}
        self._lists = _numbered_levels(numbering)
        self._counts: dict[str, Counter[str]] = {}
        self._texts: dict[Element, str] = {}

    def add(self, root: Element) -> None:
        etree.strip_elements(root, *_GONE)
        paragraphs = list(root.iter(f"{_W}p"))
        self._texts = dict(zip(paragraphs, unmarked([*map(_text, paragraphs)]), strict=True))
        for element in _outermost(root, "p", "tbl"):
            if element.tag == f"{_W}tbl":
                self._add_table(element)
            else:
                for paragraph in element.iter(f"{_W}p"):  # itself, and those in its text boxes
                    self._add_paragraph(paragraph)

    def _add_paragraph(self, paragraph: Element) -> None:
        if not (text := self._texts[paragraph]).strip():
            return
        owners = [paragraph, *self._styles_of(paragraph)]
        name = _value(owners, "name").lower()
        heading = re.fullmatch(r"heading ([1-9])", name)
        level = _value(owners, "pPr/outlineLvl")
        if name == "title":
            self.outline.heading(1, text)
        elif heading or re.fullmatch("[0-8]", level):
            self.outline.heading(int(heading[1]) + 1 if heading else int(level) + 2, text)
        elif (number := _value(owners, "pPr/numPr/numId")) not in ("", "0"):
            bullet = self._bullet(number, _value(owners, "pPr/numPr/ilvl") or "0")
            self.outline.add(f"{bullet} {text}", kind="item")
        else:
            self.outline.add(text)

    def _styles_of(self, paragraph: Element) -> Iterator[Element]:
        name = _value([paragraph], "pPr/pStyle")
        for _ in range(_LONGEST_STYLE_CHAIN):
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = _value([style], "basedOn")

    def _bullet(self, number: str, level: str) -> str:
        counts = self._counts.setdefault(number, Counter())
        for deeper in [other for other in counts if other > level]:
            del counts[deeper]
        counts[level] += 1
        start = self._lists.get(number, {}).get(level)
        return "-" if start is None else f"{start + counts[level] - 1}."

    def _add_table(self, table: Element) -> None:
        rows = [list(self._cells(row)) for row in _outermost(table, "tr")]
        # Two columns are as often a form, "Name | Ada", as a table with a header.
        is_marked = table.find(f"{_W}tr/{_W}trPr/{_W}tblHeader") is not None
        if rows and (is_marked or sum(map(bool, rows[0])) > 2 or _has_bold_top(table)):
            add_table(self.outline, [(None, cells) for cells in rows])
            return
        for cells in rows:
            is_pair = len(cells) == 2 and all(cells)
            text = f"{cells[0].rstrip(':')}: {cells[1]}" if is_pair else labelled([], cells)
            self.outline.add(text, kind="item")

    def _cells(self, row: Element) -> Iterator[str]:
        for cell in _outermost(row, "tc"):
            yield one_line(" ".join(self._texts[paragraph] for paragraph in cell.iter(f"{_W}p")))
            span = _value([cell], "tcPr/gridSpan")
            yield from [""] * (int(span) - 1 if re.fullmatch(r"\d\d?", span) else 0)


def _outermost(parent: Element, *names: str) -> Iterator[Element]:
    """Yield the elements with these names, also from inside wrappers such as content controls."""
    for child in parent.iterchildren(f"{_W}*"):
        if child.tag.removeprefix(_W) in names:
            yield child
        else:
            yield from _outermost(child, *names)


def _text(paragraph: Element) -> str:
    runs = (run for run in _outermost(paragraph, "r") if not _is_set(run, "vanish"))
    return "".join(
        (part.text or "") if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "")
        for run in runs
        for part in run
    )


def _is_set(run: Element, name: str) -> bool:
    found = run.find(f"{_W}rPr/{_W}{name}")
    return found is not None and found.get(f"{_W}val") not in ("0", "false", "off")


def _has_bold_top(table: Element) -> bool:
    runs = list(next(_outermost(table, "tr")).iter(f"{_W}r"))
    return bool(runs) and all(_is_set(run, "b") for run in runs)


def _value(owners: list[Element], path: str) -> str:
    """Return a setting from the first of the elements that has it."""
    full = _W + path.replace("/", f"/{_W}")
    found = (setting for owner in owners if (setting := owner.find(full)) is not None)
    return next((setting.get(f"{_W}val", "") for setting in found), "")


def _numbered_levels(numbering: Element) -> dict[str, dict[str, int]]:
    """Return, for each list, the first number of each level that has no bullets."""
    kinds = {
        kind.get(f"{_W}abstractNumId"): {
            level.get(f"{_W}ilvl"): int(start)
            for level in kind.iterchildren(f"{_W}lvl")
            if _value([level], "numFmt") not in ("bullet", "none")
            if re.fullmatch(r"\d{1,6}", start := _value([level], "start") or "1")
        }
        for kind in numbering.iterchildren(f"{_W}abstractNum")
    }
    return {
        used.get(f"{_W}numId"): kinds.get(_value([used], "abstractNumId"), {})
        for used in numbering.iterchildren(f"{_W}num")
    }
