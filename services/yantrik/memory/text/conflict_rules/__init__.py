"""Finding contradictions between two texts, by rules and word lists.

A text is split into clauses (`clauses`), and each becomes a claim (`parser`, `claims`). Two claims
contradict each other if they agree on all but a negation or one value (`rules`, `competing`), as
"Audit is on 12 March" and "Audit is on 13 March" do. `slots` has looser rules for short claims.
"""

from .claims import read_claims
from .model import Claims, Contradiction
from .rules import compare

__all__ = ["Claims", "Contradiction", "compare", "find_contradiction", "read_claims"]


def find_contradiction(older: str, newer: str) -> Contradiction | None:
    """Compare two texts. To check one text against many, use `read_claims` once, then `compare`."""
    return compare(read_claims(older), read_claims(newer))
