"""What a mind may do, and how two sets of rights compare."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from yantrik.contracts.grants import Granted

RECALL_ORDINARY = "recall_ordinary"
HOUSEHOLD = "household"  # a flag, and the namespace that it opens
DEFAULT_NAMESPACE = "default"
REMEMBER = "remember"
ACT = "act"
CLASSES = ("health", "finance", "private")
"""The classes above ordinary. A text can have several, and needs the grant of each."""
RECALL = frozenset({RECALL_ORDINARY, *(f"recall_{name}" for name in CLASSES), HOUSEHOLD})
"""Any of these lets a mind read. What it then sees is for `Caller.cleared` to say."""

FLAGS = {
    RECALL_ORDINARY: "recall ordinary memories, and read MACHINE.md",
    "recall_health": "recall memories about health",
    "recall_finance": "recall memories about money",
    "recall_private": "recall private memories, such as codes and identity numbers",
    HOUSEHOLD: "use the shared household namespace",
    REMEMBER: "add memories and reminders, and correct its own",
    "believe": "add triples and opinions",
    "forget": "forget what it wrote",
    ACT: "use apps",
}
NO_CREDENTIALS = "Credentials can never be granted."
RESTORED_TOKEN = "restored token"  # it waits for approval like a grant

APP_NAME = r"^[a-z][a-z0-9_-]{0,31}$"
NAME_RULE = "A mind's name has up to 32 letters, digits, '.', '_' or '-', and starts with no sign"
_NAME = re.compile(r"[a-z0-9][a-z0-9_.-]{0,31}")
_TAKEN_NAMES = ("person", "import", "service", "nobody")  # writers and callers that are no minds
_ABOUT_CREDENTIALS = re.compile(r"credential|secret|vault|password|token|key")


@dataclass(frozen=True)
class Rights:
    flags: frozenset[str] = frozenset()
    namespaces: tuple[str, ...] | None = None  # None: all but the household's

    def __and__(self, other: "Rights") -> "Rights":
        if self.namespaces is None:
            return Rights(self.flags & other.flags, other.namespaces)
        shared = (name for name in self.namespaces if among(name, other.namespaces))
        return Rights(self.flags & other.flags, tuple(shared))

    def beyond(self, other: "Rights") -> list[str]:
        """Name what these rights allow and the other rights do not."""
        gained = [flag for flag in FLAGS if flag in self.flags - other.flags]
        if other.namespaces is None:
            return gained
        if self.namespaces is None:
            return [*gained, "every namespace"]
        return gained + [
            f"namespace {n}" for n in self.namespaces if not among(n, other.namespaces)
        ]

    def as_json(self) -> Granted:
        namespaces = None if self.namespaces is None else list(self.namespaces)
        return {"grants": [flag for flag in FLAGS if flag in self.flags], "namespaces": namespaces}

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> "Rights":
        namespaces = given["namespaces"]
        return cls(frozenset(given["grants"]), None if namespaces is None else tuple(namespaces))


NOTHING = Rights()
COMPANION = "companion"
AT_FIRST = {COMPANION: Rights(frozenset({RECALL_ORDINARY, REMEMBER, "believe", "forget", ACT}))}


def spell_flag(untrusted: str) -> str:
    return untrusted.strip().lower().replace("-", "_")


def spell_name(untrusted: str) -> str:
    return untrusted.strip().lower()


def spell_namespace(untrusted: str) -> str:
    return " ".join(unicodedata.normalize("NFC", untrusted).split()).casefold()


def among(namespace: str, granted: tuple[str, ...] | None) -> bool:
    """Whether a namespace is one of those granted. None grants them all."""
    return granted is None or spell_namespace(namespace) in map(spell_namespace, granted)


def name_fault(name: str) -> str | None:
    """Return what is wrong with a mind's name, or None."""
    if name in _TAKEN_NAMES:
        return f"The name {name!r} is taken by Yantrik itself. Choose another."
    return None if _NAME.fullmatch(name) else f"{NAME_RULE}."


def flag_fault(flag: str, *other_keys: str) -> str | None:
    """Return what is wrong with a flag, or None. `other_keys` may be suggested in its place."""
    if flag in FLAGS:
        return None
    from yantrik.host.validation import suggest

    nearest = suggest(flag[:60], [*FLAGS, *other_keys])
    hint = NO_CREDENTIALS if _ABOUT_CREDENTIALS.search(flag) else nearest
    return f"Unknown flag {flag[:60]!r}. {hint}"
