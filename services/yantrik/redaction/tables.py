"""Passwords that a heading names: a table's column, or a list under "Passwords"."""

import re
from collections.abc import Iterator

from yantrik.language.words import word_set
from yantrik.redaction.patterns import Finding, Lazy, mentions
from yantrik.redaction.remarks import describes, is_cryptic, is_last
from yantrik.redaction.values import Value, end_of, is_placeholder, is_random, read_value
from yantrik.redaction.vocabulary import TRANSLATIONS

_CUES = ("pass", "pw", "login", "key", "token", "secret", "парол", *TRANSLATIONS)
_LIST_CUES = ("words", "pws", "wörter", "eñas", "mots de", "senhas", "пароли", "logins")
_COLUMN = Lazy(
    rf"(?:\w++[ _])?(?:pass(?:word|wd|phrase)|pwd?|{'|'.join(TRANSLATIONS)})|(?P<short>pass)"
    r"|(?P<key>(?:api|secret|access)[ _]key|token|secret)"
)
_USER_COLUMNS = word_set("user username login email e-mail account login_username benutzer usuario")
_SITE_COLUMNS = word_set("site website service name url host app ssid network device")
_OWNER_COLUMNS = _USER_COLUMNS | _SITE_COLUMNS
_CELLS = {
    "|": Lazy(r"(?:^ ?\||^|\|)((?:[^|\\]|\\.)*+)"),
    "\t": Lazy(r"(?:^|\t)([^\t]*+)"),
    ",": Lazy(r"(?:^|,) ?(\"(?:[^\"]|\"\")*+\"|[^,]*+)"),
    ";": Lazy(r"(?:^|;) ?(\"(?:[^\"]|\"\")*+\"|[^;]*+)"),
    "  ": Lazy(r"(\S++(?: \S++)*+)"),
}
_WRAPPING = " `*\"'"
_HEADING = Lazy(
    r"(?m)(?:^|[.>] )[#*\s]{0,8}+(?:[\w'’-]{1,20}+ ){0,3}?"
    r"(?:passwords|pws|passwörter|contraseñas|mots de passe|senhas|пароли|(?P<logins>logins))"
    r"(?: (?:for|to|at|and|&)(?: [\w-]{1,20}+){1,3}+)?(?:\*\*)?(?::(?:\*\*)?|$| [—–>-](?= ))"
)
_ENTRY = Lazy(
    r"[\s,;]{1,8}+(?:(?:[*•-]|\d{1,2}[.)]) )?(?:\*\*)?"
    r"(?P<name>[\w@.'’+&-]{2,40}+(?: [\w@.'’+&-]{2,40}+){0,2}?)(?:\*\*)?"
    r"(?P<link>:(?:\*\*)? {1,20}+| (?:[=—–-]|->|→|is) |\t| {1,20}+)"
    r"(?P<user>[\w@.+-]{2,80}+ / )?(?=[^\s,;]{3,160}+(?:[,;]\s| ?(?:\n|$)| \(| and ))"
)


def find(text: str, lowered: str) -> Iterator[Finding]:
    if not mentions(lowered, _CUES):
        return
    if "\n" in text:
        yield from _columns(text, lowered)
    if mentions(lowered, _LIST_CUES):
        yield from _lists(text, lowered)


def _columns(text: str, lowered: str) -> Iterator[Finding]:
    separator, width, secret, start = "", 0, dict[int, bool](), 0
    for line in text.split("\n"):
        cells = _cells(line, separator) if secret and separator in line else []
        if len(cells) == width and cells:
            for number, is_key in secret.items():
                at, cell = cells[number]
                if _is_secret_cell(cell, is_key=is_key):
                    kind = "secret" if is_key else "password"
                    yield Finding(start + at, start + at + len(cell), kind)
        else:
            end = start + len(line)
            is_ruled = "--" in text[end : end + 8]
            separator, width, secret = _header(lowered[start:end], is_ruled=is_ruled)
        if line.startswith("|") and (found := _labelled_row(line)):
            yield Finding(start + found[0], start + found[0] + len(found[1]), "password")
        start += len(line) + 1


def _cells(line: str, separator: str) -> list[tuple[int, str]]:
    """Return each cell's offset and text, without its padding and quotes."""
    cells = _CELLS[separator]().finditer(line.rstrip().removesuffix("|"))
    return [
        (cell.end(1) - len(cell[1].lstrip(_WRAPPING)), cell[1].strip(_WRAPPING)) for cell in cells
    ]


def _header(line: str, *, is_ruled: bool) -> tuple[str, int, dict[int, bool]]:
    """Return the separator, the column count, and whether each secret column holds keys."""
    if len(line) < 400 and _COLUMN().search(line):
        for separator in filter(line.__contains__, _CELLS):
            names = [name for _, name in _cells(line, separator)]
            columns = {n: c for n, name in enumerate(names) if (c := _COLUMN().fullmatch(name))}
            is_short = any(column["short"] for column in columns.values())  # fstab has a "pass"
            has_owner = not (_USER_COLUMNS if is_short else _OWNER_COLUMNS).isdisjoint(names)
            is_table = separator == "|" and is_ruled and not is_short
            # In a table of options, "password" is the first cell of a row and not a heading.
            are_names = all(len(name) < 30 and not set(name) & set("(=:") for name in names)
            if columns and are_names and (has_owner or (is_table and 0 not in columns)):
                return separator, len(names), {n: bool(c["key"]) for n, c in columns.items()}
    return "", 0, {}


def _is_secret_cell(cell: str, *, is_key: bool) -> bool:
    if len(cell) < 4 or is_placeholder(cell):
        return False
    if is_key:
        return len(cell) >= 16 and is_random(cell)
    parts = cell.split()
    is_remark = any(describes(part, owned=True) for part in parts) or cell.startswith("(")
    return is_cryptic(cell) or not (is_remark or "1password" in cell.lower())


def _labelled_row(line: str) -> tuple[int, str] | None:
    """Return the offset and value in a row such as "| Password | Hunter2! |"."""
    cells = _cells(line, "|") if line.count("|") <= 3 else []
    if len(cells) != 2 or not (label := _COLUMN().fullmatch(cells[0][1].lower())) or label["short"]:
        return None
    value = cells[1][1]
    is_one_word = is_cryptic(value) or (value.isalpha() and value.islower())
    return cells[1] if is_one_word and _is_secret_cell(value, is_key=bool(label["key"])) else None


def _lists(text: str, lowered: str) -> Iterator[Finding]:
    position = 0
    while heading := _HEADING().search(lowered, position):
        position = heading.end()
        while entry := _ENTRY().match(text, position):
            value = read_value(text, entry.end())
            if value and _is_listed(text, heading, entry, value):
                yield Finding(value.start, end_of(value, text), "password")
            position = end_of(value, text) + value.quoted if value else entry.end()


def _is_listed(text: str, heading: re.Match[str], entry: re.Match[str], value: Value) -> bool:
    if heading["logins"] and not entry["user"]:
        return False  # a user name
    # "Minimum length: twelve" is a rule for passwords, and "Netflix: butterfly" is one.
    if describes(entry["name"].split()[-1], owned=True) and entry["name"].lower() != "email":
        return is_cryptic(value.text) and mentions(value.text, tuple("!$%*"))
    if is_cryptic(value.text):
        return True
    is_word = value.text.isalnum() and len(value.text) >= 4 and is_last(text, value)
    is_entry = bool(entry["link"].strip(" ")) or " " not in entry["name"]
    return is_word and is_entry and not describes(value.text, owned=True)
