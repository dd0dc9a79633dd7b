"""The word lists in data/, and finding their terms in a sentence.

A list has sections, each headed by a [kind]. Terms are separated by commas or lines. In a term,
a|b is either word, a? may be left out, and the last word also matches its plural. A word in
capitals matches only in capitals. tokens.py has the placeholders: my, <money>, <sum>, <dose>, <n>.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from yantrik.memory.text.sensitivity.tokens import plain, tokens

CLASSES = ("health", "finance")

Sense = tuple[str, str]  # the list and the kind, such as ("health", "sure")

_SHORTEST_STEM = 3  # before an ending, so that "April" is no drug


@dataclass(slots=True)
class _Node:
    senses: list[Sense] = field(default_factory=list)
    following: dict[str, "_Node"] = field(default_factory=dict)


class Lexicon:
    def __init__(self) -> None:
        self._root = _Node()
        listed = [entry for name in (*CLASSES, "context") for entry in entries(name)]
        words = {word for _, term in listed for word in re.findall(r"\b[A-Z]{2,}\b", term)}
        self._acronyms = frozenset(words)
        self._endings = tuple(term for (_, kind), term in listed if kind == "ending")
        # Scripts that have no spaces, or that inflect too much to list.
        self._fragments = [(term, name) for (name, kind), term in listed if kind == "fragment"]
        for sense, term in listed:
            if sense[1] not in ("ending", "fragment"):
                self._add(term, sense)

    def find(self, sentence: str) -> dict[str, list[Sense]]:
        """Return a sentence's terms. The longest wins: "technical debt" hides "debt"."""
        words = tokens(sentence, self._acronyms)
        found: dict[str, list[Sense]] = {}
        covered = 0
        for start, word in enumerate(words):
            end, senses = self._longest(words, start)
            if senses and end > covered:
                found[" ".join(words[start:end])] = senses
                covered = end
            elif start >= covered and word[_SHORTEST_STEM:].endswith(self._endings):
                found[word] = [("health", "likely")]
        if not sentence.isascii():
            folded = sentence.casefold()
            found |= {part: [(name, "sure")] for part, name in self._fragments if part in folded}
        return found

    def _longest(self, words: list[str], start: int) -> tuple[int, list[Sense]]:
        node, end, senses = self._root, start, self._root.senses
        for place in range(start, len(words)):
            step = node.following.get(words[place])
            if step is None:
                break
            node = step
            if node.senses:
                end, senses = place + 1, node.senses
        return end, senses

    def _add(self, term: str, sense: Sense) -> None:
        nodes = [self._root]
        slots = term.split()
        for place, slot in enumerate(slots, 1):
            words = slot.rstrip("?").split("|")
            if place == len(slots):
                words += [_plural(word) for word in words if len(word) > 2]
            reached = [node.following.setdefault(word, _Node()) for node in nodes for word in words]
            nodes = reached + nodes if slot.endswith("?") else reached
        for node in nodes:
            if sense not in node.senses:
                node.senses.append(sense)


@cache
def load() -> Lexicon:
    return Lexicon()


def entries(name: str) -> Iterator[tuple[Sense, str]]:
    kind = ""
    text = files(__package__).joinpath("data", f"{name}.txt").read_text(encoding="utf-8")
    for line in text.splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif not line.startswith("#"):
            terms = (term.strip() for term in plain(line).split(","))
            yield from (((name, kind), term) for term in terms if term)


def _plural(word: str) -> str:
    if word.endswith(("s", "x", "ch", "sh")):
        return word + "es"
    return word[:-1] + "ies" if word[-1] == "y" and word[-2] not in "aeou" else word + "s"
