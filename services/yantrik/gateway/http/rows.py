"""A memory as YantrikDB's clients know it."""

import re
from datetime import datetime

from pydantic import Field

from yantrik.contracts.memory.records import cited
from yantrik.gateway.http.endpoints import Reply
from yantrik.surface.wire import Json

# A client's fields that a memory has no column for are stored in its metadata, under this prefix.
_METADATA_PREFIX = "yantrikdb."

# OpenClaw calls a hit stale if any reason holds one of these, even as in "managed".
_READS_AS_STALE = re.compile("superseded|verify|rarely confirmed|disputed|aged", re.IGNORECASE)
_DETAILS = re.compile(r" \(.*\)", re.DOTALL)
_FLAG_REASONS = {
    "stale": "aged: long unused and unconfirmed, so verify it",
    "disputed": "disputed: another memory contradicts it",
    "superseded": "superseded: a newer revision replaced it",
    "drifted": "verify: the file that it describes has changed",
    "provisional": "provisional: the person has not confirmed it",
}


class Row(Reply):
    """yantrikdb-client raises on any further key."""

    rid: str
    text: str
    memory_type: str
    score: float = Field(description="The sum of the signals in why_retrieved; it can pass 1")
    importance: float
    created_at: float = Field(description="When it was said, in seconds since the epoch")
    why_retrieved: list[str]
    metadata: Json
    namespace: str
    domain: str
    source: str
    certainty: float = Field(description="As its writer gave it; a provisional fact's is its trust")
    valence: float


class Provenance(Reply):
    writer: str
    kind: str
    trust: float
    flags: list[str]


def as_metadata(**fields: object) -> Json:
    return {_METADATA_PREFIX + name: value for name, value in fields.items() if value is not None}


def epoch(iso: str) -> float:
    return datetime.fromisoformat(iso).timestamp()


def row(hit: Json) -> Row:
    metadata, flags, source = hit["metadata"] or {}, hit["flags"], hit["source"]
    return Row(
        rid=hit["id"],
        text=hit["text"],
        memory_type=hit["subtype"] or hit["type"],
        score=hit["score"],
        importance=hit["importance"],
        created_at=epoch(hit["at"]),
        why_retrieved=[
            *map(_without_false_flags, hit["why"]),
            *(_FLAG_REASONS[flag] for flag in flags if flag in _FLAG_REASONS),
        ],
        metadata={k: v for k, v in metadata.items() if not k.startswith(_METADATA_PREFIX)},
        namespace=hit["namespace"],
        domain=hit["domain"],
        source=cited(source) if isinstance(source, dict) else source or hit["writer"],
        certainty=_number(metadata, "certainty", hit["trust"] if "provisional" in flags else 1),
        valence=_number(metadata, "valence", 0),
    )


def provenance(hit: Json) -> Provenance:
    return Provenance(**{name: hit[name] for name in Provenance.model_fields})


def _without_false_flags(reason: str) -> str:
    """Remove the query's words, quoted in brackets, if OpenClaw would read them as a flag."""
    return _DETAILS.sub("", reason) if _READS_AS_STALE.search(reason) else reason


def _number(metadata: Json, name: str, default: float) -> float:
    """Read a number from -1 to 1 out of the metadata, where a writer may have put anything."""
    value = metadata.get(_METADATA_PREFIX + name)
    return value if isinstance(value, int | float) and abs(value) <= 1 else default
