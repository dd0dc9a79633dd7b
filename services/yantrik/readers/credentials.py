"""Files that are stores of credentials, and so are left out whole instead of being redacted."""

import re

from yantrik.readers.content import Unreadable
from yantrik.readers.documents.names import is_code, suffix_of
from yantrik.readers.documents.plain import text_of
from yantrik.readers.documents.spreadsheet import rows_of
from yantrik.redaction import redact
from yantrik.redaction.key_files import SETTINGS_SUFFIXES
from yantrik.redaction.names import classify
from yantrik.redaction.vocabulary import TRANSLATIONS

_SAMPLE_BYTES = 32 << 10
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s*+[\w-]++: .*+)*+"
    r"(?:\s|\\[nr])*+(?:[A-Za-z0-9+/=]{40,}+(?:\s|\\[nr])*+)++|AGE-SECRET-KEY-1[A-Z0-9]{40,}+"
)
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]++|^#.*+", re.MULTILINE)
# A file of data is a store if it has every mark in one of these rows.
_SIGNATURES = (
    (r'"type":\s*"service_account"', r'"private_key":\s*"-----'),
    (r'"(?:refresh_token|client_secret|refreshToken)":\s*"[^"\s]{16}', r"\A(?s:.){0,6000}\Z"),
    (r'"auths":\s*\{', r'"auth":\s*"[^"]'),  # Docker
    (r'"terraform_version":', r'"lineage":'),
    (r'"encrypted":\s*false', r'"login":\s*\{'),  # Bitwarden
    (r"<KeePassFile>",),
    (r"\APuTTY-User-Key-File-\d",),
    (r'kind"?:\s*"?Config\b', r'\bclusters"?:', r'\b(?:client-key-data|token|password)"?: *\S'),
)
_STARTS_AS_DATA = re.compile(r"\s*+(?:#.*+\s*+)*+(?:[{<]|\[\s*+\{|(?:---\s++)?[\w-]++:)")
_SETTING = re.compile(r"(?:export |set )?[\w.-]++ ?[=:] ?\S++|machine \S++ login .*|\w++://\S++")
_COLUMN = re.compile(r"[\w .#/()?-]{0,40}")
_MARKDOWN_RULE = re.compile(r"^[|: ]*+---[-: ]*+\|", re.MULTILINE)
_TITLE_ROWS = 5  # the header is among these


def holds_credentials(name: str, data: bytes) -> bool:
    """Return whether the file is a store of credentials, and not just a text that has one."""
    try:
        text = text_of(data[:_SAMPLE_BYTES])
        if _is_a_key(text) or _is_a_known_store(text) or _is_a_password_table(text):
            return True
    except Unreadable:
        return False
    is_program = is_code(name) and not re.fullmatch(f"{SETTINGS_SUFFIXES}|sh", suffix_of(name))
    return not is_program and _is_mostly_secrets(text)


def _is_a_key(text: str) -> bool:
    """Return whether private keys are most of the text, certificates and comments aside."""
    if "PRIVATE KEY" not in text and "AGE-SECRET" not in text:
        return False
    keys = sum(map(len, _PRIVATE_KEY.findall(text)))
    return keys * 2 > len(_CERTIFICATE.sub("", text))


def _is_a_known_store(text: str) -> bool:
    if "```" in text or not _STARTS_AS_DATA.match(text):  # a note may show an example
        return False
    return any(all(re.search(mark, text) for mark in marks) for marks in _SIGNATURES)


def _is_a_password_table(text: str) -> bool:
    """Return whether the text is a CSV file with a column of passwords."""
    if not any(word in text[:1000].lower() for word in ("pass", "pw", *TRANSLATIONS)):
        return False
    if _MARKDOWN_RULE.search(text):  # a note's table is redacted by column
        return False
    rows = [cells for _, cells in rows_of(text) if any(cells)]
    return any(_heads_passwords(row, rows[n + 1 :]) for n, row in enumerate(rows[:_TITLE_ROWS]))


def _heads_passwords(header: list[str], body: list[list[str]]) -> bool:
    is_prose = len(header) == 2 and any(len(name.split()) > 2 for name in header)
    if len(header) < 2 or is_prose or not all(map(_COLUMN.fullmatch, header)):
        return False
    columns = [n for n, name in enumerate(header) if _names_passwords(name.strip())]
    full = [cells for cells in body if len(cells) > 1]
    is_filled = any(cells[n].strip() for cells in full for n in columns if n < len(cells))
    return is_filled and len(full) >= 0.8 * len(body)


def _names_passwords(column: str) -> bool:
    is_password = classify(column) == ("password", True) and len(column.split()) <= 2
    return is_password or column.lower() in TRANSLATIONS


def _is_mostly_secrets(text: str) -> bool:
    """Return whether the text is a list of settings, and at least half of them are secrets."""
    lines = [line.strip() for line in text.split("\n")]
    lines = [line for line in lines if line and not line.startswith(("#", ";", "[", "---"))]
    settings = [line for line in lines if _SETTING.fullmatch(line)]
    if len(settings) < max(2, 0.8 * len(lines)):
        return False
    sample = settings[:100]
    return sum(bool(redact(line).kinds) for line in sample) >= max(2, len(sample) / 2)
