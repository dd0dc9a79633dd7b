"""Cursor's agent transcripts. They have no ids and no tool results, so no edit is known to work."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.log import Found, Log, own_words
from yantrik.readers.conversations.streams import neighbour
from yantrik.readers.conversations.tools import first
from yantrik.readers.conversations.values import Record, joined, parsed, record, records

# <timestamp>Tuesday, Oct 27, 2026, 2:50 PM (UTC-4)</timestamp>
_TIME = re.compile(r"<timestamp>\w+, ([^<(]{10,40}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)<")
_THINKING = "[REDACTED]"


def matches(line: Record) -> bool:
    return line.get("role") in ("user", "assistant") and "message.content" in line


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    if path and path.parent.name == "subagents":
        return iter(())
    trusted = neighbour(path, 1, ".workspace-trusted") or neighbour(path, 2, ".workspace-trusted")
    log = Log(path.stem if path else "", first(parsed(trusted), "workspacePath"))
    return log.follow(stream, partial(_take, log))


def _take(log: Log, line: Record) -> None:
    content = record(line, "message").get("content")
    text = joined(content)
    if line.get("role") == "user":
        context, opening, query = text.partition("<user_query>")
        log.at = _time(context) or log.at
        log.say("user", own_words([query.rsplit("</user_query>", 1)[0] if opening else text]))
    elif line.get("role") == "assistant":
        log.reply(text.rstrip().removesuffix(_THINKING))
        for part in records(content):
            if part.get("name") in ("Shell", "Bash", "run_terminal_cmd"):
                given = record(part, "input")
                folder = first(given, "working_directory")
                log.start_command(first(part, "id"), first(given, "command"), folder)


def _time(context: str) -> float | None:
    if not (found := _TIME.search(context)):
        return None
    date, sign, hours, minutes = found.groups("")
    try:
        zoned = f"{date} {sign or '+'}{hours:0>2}{minutes:0>2}"
        return datetime.strptime(zoned, "%b %d, %Y, %I:%M %p %z").timestamp()
    except ValueError:
        return None
