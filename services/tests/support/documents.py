"""Small PDF and docx files, as bytes."""

import io

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

# Neither entry matches the empty password.
_LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


def pdf(*pages, title="", header="", footer="", locked=False):
    """Each page is a text, printed line by line. "{page}" in the footer is the page's number."""
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        f"<</Title<feff{title.encode('utf-16-be').hex()}>>>",
    ]
    for number, page in enumerate(pages, 1):
        body = [(680 - 14 * n, line) for n, line in enumerate(page.split("\n"))]
        lines = [(760, header), *body, (30, footer.format(page=number))]
        stream = "".join(
            f"BT /F 11 Tf 72 {y} Td <{line.encode('cp1252').hex()}> Tj ET\n"
            for y, line in lines
            if line
        )
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>\nstream\n{stream}endstream",
        ]
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"<</Size {size}/Root 1 0 R/Info 4 0 R{_LOCK if locked else ''}>>"
    end = f"xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + end).encode()


def word(*parts, title=""):
    """A part is a paragraph, a (style, text) pair, a table's list of rows, or a w:p's own XML."""
    document = docx.Document()
    document.core_properties.title = title
    for part in parts:
        if isinstance(part, list):
            table = document.add_table(0, len(part[0]))
            for row in part:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        elif isinstance(part, tuple):
            document.add_paragraph(part[1], part[0])
        elif part.startswith("<w:"):
            document.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w')}>{part}</w:p>"))
        else:
            document.add_paragraph(part)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()
