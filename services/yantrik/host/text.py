"""Turning bytes into text. Not for secrets or byte-exact edits, which must never be guessed at."""

import logging

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about every empty file


def decode(raw: bytes) -> str:
    return decode_with_encoding(raw)[0]


def decode_with_encoding(raw: bytes) -> tuple[str, str]:
    """Read the bytes in the encoding that their BOM names, else UTF-8, else Windows-1252."""
    from bs4 import UnicodeDammit  # imported late: most commands read no file

    # Latin-1 takes the five bytes that Windows-1252 leaves undefined, so decoding cannot fail.
    found = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252", "latin-1"])
    return found.unicode_markup or "", found.original_encoding or "utf-8"
