"""No damage to a transcript crashes its reader."""

import io
import json
import random
import sqlite3
from contextlib import closing, suppress

import pytest

from tests.sources.reading import (
    FIX,
    TEXT_FORMATS,
)
from tests.support.transcripts import write
from yantrik.readers.content import Unreadable
from yantrik.readers.conversations import (
    FORMATS,
    read,
    recognise,
)

ODD = [None, True, -1, 10**400, 1e308, float("nan"), "", "\ud800", [], [[]], [{}], {}, {"text": {}}]


def mutated(value, chance):
    if chance.random() < 0.06:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {key: mutated(item, chance) for key, item in value.items()}
    return [mutated(item, chance) for item in value] if isinstance(value, list) else value


def check_types(found):
    for event in found:
        for name, value in vars(event).items():
            if name in ("at", "line", "status", "added", "removed", "on_purpose"):
                assert value is None or isinstance(value, int | float)
            else:
                assert isinstance(value.encode(), bytes)
    return len(found)


@pytest.mark.parametrize("kind", TEXT_FORMATS)
def test_mutated_lines_never_crash_a_reader(tmp_path, kind):
    lines = [json.loads(line) for line in write(kind, tmp_path, FIX).read_text().splitlines()]
    chance, seen = random.Random(kind), 0
    for _ in range(100):
        data = bytearray("\n".join(json.dumps(mutated(line, chance)) for line in lines).encode())
        data[chance.randrange(len(data))] = chance.randrange(256)
        assert recognise("a.jsonl", bytes(data)) in (*FORMATS, None)
        with suppress(Unreadable):
            seen += check_types(list(read(kind, io.BytesIO(data), None)))
    assert seen > 10


def test_mutated_rows_never_crash_the_opencode_reader(tmp_path):
    data = bytearray(write("opencode", tmp_path, FIX).read_bytes())
    data[18:20] = b"\1\1"
    chance, seen = random.Random(1), 0
    for _ in range(100):
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            database.create_function("odd", 1, lambda v: json.dumps(mutated(json.loads(v), chance)))
            database.executescript(
                "UPDATE message SET data = odd(data); UPDATE part SET data = odd(data)"
            )
            damaged = bytearray(database.serialize())
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        with suppress(Unreadable):
            seen += check_types(list(read("opencode", io.BytesIO(damaged), None)))
    assert seen > 10
