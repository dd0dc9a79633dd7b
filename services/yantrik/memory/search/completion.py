"""Finishing the half-typed word at the end of a query. The word index holds only hashes."""

import re
from collections import Counter
from itertools import islice

from yantrik.memory.access.call import Call
from yantrik.memory.access.gate import Gate
from yantrik.memory.access.visibility import Scope
from yantrik.memory.text.terms import STOP_WORDS, terms

_LAST_WORD = re.compile(r"(?<![\w'’./-])[^\W\d_]{2,40}$")
_MAX_WORDS = 3
_ENOUGH = 50  # occurrences
_SEARCHED, _AT_A_TIME = 200_000, 5000  # of the latest memories


def complete(gate: Gate, call: Call, query: str, scope: Scope) -> tuple[str, list[str]]:
    """Complete the query's last word from the visible memories, unless it is a known word.

    Return the new query, and the words that were put in: "my dent" may give "my dentist dental".
    """
    if not (found := _LAST_WORD.search(query)) or (start := found[0].lower()) in STOP_WORDS:
        return query, []
    with gate.read(call, scope) as view:
        if all(len(view.rows_with(term)) for term, _ in terms(start)):
            return query, []
        texts = view.values("text", view.rows()[::-1][:_SEARCHED])
    # With the letters first, the search is as quick as one for plain text.
    pattern = re.compile(rf"{re.escape(start)}(?<!\w.{{{len(start)}}})[^\W\d_]{{1,40}}")
    counts = Counter[str]()
    for first in range(0, len(texts), _AT_A_TIME):
        # One by one: ASCII is lowered far quicker, and one emoji would slow a joined text.
        lowered = map(str.lower, texts[first : first + _AT_A_TIME])
        chunk = "\n".join(text for text in lowered if start in text)
        counts.update(match[0] for match in islice(pattern.finditer(chunk), _ENOUGH))
        if counts.total() >= _ENOUGH:
            break
    words = [word for word, _ in counts.most_common() if word not in STOP_WORDS][:_MAX_WORDS]
    return (query[: found.start()] + " ".join(words) if words else query), words
