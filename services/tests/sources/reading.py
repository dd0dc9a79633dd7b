"""What the tests of the conversation readers share."""

import io
import json

from tests.support.transcripts import Change, Reply, Run, User
from yantrik.readers.content import Command, Edit, Turn
from yantrik.readers.conversations import (
    FORMATS,
    HEAD_BYTES,
    read,
    recognise,
)

FIX = [
    User("Why does the café build fail?"),
    Run("make test", 2, "cart.c:3: error"),
    Change("/srv/shop/cart.c", "a", "b\nc"),
    Run("make test", 0, "ok"),
    Reply("A semicolon was missing."),
]
SAID = [FIX[0].text, FIX[-1].text]
TEXT_FORMATS = [name for name in FORMATS if name != "opencode"]
EXPORTS = ("chatgpt", "claude-export")
BRIEFING = "<yantrik-briefing>\n- Likes tea (noted 2026-01-02, you)\n</yantrik-briefing>"


def events(path):
    with path.open("rb") as stream:
        return list(read(recognise(path.name, path.read_bytes()[:HEAD_BYTES]), stream, path))


def of_bytes(data):
    return list(read(recognise("renamed", data[:HEAD_BYTES]), io.BytesIO(data), None))


def of_lines(*lines):
    return of_bytes("".join(json.dumps(line) + "\n" for line in lines).encode())


def said(found):
    return [event.text for event in found if isinstance(event, Turn)]


def ran(found):
    return [(e.text, e.status, e.output.strip()) for e in found if isinstance(e, Command)]


def changed(found):
    return [(e.path, e.added, e.removed) for e in found if isinstance(e, Edit)]


def text(words, kind="text"):
    return {"type": kind, "text": words}
