"""Checks on a secret's name and value, and on a passphrase. No error quotes what it refuses."""

import unicodedata

from yantrik.surface.wire import Refusal

MAX_SECRETS = 1000
MAX_NAME_CHARACTERS = 128
MAX_VALUE_BYTES = 64 << 10
MAX_CONTENT_BYTES = 512 << 10  # finding the values in text takes a few hundred times their size
MIN_PASSPHRASE_CHARACTERS = 8
MAX_PASSPHRASE_CHARACTERS = 1024

WRONG_PASSPHRASE = "Wrong passphrase."
NOT_TEXT = "A secret must be UTF-8 text with no NUL. Encode anything else first, as with base64."
TOO_LARGE = "A value may have up to 64 KiB. Encrypt a larger file, and store its key."


def checked_name(untrusted: str) -> str:
    name = unicodedata.normalize("NFC", untrusted.strip())
    fits = 0 < len(name) <= MAX_NAME_CHARACTERS and name.isprintable()
    if not fits or "=" in name or name.startswith("-"):
        raise Refusal(
            f"A secret's name has 1 to {MAX_NAME_CHARACTERS} printable characters, "
            "holds no '=' and does not start with '-'."
        )
    return name


def checked_value(untrusted: str) -> str:
    if not untrusted.strip():
        raise Refusal("The value is empty, so nothing was stored. Type it, or pipe it in.")
    if len(_encoded(untrusted)) > MAX_VALUE_BYTES:
        raise Refusal(TOO_LARGE)
    return untrusted


def checked_passphrase(untrusted: str) -> str:
    """Return the passphrase in NFC, as keyboards encode an accented letter in different ways."""
    if not untrusted:
        raise Refusal("The passphrase is empty. Type it, or pipe it in.")
    if len(untrusted) > MAX_PASSPHRASE_CHARACTERS:
        raise Refusal(
            f"A passphrase may have up to {MAX_PASSPHRASE_CHARACTERS:,} characters. Shorten it."
        )
    _encoded(untrusted)
    return unicodedata.normalize("NFC", untrusted)


def checked_new_passphrase(untrusted: str) -> str:
    passphrase = checked_passphrase(untrusted)
    if len(passphrase.strip()) < MIN_PASSPHRASE_CHARACTERS:
        raise Refusal(
            f"A passphrase needs at least {MIN_PASSPHRASE_CHARACTERS} characters. "
            "Five random words make a good one."
        )
    if any(unicodedata.category(character) == "Cc" for character in passphrase):
        raise Refusal("The passphrase holds a control key, such as Tab or an arrow. Leave it out.")
    return passphrase


def _encoded(text: str) -> bytes:
    if "\0" in text:
        raise Refusal(NOT_TEXT)
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Refusal(NOT_TEXT) from None
