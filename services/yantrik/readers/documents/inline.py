"""Markdown's markup within a paragraph, turned into words. Every line break is kept."""

import html
import re

from yantrik.readers.documents.names import is_document

_CODE = r"(?<!`)(?P<ticks>`{1,3}+)(?!`)(?:[^`\n]|(?!(?P=ticks))`){1,2000}+(?P=ticks)"
_ADDRESS = r"\((?:[^()]|\([^()]*+\))*+\)"
_TAGS = (
    "a|b|i|u|s|p|em|br|hr|div|span|img|center|picture|source|video|iframe|details|summary|strong"
    "|sub|sup|kbd|code|pre|small|mark|font|h[1-6]|ul|ol|li|d[ltd]|figure|figcaption|blockquote"
    "|table|thead|tbody|t[rdh]|tt|ins|del"
)
_MARKUP = re.compile(
    rf"(?=[`!\[<&\\^])(?:{_CODE}"
    r"|!?\[\[(?P<wiki>[^\[\]\n]++)\]\](?!\()"
    r"|(?P<image>!)?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    rf"(?:(?P<address>{_ADDRESS})|\[(?P<name>[^\[\]]*+)\])?"
    r"|<(?P<bare>https?://[^\s<>]++)>"
    rf"|(?P<tag></?(?:{_TAGS})(?:\s++(?=[\w:-]++(?:=|\s++[\w:-]++=))[^<>]*+)?\s*+/?>)"
    r"|(?P<entity>&#?\w{2,8};)|\\(?P<escaped>[_*\[\]#|])"
    r"|(?P<id>(?<!\S)\^[A-Za-z0-9-]{3,}+$))",  # Obsidian's name for a block
    re.MULTILINE,
)
_DEFINITION = re.compile(
    r"^ {0,3}\[(?!\^)([^\[\]\n]++)\]:[ \t]*+<?((?:https?://|mailto:|[./#]|[\w/-]++\.md)[^\s>]*+)>?"
    r"(?:[ \t]++[\"'(].*+)?[ \t]*+$",
    re.MULTILINE,
)
_WEB = re.compile(r"https?://[^\s<>\"]++")
_BADGE = re.compile(r"badge|shields\.io|travis-ci|\.svg\b", re.IGNORECASE)
_CALLOUT = re.compile(r"\[!([\w-]++)\][+-]?")
_SPACING_TAG = re.compile(r"</?(?:br|p|div|li|t[dh]|d[td]|h\d|summary)\b")
_LONGEST_ADDRESS = 2000


class Inline:
    def __init__(self, document: str) -> None:
        found = _DEFINITION.findall(document) if "]:" in document else []
        self._addresses = {name.lower(): address[:_LONGEST_ADDRESS] for name, address in found}

    def clean(self, text: str) -> str:
        """Turn "see [[Plans#May|this]] and [it](a.md)" into "see this (Plans > May) and it"."""
        if self._addresses and "]:" in text:
            text = _DEFINITION.sub("", text)
        if callout := _CALLOUT.match(text):
            text = f"{callout[1].capitalize()}:{text[callout.end() :]}"
        return _MARKUP.sub(self._replace, text)

    def _replace(self, markup: re.Match[str]) -> str:
        words = self._words(markup)
        return words + "\n" * (markup[0].count("\n") - words.count("\n"))

    def _words(self, markup: re.Match[str]) -> str:
        if markup["ticks"]:
            return markup[0]
        if markup["label"] is not None:
            return self._link(markup)
        if markup["wiki"]:
            return _wiki_link(markup["wiki"], is_embed=markup[0].startswith("!"))
        if markup["entity"]:
            character = html.unescape(markup[0])
            return " " if character.isspace() else character
        if markup["tag"]:
            return " " if _SPACING_TAG.match(markup[0]) else ""
        return markup["bare"] or markup["escaped"] or ""

    def _link(self, link: re.Match[str]) -> str:
        label = _MARKUP.sub(self._replace, link["label"])
        if link["address"]:
            address = link["address"][1:-1].strip()
        elif not (address := self._addresses.get((link["name"] or link["label"]).lower(), "")):
            # No link: a task's box, or a category such as [decision].
            return f"{link['image'] or ''}[{label}{link.string[link.end('label') : link.end()]}"
        if link["image"]:
            return "" if "//" in address and _BADGE.search(address) else label
        if link["label"].startswith(("![", "<img")) and "//" in link["label"]:
            return ""  # a badge
        web = _WEB.match(address.lstrip("<"))
        return f"{label} ({web[0]})" if web and label.strip() and web[0] != label else label


def _wiki_link(link: str, *, is_embed: bool) -> str:
    target, _, alias = link.replace("\\|", "|").partition("|")
    parts = [part.strip() for part in target.split("#") if part and not part.startswith("^")]
    if is_embed and parts and not is_document(parts[0]):
        return ""
    page = " > ".join(parts)
    if not alias or is_embed:  # an embed's alias is its size
        return page
    return f"{alias} ({page})" if page and page.lower() != alias.lower() else alias
