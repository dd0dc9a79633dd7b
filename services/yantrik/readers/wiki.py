"""What Obsidian and Basic Memory add to Markdown: links, embeds, relations and observations."""

import re
from collections.abc import Iterator
from itertools import islice

_LINKS_TO = "links_to"
_MAX_LINKS = 200  # of one note
# Code is matched only so that the marks inside it are passed over.
_CODE = r"(?P<fence>`{3,}+|~{3,}+)(?s:.*?)(?:(?P=fence)|\Z)|`[^`\n]*+`"
# Not the shell's [[ -f x ]], R's x[[1]] or the citation [[1]](address).
_LINK = (
    r"(?:(?P<embed>!)|(?<![A-Za-z0-9]))\[\[(?P<link>[^\s\[\]][^\[\]\n]{0,250}+)\]\](?!\((?:http|#))"
)
_LINKS = re.compile(rf"{_CODE}|{_LINK}")
_MARKS = re.compile(
    rf"{_CODE}|{_LINK}|(?<![\w=])==(?P<highlighted>[^\s=][^=\n]{{0,500}}+)(?<!\s)==(?![\w=])"
    r"|(?P<dropped>(?<!\S)\^[A-Za-z0-9-]{4,}+$|\A\[![a-z-]++\][+-]?)|(?<=\w)(?P<colons>::)(?= )",
    re.MULTILINE,
)
_COMMENTS = re.compile(
    r"(?P<comment>^```(?:dataview(?:js)?|query|tasks|base)\n(?:(?!```).*+\n)*+```"
    r"|(?<!\S)%%(?:[^%\n]|%(?!%))*+%%|^%%[ \t]*+\n(?:[^%]|%(?!%))*+%%)|" + _CODE,
    re.MULTILINE,
)
_ONLY_EMBEDS = re.compile(r"(?:\s*+!\[\[[^\[\]\n]++\]\])++\s*+")
_ATTACHMENT = re.compile(
    r"(?i)\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|pdf|mp[34]|m4a|wav|ogg|flac|mov|mkv|webm"
    r"|canvas|base|excalidraw)$"
)
# "works_at [[Acme]]" or '"based on" [[Plan]]' in a list; "author: [[Ines]]" anywhere.
_TARGETS = r"(?=(?:,? ?\[\[[^\[\]\n]++\]\])++(?: \(.*\))?\.?$)"
_RELATION = re.compile(
    rf"(?:(?P<word>[^\W\d][\w-]*+)|[\"'](?P<words>[^\"'\n]{{1,60}})[\"']) {_TARGETS}"
)
_PROPERTY = re.compile(rf"(?P<words>[^\W\d][\w -]{{0,60}})::? {_TARGETS}")
_OBSERVATION = re.compile(r"\[(?P<category>[a-z][a-z_ -]{1,40})\] (?=\S)")
_TAGS = re.compile(r"(?: #[^\W\d][\w/-]*+){1,20}+(?= \(|$)")


def without_comments(text: str) -> str:
    """Blank out %% comments %% and the queries that Obsidian replaces by their results."""
    return _COMMENTS.sub(lambda m: "\n" * m[0].count("\n") if m["comment"] else m[0], text)


def is_embedded(text: str) -> bool:
    """Return whether the text only shows other files, and has no words of its own."""
    return _ONLY_EMBEDS.fullmatch(text) is not None


def plain(text: str, *, is_item: bool = False) -> str:
    """Return the text as it is read: "works_at [[Firms/Acme]]" gives "works at Acme"."""
    if is_item and (found := _RELATION.match(text)):
        text = f"{(found['word'] or found['words']).replace('_', ' ')} {text[found.end() :]}"
    elif is_item and (found := _OBSERVATION.match(text)):
        said = _TAGS.sub(
            lambda tags: f" ({', '.join(tags[0].split(' #')[1:])})", text[found.end() :]
        )
        text = f"{found['category'].replace('_', ' ')}: {said}"
    return _MARKS.sub(_as_read, text).strip()


def links(text: str, *, is_item: bool = False) -> list[tuple[str, str]]:
    """Return the predicate and the target of each link to another note."""
    if "[[" not in text:
        return []
    return list(dict.fromkeys(islice(_links(text, is_item), _MAX_LINKS)))


def _links(text: str, is_item: bool) -> Iterator[tuple[str, str]]:
    for found in _LINKS.finditer(text):
        target = _name(found["link"]) if found["link"] else ""
        if target and not _ATTACHMENT.search(target):
            line = text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
            typed = _PROPERTY.match(line) or (is_item and _RELATION.match(line))
            yield (typed["words"] or typed["word"]).strip() if typed else _LINKS_TO, target


def _as_read(found: re.Match[str]) -> str:
    if link := found["link"]:
        name, alias = _name(link), link.partition("|")[2].strip()
        if found["embed"]:
            return "" if _ATTACHMENT.search(name) else name
        return alias or name or link.lstrip("#^")
    if found["highlighted"]:
        return _MARKS.sub(_as_read, found["highlighted"])
    return "" if found["dropped"] else ":" if found["colons"] else found[0]


def _name(link: str) -> str:
    """Return the note that a link leads to: "People/Ines.md#Pets|her" gives "Ines"."""
    path = re.split(r"\\?\||#", link, maxsplit=1)[0]
    return path.rpartition("/")[2].strip().removesuffix(".md")
