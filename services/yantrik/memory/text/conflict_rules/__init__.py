"""Finds two memories that cannot both be true, with rules and word lists only.

A text is cut into clauses (`clauses`), each clause becomes a claim (`parser`, `claims`), and
two claims clash when they line up on everything but one value or their polarity (`rules`).
Short claims that do not line up so exactly get a second look for one changed slot (`slots`).
"""

from .claims import read_claims
from .model import Claims, Contradiction
from .rules import compare

__all__ = ["Claims", "Contradiction", "compare", "find_contradiction", "read_claims"]


def find_contradiction(older: str, newer: str) -> Contradiction | None:
    """Say how two texts clash. To check one text against many, read it once and `compare`."""
    return compare(read_claims(older), read_claims(newer))
