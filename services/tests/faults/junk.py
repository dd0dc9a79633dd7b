"""Values and bytes that a careless or broken client sends."""

import json

WORDS = (
    *("", " ", "\n", "\0", "a\0b", "\ud800", "x\udcffy", "\x1b[2J", "\u202e", "İß", "😀" * 40),
    *("*", "%", "'; DROP TABLE memories; --", '"', "\\", "{}", "${x}", "{0}", "%s", "(", "[a-"),
    *("-1", "0", "1e999", "nan", "٣", "²", "9" * 60, "a" * 64, "b " * 128, "null", "true"),
    *("0001-01-01", "9999-12-31T23:59:59-23:59", "1969", "2024-02-30", "in 99999 years", "now"),
    *("yesterday", "tomorrow 9am", "2020-05-05", "UTC", "Pacific/Kiritimati", "household"),
    *("person", "latest", "The ferry leaves at noon", "The ferry leaves at four", "ferry"),
)
NUMBERS = (0, 1, -1, 2, 7, 100, 0.5, 1e-320, 1e308, -1e308, 2**31, 2**63, -(2**63), 10**30)
MARKS = (b"{", b"}", b"[", b"]", b'"', b"\\", b",", b":", b"\0", b"\xff", b"\xef\xbb\xbf", b"\r")
MARKS += (b"\\ud800", b"1e999", b"NaN", b"null", b"9" * 5000, b"[" * 3000, b"\xf0\x9f", b"# ", b"|")


def value(chance, depth=2):
    """Any JSON. No string has a slash or a tilde, so as a path none leads out of its folder."""
    roll = chance.random()
    if depth and roll < 0.3:
        members = [value(chance, depth - 1) for _ in range(chance.randrange(3))]
        return members if roll < 0.15 else {chance.choice(WORDS): member for member in members}
    return chance.choice([*WORDS, *NUMBERS, None, True, False])


def spoiled(chance, document):
    """With one of its values, at any depth, replaced or removed."""
    if not document or not isinstance(document, dict | list) or chance.random() < 0.05:
        return value(chance)
    copy = document.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if chance.random() < 0.15:
        del copy[key]
    else:
        copy[key] = spoiled(chance, copy[key])
    return copy


def mangled(chance, data):
    """With a few runs of bytes cut, doubled or put in."""
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 0, 1, 5, 40))
        data = data[:start] + chance.choice((b"", data[start:end] * 2, *MARKS)) + data[end:]
    return data


def broken(chance, document):
    """As JSON, wrong in either of those ways."""
    if chance.random() < 0.5:
        return json.dumps(spoiled(chance, document)).encode()
    return mangled(chance, json.dumps(document).encode())
