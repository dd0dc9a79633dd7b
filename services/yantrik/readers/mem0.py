"""What mem0's `get_all` and `search` return, saved as JSON."""

from collections.abc import Iterable, Iterator

from yantrik.readers.items import Item, Problem, first_text, note, triple


def recognises(record: dict[str, object]) -> bool:
    return "memory" in record or "relationship" in record or {"content", "state"} <= record.keys()


def convert(objects: Iterable[Item | Problem]) -> Iterator[Item | Problem]:
    """Yield memories as notes, and graph relations as triples."""
    entries = list(objects)
    users = {_field(entry, "user_id", "userId") for entry in entries if isinstance(entry, Item)}
    for entry in entries:
        if isinstance(entry, Problem):
            yield entry
        elif "relationship" in entry.record:
            target = _field(entry, "target", "destination")
            yield triple(entry.line, _field(entry, "source"), entry.record["relationship"], target)
        else:
            yield _memory(entry, name_user=len(users - {""}) > 1)


def _memory(entry: Item, *, name_user: bool) -> Item | Problem:
    text = _field(entry, "memory", "content", "text")
    if not text:
        return Problem(entry.line, 'This entry has no text under "memory".')
    if entry.record.get("state") == "deleted" or entry.record.get("event") == "DELETE":
        return Problem(entry.line, "This memory was deleted in mem0, so it is left out.", True)
    # mem0 writes "Likes pizza": among several users, that needs its subject.
    if name_user and (user := _field(entry, "user_id", "userId")):
        text = f"{user}: {text}"
    identifier = _field(entry, "id")
    return note(
        entry.line,
        text,
        at=_field(entry, "created_at", "createdAt", "updated_at", "updatedAt"),
        ref=identifier and f"mem0:{identifier}",
        session=_field(entry, "run_id", "runId", "session_id"),
    )


def _field(entry: Item, *spellings: str) -> str:
    return first_text(entry.record, *spellings)
