"""Secrets that are known by a name: key=value, YAML, JSON, XML and long options."""

import re
from collections.abc import Iterator

from yantrik.redaction.names import Name, classify
from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.remarks import end_of_secret
from yantrik.redaction.values import Value, end_of, is_random, is_unwordlike, read_value

_CUES = ("pass", "pw", "psk", "secret", "token", "key", "auth", "cred", "_pat", "salt", "sig")
_FIELD = Lazy(
    rf"(?<![\w.-])(?=[\w.-]{{0,60}}?(?:{'|'.join(_CUES)}|sessionid))(?P<name>[\w.-]{{2,80}}+)(?:"
    # A name and its value in two fields, as in Kubernetes, .NET and Java settings.
    r"(?P<pair>[\"']?,?\s{1,40}+[\"']?value[\"']? ?[:=] ?)"
    r"|(?P<equals>(?:\\{0,3}[\"'`])?\]?(?:: ?(?:str|string|&str))?[ \t]{0,40}+"
    r"(?:=>|[:?]?=(?!=))[ \t]{0,40}+)"
    r"|(?P<colon>(?:\\{0,3}[\"'`]|\*\*)?[ \t]{0,4}+:(?!:)(?:\*\*)?[ \t]{0,40}+"
    r"(?P<block>[|>][+-]?\r?\n[ \t]{1,40}+|\[(?=[\"']))?)"
    r"|(?P<element>>(?=[^<\n]{1,200}+</))"
    r"|(?P<argument>[\"'], ?(?=[\"']))"
    r"|(?P<space>[ \t]{1,8}+(?![-=:]))"
    r")",
    re.ASCII,
)
_IDENTIFIER = Lazy(r"(?:[0-9a-f]{40}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$", re.IGNORECASE)
_EXPRESSION = Lazy(
    r"(?:[A-Z]?[a-z_]{2,}+\.)++[A-Z]?[a-z_]++$|[\w.]*[a-z]Key(?:Types?)?\(?$|[\w.]*+[(\[]"
)
_REST_OF_BLOCK = Lazy(r"(?:\r?\n[ \t]++[A-Za-z0-9+/=_-]++(?![^\r\n]))*+")


def find(text: str, lowered: str) -> Iterator[Finding]:
    if not mentions(lowered, _CUES) and "sessionid" not in lowered:
        return
    position = 0
    while field := _FIELD().search(lowered, position):
        position = field.end()
        label = text[field.start() : field.end("name")]
        if field["space"] and (label.isalpha() or label.endswith((".", "wpa_passphrase", "-Pw"))):
            continue  # a word in a sentence, or a program, which other rules read
        name = classify(label)
        value = read_value(text, position) if name else None
        if not (name and value) or _is_metavariable(label, value) or _is_code(field, name, value):
            continue
        if end := _end_of_value(text, field, label, name, value):
            yield Finding(value.start, end, name.kind)
            position = end


def _end_of_value(text: str, field: re.Match[str], label: str, name: Name, value: Value) -> int:
    """Return where the value ends, or 0 if it is no secret."""
    if field["space"] or field["argument"]:
        return _after_separate_word(text, field, label, name, value)
    if not name.sure:
        return end_of(value, text) if _looks_secret(label, name, value) else 0
    if field["block"] and (block := _REST_OF_BLOCK().match(text, end_of(value, text))):
        return block.end()
    if field["colon"] and not value.quoted:
        return _after_colon(text, field, label, name, value)
    if name.kind == "secret" and _is_too_plain(label, value):
        return 0
    return 0 if _is_variable(field, label, name, value) else end_of(value, text)


def _is_metavariable(label: str, value: Value) -> bool:
    """Whether the value is a manual's placeholder: --password=PASSWORD, --key=KEY_FILE."""
    word = value.text.rstrip("])")
    if word.lower().replace("-", "_") == label.lower().strip("-").replace("-", "_"):
        return True
    is_capitals = bool(re.fullmatch(r"[A-Z]{2,15}+\d?(?:[_-][A-Z]{2,15}+\d?)*+", word))
    return is_capitals and label.startswith("-") and (classify(word) is not None or "_" in word)


def _is_code(field: re.Match[str], name: Name, value: Value) -> bool:
    """Whether the value is an expression or type: token = Comment.Single, key: RSAPrivateKey."""
    is_spaced = (field["equals"] or field["colon"] or "").endswith(" ") and not value.quoted
    return is_spaced and name.kind == "secret" and bool(_EXPRESSION().match(value.text))


def _is_variable(field: re.Match[str], label: str, name: Name, value: Value) -> bool:
    """Whether the value is a variable in code: self.token = fresh."""
    if value.quoted or not value.text.replace("_", "").isalpha() or is_random(value.text):
        return False
    if label.startswith(("self.", "this.")):
        return True
    return name.kind == "secret" and field["equals"] == " = " and len(value.text) < 16


def _looks_secret(label: str, name: Name, value: Value) -> bool:
    if name.kind == "password":
        return is_unwordlike(value.text) and any(map(str.isalpha, value.text))
    if _IDENTIFIER().match(value.text) and not label.isupper():
        return False
    return len(value.text) >= 16 and is_random(value.text)


def _is_too_plain(label: str, value: Value) -> bool:
    """Whether the value is too short for a secret, like a count or a lexer's token = "if"."""
    return len(value.text) < 4 or (
        len(value.text) < 6 and not label.isupper() and not is_unwordlike(value.text)
    )


def _after_colon(text: str, field: re.Match[str], label: str, name: Name, value: Value) -> int:
    """Return the end of a secret after a colon, where a plain word may be only a description."""
    if field["colon"] == ":" and not is_unwordlike(value.text):
        return 0  # scopes and image tags: token:read
    is_setting = not label.isalpha() or not (label.islower() or label.istitle())
    return end_of_secret(text, value, plain_words=name.kind == "password" or is_setting)


def _after_separate_word(
    text: str, field: re.Match[str], label: str, name: Name, value: Value
) -> int:
    """Return the end of a secret with no sign before it: --password x, set("token", "x")."""
    if label.startswith("-") and name.sure:
        is_secret = end_of_secret(text, value, plain_words=True, ends_clause=False) > 0
    elif field["space"]:
        is_secret = _looks_secret(label, name, value)
    else:
        is_secret = name.sure and is_random(value.text)
    return end_of(value, text) if is_secret else 0
