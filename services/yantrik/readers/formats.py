"""Choosing a reader for a file."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.readers import mcp_memory, mem0
from yantrik.readers.items import Item, Problem
from yantrik.readers.json_objects import read_objects
from yantrik.readers.markdown import read_notes
from yantrik.readers.source import Source

FORMATS = ("jsonl", "markdown", "mem0", "mcp-memory")

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
_JSONL_SUFFIXES = (".jsonl", ".ndjson")
_PLAIN_SUFFIXES = ("", ".txt", ".text")
_JSON_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+["}]|\s*+\[\s*+\]\s*+$')
_MARKDOWN_START = re.compile(r"\s*+(?:#{1,6} |[-*] )")
_SAMPLED = 50

Entries = Iterator[Item | Problem]


def holds_memories(path: Path) -> bool:
    """Return whether a file that was found in a folder is notes, or JSON of a known format."""
    suffix = path.suffix.lower()
    if suffix not in (*_JSONL_SUFFIXES, ".json"):
        return bool(suffix) and suffix in _MARKDOWN_SUFFIXES + _PLAIN_SUFFIXES
    try:
        with opened(path) as (_, entries):
            return any(map(_is_a_memory, islice(entries, _SAMPLED)))
    except YantrikError:
        return False


def _is_a_memory(entry: Item | Problem) -> bool:
    return isinstance(entry, Item) and _format_of(entry.record) == "jsonl"


def read(path: Path, format: str | None = None) -> Iterator[Item | Problem]:
    """Yield the records in a file, and a Problem for each part that was left out.

    A file that cannot be read at all raises YantrikError when the first record is asked for.
    """
    with opened(path, format) as (_, entries):
        yield from entries


@contextmanager
def opened(path: Path, format: str | None = None) -> Iterator[tuple[str, Entries]]:
    """Give the file's format, and what `read` yields."""
    if format is not None and format not in FORMATS:
        raise YantrikError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    try:
        with path.open("rb") as stream:
            yield _read(Source(path, stream), format)
    except OSError as error:
        raise YantrikError(f"Cannot read {path}: {error.strerror or error}.") from error


def _read(source: Source, format: str | None) -> tuple[str, Entries]:
    if format == "markdown" or (format is None and _is_markdown(source)):
        return "markdown", read_notes(source)
    objects = read_objects(source)
    sample = list(islice(objects, _SAMPLED))
    format = format or _json_format(source.path, sample)
    entries = chain(sample, objects)
    if format == "mem0":
        return format, mem0.convert(entries)
    return format, mcp_memory.convert(entries) if format == "mcp-memory" else entries


def _is_markdown(source: Source) -> bool:
    suffix, head = source.path.suffix.lower(), source.head(4096)
    if _JSON_START.match(head) or suffix in (*_JSONL_SUFFIXES, ".json"):
        return False
    return suffix in _MARKDOWN_SUFFIXES + _PLAIN_SUFFIXES or bool(_MARKDOWN_START.match(head))


def _json_format(path: Path, sample: list[Item | Problem]) -> str:
    records = [entry.record for entry in sample if isinstance(entry, Item)]
    votes = Counter(filter(None, map(_format_of, records)))
    if votes:
        return votes.most_common(1)[0][0]
    if not sample or path.suffix.lower() in _JSONL_SUFFIXES:
        return "jsonl"
    first = sample[0]
    if isinstance(first, Problem) and path.suffix.lower() == ".json":
        raise YantrikError(f"Cannot read {path}, line {first.line}: {first.message}")
    raise YantrikError(
        f"Cannot tell the format of {path}. Name one with --format: {', '.join(FORMATS)}."
    )


def _format_of(record: dict[str, object]) -> str | None:
    if "text" in record or "record" in record:
        return "jsonl"
    if mcp_memory.recognises(record):
        return "mcp-memory"
    return "mem0" if mem0.recognises(record) else None
