"""The knowledge graph of the reference MCP memory server."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from yantrik.readers.items import Item, Problem, first_text, note, text_of, triple


def recognises(record: dict[str, object]) -> bool:
    return _is_entity(record) or _is_relation(record)


def convert(objects: Iterable[Item | Problem]) -> Iterator[Item | Problem]:
    """Yield each observation as a note that names its entity, and each relation as a triple."""
    for entry in objects:
        if isinstance(entry, Problem):
            yield entry
        elif _is_relation(entry.record):
            yield triple(entry.line, *map(entry.record.get, ("from", "relationType", "to")))
        elif _is_entity(entry.record):
            yield from _entity(entry.line, entry.record)
        else:
            yield Problem(entry.line, "This is neither an entity nor a relation.")


def _is_entity(record: dict[str, object]) -> bool:
    return record.get("type") == "entity" or "entityType" in record


def _is_relation(record: dict[str, object]) -> bool:
    return record.get("type") == "relation" or "relationType" in record


def _entity(line: int, record: dict[str, object]) -> Iterator[Item | Problem]:
    name, kind = text_of(record.get("name")), text_of(record.get("entityType"))
    observations = record.get("observations") or []
    if isinstance(observations, str | dict):
        observations = [observations]
    if not name or not isinstance(observations, list):
        yield Problem(line, "An entity needs a name and a list of observations.")
        return
    subject = f"{name} ({kind})" if kind else name
    if not observations:
        yield note(line, subject)
    for index, observation in enumerate(observations, start=1):
        details = observation if isinstance(observation, dict) else {"text": observation}
        if text := first_text(details, "text", "content", "observation", "body", "value"):
            at = first_text(details, "timestamp", "createdAt", "created_at", "date")
            yield replace(note(line, f"{subject}: {text}", at=at), own=(text,))
        else:
            yield Problem(line, f"Observation {index} of this entity holds no text.")
