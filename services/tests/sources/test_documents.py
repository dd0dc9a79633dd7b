import io
import json
import subprocess
import sys
import zipfile
from datetime import UTC, datetime

import pytest

from tests.support.documents import pdf, word
from yantrik.readers.content import Unreadable
from yantrik.readers.documents import Binary, is_document, read
from yantrik.readers.documents.word import MAX_XML


def blocks(name, source):
    return read(name, source.encode() if isinstance(source, str) else source).blocks


def texts(name, source):
    return [block.text for block in blocks(name, source)]


def lines(name, source):
    return [(block.line, block.text) for block in blocks(name, source)]


def notebook(*cells):
    listed = [{"cell_type": k, "source": [s], "outputs": [{"text": "printed"}]} for k, s in cells]
    return json.dumps({"cells": listed, "nbformat": 4})


NOTE = """\
---
title: "Heron: the plan"
date: 2024-03-05T10:00:00Z
tags: [birds, "field work"]
aliases:
  - "[[Grey heron]]"
empty:
---
# Trips

<!-- not
this --> We met at [the café](
https://example.org/c) and
walked.

May
---
1. first
   and more
   - [ ] inner

| Who | Role |
|---|---|
| Ada | [[Lead\\|boss]] | extra |

```sh
# kept <!-- too -->

ls
```
## Empty
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_markdown_however_it_is_saved(encoding, ending):
    content = read("a.MD", NOTE.replace("\n", ending).encode(encoding))
    assert content.title == "Heron: the plan"
    assert content.at == datetime(2024, 3, 5, 10, tzinfo=UTC).timestamp()
    may = ("Trips", "May")
    assert [(b.line, b.kind, b.headings, b.text) for b in content.blocks] == [
        (4, "item", (), "tags: birds, field work"),
        (5, "item", (), "aliases:\n- Grey heron"),
        (12, "paragraph", ("Trips",), "We met at the café (https://example.org/c)\n and\nwalked."),
        (18, "item", may, "1. first\nand more"),
        (20, "item", may, "- [ ] inner"),
        (24, "item", may, "Who: Ada; Role: boss (Lead); extra"),
        (27, "code", may, "# kept <!-- too -->\n\nls"),
        (31, "paragraph", ("Trips",), "Empty"),
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[[Page#Part]] and [[Page#^ab12cd]] ^ef34ab", ["Page > Part and Page"]),
        ("![[Recipe]]![[photo.png|200]]", ["Recipe"]),
        ("a %%aside%%b\n\n%%\nlong\n\none\n%%\n100%% sure", ["a b", "100%% sure"]),
        ("> [!warning]- Hot\n> Mind it", ["Warning: Hot\nMind it"]),
        ("- [idea] Use it #tag\n- needs [[Oven]]", ["- [idea] Use it #tag", "- needs Oven"]),
        ("[![CI](https://x.org/b.svg)](https://x.org) ![map](m.png) [doc](d.md)", ["map doc"]),
        ("![plot](data:image/png;base64,iVBORw0KGgo=)", ["plot"]),
        ("See [it][1].\n\n[1]: https://x.org/a", ["See it (https://x.org/a)."]),
        ("`[[a]] %%b%%` Vec<T> a[0][1] &amp; <b>x</b>", ["`[[a]] %%b%%` Vec<T> a[0][1] & x"]),
        ("<!-- never closed\n\ntext", ["<!-- never closed", "text"]),
        ("one\ntwo\n---\nthree", ["one\ntwo", "three"]),
        ("---\nNo fields here\n\n---\nmore", ["No fields here", "more"]),
        ("---\ntitle: Alone\n---", ["Alone"]),
        ("---\nrole: a: b\ndate: 01/02/2024\n---", ["role: a: b", "date: 01/02/2024"]),
        ("+++\ntitle = 'T'\n[extra]\ncity = \"Oslo\"\n+++", ["city: Oslo"]),
        ("| a | b |\n|-|-|", ["a; b"]),
        ("<table>\n<tr><th>A<th>B\n\n<tr><td>1<td>2</table>\nafter", ["A: 1; B: 2", "after"]),
        (">" * 200 + " deep", [">" * 136 + " deep"]),
    ],
)
def test_markdown_markup(source, expected):
    assert texts("a.md", source) == expected


def test_lines_are_counted_past_odd_spaces():
    assert lines("a.md", "\xa0\none\x0c\u2028two\n\n\nthree") == [(2, "one  two"), (5, "three")]


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("a.md", lambda a, b: f"open {a}hush\n\n# hush\n\n{b}\n\nshown"),
        ("a.md", lambda a, b: f"---\ntitle: open {a}hush{b}\n---\nshown"),
        ("a.txt", lambda a, b: f"open {a}hush\n\nhush{b} shown"),
        ("a.py", lambda a, b: f"open\n# {a}\nhush\n# {b}\nshown"),
        ("a.csv", lambda a, b: f"k,v\nopen,{a}hush\nhush{b},shown"),
        ("a.html", lambda a, b: f"<p>open {a}hush<h2>hush</h2>{b}<p>shown"),
        ("a.html", lambda a, b: f"open {a}hush{b} shown".replace("<", "&lt;")),
        ("a.ipynb", lambda a, b: notebook(("markdown", f"open {a}"), ("code", f"hush{b}shown"))),
        ("a.pdf", lambda a, b: pdf(f"open {a}hush", f"hush{b} shown")),
        ("a.docx", lambda a, b: word(f"open {a}", ("Heading 1", "hush"), f"hush{b} shown")),
    ],
)
def test_private_parts_are_left_out(name, build):
    def everything(source):
        return repr(read(name, source.encode() if isinstance(source, str) else source))

    assert "hush" in everything(build("", ""))
    marked = everything(build("<private>", "</private>"))
    assert "hush" not in marked
    assert "open" in marked
    assert "shown" in marked


def test_plain_text_and_mail():
    assert lines("NOTES", "\n one\ntwo\n \nthree") == [(2, "one\ntwo"), (5, "three")]
    mail = f"Subject: Hi\n\n{'QUJD' * 19}\nQQ==\n\nBye"
    assert lines("a.eml", mail) == [(1, "Subject: Hi"), (6, "Bye")]


@pytest.mark.parametrize("mark", ",;\t")
def test_rows_are_labelled_by_column(mark):
    source = 'Staff,,\n\nName,Note,Age\nAda,"two\nlines",36\n,,\nBob,,7,more\n'.replace(",", mark)
    assert lines("a.csv", source) == [
        (1, "Staff"),
        (4, "Name: Ada; Note: two\nlines; Age: 36"),
        (7, "Name: Bob; Age: 7; more"),
    ]


def test_csv_without_a_header_or_a_closing_quote():
    assert texts("a.csv", "milk,4.50\neggs,3") == ["milk; 4.50", "eggs; 3"]
    with pytest.raises(Unreadable, match=r"line 2.*quotation mark"):
        blocks("a.csv", 'a,b\n"' + "x,y\n" * 40_000)


def test_notebook_has_cells_and_no_outputs():
    found = blocks("a.ipynb", notebook(("markdown", "# Fit\nWhy"), ("code", "fit()")))
    assert [(b.line, b.kind, b.headings, b.text) for b in found] == [
        (None, "paragraph", ("Fit",), "Why"),
        (None, "code", ("Fit",), "fit()"),
    ]


def test_code_is_headed_by_its_definition():
    source = "int a;\n\nint main(void)\n{\n  go();\n\n  stop();\n}\nint b;\n"
    assert [(b.line, b.headings, b.text) for b in blocks("a.c", source)] == [
        (1, (), "int a;"),
        (3, ("int main(void)",), "int main(void)\n{\n  go();"),
        (7, ("int main(void)",), "  stop();\n}"),
        (9, (), "int b;"),
    ]


def test_a_term_is_the_heading_of_its_definition():
    page = "<h1>Groups</h1><dl><dt>sudo</dt><dd><p>May run anything.</dd><dt>tty</dt></dl><p>End"

    assert [(block.headings, block.text) for block in blocks("a.html", page)] == [
        (("Groups", "sudo"), "May run anything."),
        (("Groups",), "tty"),
        (("Groups",), "End"),
    ]


def test_html():
    page = """<html><head><meta charset="windows-1251"><title>Дом</title>
    <style>p {}</style><script>go()</script></head><body><nav><p>menu</nav>
    <h1>Top</h1><p hidden>no<p>One <b>bold</b><!--
    --> two<span style="display: none">no</span>
    <ol start=3><li><p>third<li>fourth</ol>
    <table><tr><th>A</th><th>B</th></tr>
    <tr><td></td><td>x</td></tr><tr><td>y</td>
    <td>z</td></tr></table><pre>a\n  b</pre></body></html><h2>Last</h2>"""
    content = read("a.html", page.encode("cp1251"))
    assert content.title == "Дом"
    assert {block.headings for block in content.blocks} == {("Top",)}
    assert [(b.line, b.kind, b.text) for b in content.blocks] == [
        (3, "paragraph", "One bold\ntwo"),
        (5, "item", "3. third"),
        (5, "item", "4. fourth"),
        (7, "item", "B: x"),
        (7, "item", "A: y;\nB: z"),
        (8, "code", "a\n  b"),
        (9, "paragraph", "Last"),
    ]


def test_pdf_paragraphs_and_pages():
    first = (
        "The well-known heron is a migra-\ntory bird, and a well-\nknown guest of\nours.\n\nNext."
    )
    data = pdf(first, "Two", "• a\n• b", title="Birds", header="Report", footer="Page {page} of 3")
    content = read("a.pdf", data)
    assert content.title == "Birds"
    assert [(block.page, block.text) for block in content.blocks] == [
        (1, "The well-known heron is a migratory bird, and a well-known guest of ours."),
        (1, "Next."),
        (2, "Two"),
        (3, "• a"),
        (3, "• b"),
    ]


def test_docx():
    data = word(
        ("Heading 1", "Plan"),
        "<w:r><w:t>a</w:t></w:r><w:del><w:r><w:tab/><w:delText>x</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>b</w:t></w:r></w:ins><w:hyperlink><w:r><w:t>c</w:t></w:r></w:hyperlink>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r>",
        [["Who", "Role", "Age"], ["Ada", "Lead", "36"]],
        ("Heading 2", "Steps"),
        ("List Number", "one"),
        ("List Number", "two"),
        ("List Bullet", "dot"),
        [["Name:", "Ada"], ["City", "Oslo"]],
        title="Heron",
    )
    content = read("a.docx", data)
    assert content.title == "Heron"
    steps = ("1. one", "2. two", "- dot", "Name: Ada", "City: Oslo")
    assert [(block.headings, block.text) for block in content.blocks] == [
        (("Plan",), "abc"),
        (("Plan",), "Who: Ada; Role: Lead; Age: 36"),
        *((("Plan", "Steps"), text) for text in steps),
    ]


def zipped(size):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(size))
    return saved.getvalue()


OLE = bytes.fromhex("d0cf11e0a1b11ae1")


@pytest.mark.parametrize(
    ("name", "build", "cause"),
    [
        ("a.pdf", lambda: pdf(""), "no text layer.*OCR"),
        ("a.pdf", lambda: pdf("text", locked=True), "password"),
        ("a.pdf", lambda: pdf("text")[:90], "damaged"),
        ("a.docx", lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.docx", lambda: OLE, "old .doc"),
        ("a.docx", lambda: word("text")[:900], "damaged"),
        ("a.docx", lambda: zipped(9), "damaged"),
        ("a.docx", lambda: zipped(MAX_XML + 1), "unpacks to over"),
        ("a.ipynb", lambda: b'{"cells": [3]}', "damaged notebook"),
        ("a.html", lambda: b"<div>" * 3000, "nested"),
        ("a.rtf", lambda: b"{\\rtf1}", "PDF or docx"),
        ("a.xlsx", lambda: zipped(9), "CSV"),
    ],
)
def test_refusals_name_the_cause(name, build, cause):
    assert is_document(name)
    with pytest.raises(Unreadable, match=cause) as refusal:
        read(name, build())
    assert not isinstance(refusal.value, Binary)


def test_binary_and_empty_files():
    with pytest.raises(Binary):
        read("program", b"\x7fELF\x02\x01\x01\x00")
    assert texts("a.txt", "one stray\0byte") == ["one stray byte"]
    assert blocks("a.pdf", b"") == blocks("a.csv", "\n") == blocks("a.html", " ") == []


def test_documents_by_name():
    yes = "README a.b/notes x.unknown app.js a.tar.md block.json"
    no = "a.JPG b.mp4 c.tar.gz d.pyc libz.so.1.2 uv.lock package-lock.json a.min.js a.js.map"
    assert [name for name in f"{yes} {no}".split() if is_document(name)] == yes.split()


def test_libraries_load_on_first_use():
    script = (
        "import sys; from yantrik.readers.documents import read; read('a.txt', b'x')\n"
        "print(*sorted({'docx', 'pypdfium2', 'bs4'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "bs4\n"
