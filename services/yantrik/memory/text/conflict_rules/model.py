"""The types that the parser produces and the rules compare."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Slot = Literal["subject", "verb", "rest"]

# The key of "I", "my" and "the user" when no speaker is named.
SELF = "@self"


@dataclass(frozen=True, slots=True)
class Contradiction:
    kind: Literal["value", "negation"]
    reason: str


class Token(NamedTuple):
    """A word, a fixed phrase or a value."""

    text: str
    key: str  # Equal for every spelling, inflection and synonym.
    kind: str  # "word", "name", a class of function word, or a type of value such as "time".
    form: str = ""  # Of a possible verb: "base", "s", "past" or "ing".
    amount: float | None = None  # In the base unit of its kind.
    unit: str = ""
    opposite: bool = False  # "disabled" is the key "enabled" with this set.


class Term(NamedTuple):
    """A token that carries meaning, and where it stands in its clause."""

    token: Token
    slot: Slot
    phrase: int = 0  # Terms of one noun phrase share this number.
    link: str = ""  # The preposition that opens the phrase.
    article: str = ""  # "a", "the" (possessives too) or none.


@dataclass(frozen=True, slots=True)
class Claim:
    """What one clause asserts."""

    text: str
    terms: tuple[Term, ...]
    keys: frozenset[str]  # Of the terms, and of what they imply: a sum of money implies "price".
    subject: frozenset[str]  # The keys that say what the claim is about.
    verb: str
    rejected: tuple[Token, ...]  # The X of "instead of X" and "switched from X".
    # "change", "also", "only" and "always" come from marker words and "past" from the tense.
    # "person": the subject is the speaker or a bare name. "talk": a remark in a chat turn.
    # "holder": "A owns billing" turned round to "billing's owner is A".
    marks: frozenset[str]
    negated: bool


@dataclass(frozen=True, slots=True)
class Template:
    """A sentence in any language, with its numbers and dates lifted out."""

    frame: tuple[str, ...]
    values: tuple[str, ...]
    negated: bool
    text: str


@dataclass(frozen=True, slots=True)
class Claims:
    """All that `compare` needs from one text. It holds the text's words: forget it with them."""

    claims: tuple[Claim, ...]
    templates: tuple[Template, ...]
