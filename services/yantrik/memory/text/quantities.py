"""Telling whether a later text gives another value for a quantity that an earlier one names."""

import re

# A number, with the sign or name before it and the unit after it: "$35", "March 20", "10 books".
_QUANTITY = re.compile(r"([$€£¥₹]|\b[A-Z][a-z]++ )?(\d(?:[\d,.:-]*\d)?) ?(%|[^\W\d_]++)?")
_FUNCTION_WORD = re.compile(r"an?d?|or|but|so|to|of|in|on|at|by|for|with|is|was|i|the|which|that")


def revises(earlier: str, later: str) -> bool:
    """ "12 books by March 1" revises "10 books by March 1"; "3 shelves" does not."""
    before, after = _by_unit(earlier), _by_unit(later)
    return any(after[unit] - before[unit] for unit in before.keys() & after.keys())


def _by_unit(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for lead, number, unit in _QUANTITY.findall(text):
        for name in (lead.lower(), unit.lower()):
            if name and not _FUNCTION_WORD.fullmatch(name):
                found.setdefault(name.removesuffix("s"), set()).add(number)
    return found
