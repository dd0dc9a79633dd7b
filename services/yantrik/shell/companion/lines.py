"""How memories, triples and urges are worded for a model: one line each, with its origin."""

import re
from datetime import datetime

from yantrik.contracts.memory.records import cited
from yantrik.contracts.memory.sources import MAX_PASSAGE_CHARACTERS
from yantrik.policy.rights import COMPANION
from yantrik.redaction.echo import BRIEFING_LINE_MARK
from yantrik.surface.wire import Json

OWN_DOMAIN = "self"  # of the companion's notes on itself
OPINION, JOKE = "opinion", "inside_joke"  # their subtypes
FROM_THE_PERSON = "user"  # the source of what the companion stored in the person's words

_CHARACTERS = 500


def is_own_note(memory: Json) -> bool:
    return bool(memory["writer"] == COMPANION and memory["domain"] == OWN_DOMAIN)


def of_memory(memory: Json) -> str:
    if isinstance(place := memory["source"], dict):
        where = cited(place).rpartition("/")[2].replace("(", "[").replace(")", "]")
        origin = _origin(memory["at"], where, *filter(None, [place.get("role")]))
        return f"[{memory['id'][:8]}] {shortened(memory['text'], MAX_PASSAGE_CHARACTERS)} {origin}"
    origin = _origin(memory["at"], memory["writer"], *memory["flags"])
    return f"[{memory['id'][:8]}] {shortened(memory['text'])} {origin}"


def bare(line: str) -> str:
    """Return a line without its id and origin."""
    return re.sub(rf"^\[\w{{8}}] | \({BRIEFING_LINE_MARK} [^()]*\)$", "", line)


def triple_text(triple: Json) -> str:
    return f"{triple['subject']} {triple['predicate']} {triple['object']}"


def of_triple(triple: Json) -> str:
    return f"{shortened(triple_text(triple))} {_origin(triple['recorded_at'], triple['writer'])}"


def of_urge(urge: Json) -> str:
    origin = _origin(urge["at"], urge["source"], *(["critical"] if urge["critical"] else []))
    return f"{shortened(' · '.join(filter(None, (urge['text'], urge['why']))))} {origin}"


def of_reminder(reminder: Json) -> str:
    repeats = f", and then {reminder['repeats']}" if reminder["repeats"] else ""
    return f"{when(reminder)}{repeats}: {reminder['text']}"


def when(reminder: Json) -> str:
    return f"{datetime.fromisoformat(reminder['due']):%a %F at %H:%M}"


def shortened(text: str, characters: int = _CHARACTERS) -> str:
    whole = " ".join(text.split())
    return whole if len(whole) <= characters else f"{whole[: characters - 1]}…"


def _origin(at: str, writer: str, *flags: str) -> str:
    """The memory service recognises a line by this ending, and will not store it again."""
    return f"({BRIEFING_LINE_MARK} {', '.join([at[:10], shortened(writer, 40), *flags])})"
