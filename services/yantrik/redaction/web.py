"""Credentials in URLs and HTTP headers."""

import re
from collections.abc import Iterator

from yantrik.redaction.patterns import MASK, Finding, Lazy
from yantrik.redaction.values import is_placeholder, is_random, is_unwordlike

# People paste passwords unescaped, so this reads on to the last @ before the host.
_URL_PASSWORD = Lazy(
    r"://[^\s:/\"'<>\[]{0,200}+:(?!\d{1,5}+(?:[/?#,]|\s|$))"
    r"((?:(?!://)[^\s@\"<>]){1,2000}+(?:@[^\s@/\"'<>,]{0,200}+(?=@)){0,8}+)@(?=[\w\[${<])"
)
_URL_TOKEN = Lazy(r"://([\w-]{20,500}+)(?::|:x-oauth-basic)?@")
_AUTHORIZATION = Lazy(
    r"authorization[\\\"'\]]{0,4}+ ?[:=,] ?[\\\"'`]{0,4}+"
    r"(?P<scheme>(?:bearer|basic|token|bot|api-?key|negotiate|ntlm|oauth|key) {1,4}+)?"
    r"(?P<value>[\w.~+/=|:-]{4,}+)"
    r"|\b(?P<bare>bearer|basic) {1,4}+(?P<token>[\w.~+/=|-]{8,}+)",
    re.IGNORECASE | re.ASCII,
)
_COOKIE = Lazy(r"\bcookie[\"']?: ?[\"']?([^\n\"']++)", re.IGNORECASE)
_COOKIE_OPTION = Lazy(r"""(?<= )(?:-b|--cookie)[ =]("[^"\n]*+|'[^'\n]*+|\S++)""")
_COOKIE_VALUE = Lazy(rf"=([^\s;\"'{MASK}]{{12,}}+)")


def find(text: str, lowered: str) -> Iterator[Finding]:
    if "://" in text and "@" in text:
        yield from _urls(text)
    if "authorization" in lowered or "bearer " in lowered or "basic " in lowered:
        yield from _authorizations(text)
    if "cookie" in lowered:
        yield from _cookies(_COOKIE(), text)
    if "curl" in lowered:
        yield from _cookies(_COOKIE_OPTION(), text)


def _cookies(pattern: re.Pattern[str], text: str) -> Iterator[Finding]:
    for cookies in pattern.finditer(text):
        for value in _COOKIE_VALUE().finditer(text, *cookies.span(1)):
            if is_random(value[1]):
                yield Finding(*value.span(1), "cookie")


def _urls(text: str) -> Iterator[Finding]:
    for match in _URL_PASSWORD().finditer(text):
        if not is_placeholder(match[1]) and match[1] not in ("pass", "password"):
            yield Finding(*match.span(1), "password")
    for match in _URL_TOKEN().finditer(text):
        if is_random(match[1]):
            yield Finding(*match.span(1), "token")


def _authorizations(text: str) -> Iterator[Finding]:
    for match in _AUTHORIZATION().finditer(text):
        group = "token" if match["bare"] else "value"
        value = match[group].rstrip(".")
        if is_placeholder(value):
            continue
        if match["scheme"]:
            found = is_unwordlike(value) or len(value) >= 16 or is_random(value)
        elif (match["bare"] or "").lower() == "basic":
            found = len(value) % 4 == 0 and is_random(value) and not value.islower()
        else:
            found = is_random(value) or (len(value) >= 12 and is_unwordlike(value))
        if found:
            yield Finding(match.start(group), match.start(group) + len(value), "token")
