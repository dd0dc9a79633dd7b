"""Copilot CLI's `session-state/SESSION/events.jsonl`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.hooks import edits
from yantrik.readers.conversations.log import Found, Log, own_words
from yantrik.readers.conversations.tools import file_edits, first
from yantrik.readers.conversations.values import (
    Record,
    integer,
    moment,
    parsed,
    record,
    records,
    string,
    texts,
)

# <exited with exit code 1>, or <shellId: 0 completed with exit code 1>
_TRAILER = re.compile(r"<[^<>\n]{0,80} with exit code (\d{1,10})>")
_EDITORS = ("edit", "create", "str_replace", "str_replace_editor")


def matches(line: Record) -> bool:
    if line.get("type") == "session.start":
        return "data.sessionId" in line
    return line.get("type") == "user.message" and {"data.content", "parentId"} <= line.keys()


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    log = Log(session=path.parent.name if path else "")
    return log.follow(stream, _Reader(log).take)


class _Reader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._lines = dict[str, int]()  # of each event's id
        self._started = set[str]()

    def take(self, line: Record) -> None:
        log, data, ref = self._log, record(line, "data"), string(line.get("id"))
        if line.get("agentId") or data.get("parentToolCallId") or ref in self._lines:
            return
        if ref:
            self._lines[ref] = log.line or 0
        log.at = moment(line.get("timestamp"))
        match line.get("type"):
            case "user.message" if _is_typed(data):
                log.say("user", own_words(texts(data.get("content"))), ref)
            case "assistant.message":
                log.reply(first(data, "content"), ref, first(data, "messageId"))
                for request in records(data.get("toolRequests")):
                    self._start(request)
            case "tool.execution_start":
                self._start(data)
            case "tool.execution_complete":
                self._complete(data)
            case kind:
                self._session(kind, data)

    def _session(self, kind: object, data: Record) -> None:
        log = self._log
        if kind in ("session.start", "session.resume", "session.context_changed"):
            log.session = first(data, "sessionId") or log.session
            log.folder = first(record(data, "context") or data, "cwd") or log.folder
        elif kind == "session.title_changed":
            log.title = first(data, "title")
        elif kind == "session.snapshot_rewind" and first(data, "upToEventId") in self._lines:
            log.rewind(self._lines[first(data, "upToEventId")])

    def _start(self, request: Record) -> None:
        call, name = first(request, "toolCallId"), first(request, "toolName", "name")
        given = parsed(request.get("arguments"))
        if call in self._started or not request.get("arguments"):
            return
        self._started.add(call)
        if name in ("bash", "powershell"):
            self._log.start_command(call, first(given, "command"))
        elif name == "apply_patch":
            patch = first(given, "input", "patch") or first(request, "arguments")
            self._log.start_edits(call, edits.of_patch(patch))
        elif name in _EDITORS and given.get("command") != "view":
            self._log.start_edits(call, file_edits(given))

    def _complete(self, data: Record) -> None:
        """A tool's `success` says only that the command was run."""
        call, result = first(data, "toolCallId"), record(data, "result")
        if data.get("success") is True:
            self._log.confirm_edits(call)
        output = first(result, "content") or first(record(data, "error"), "message")
        before, _, last = output.rstrip().rpartition("\n")
        if trailer := _TRAILER.fullmatch(last):
            self._log.end_command(call, int(trailer[1]), before)
        else:
            ends = [record(data, "shellExecution"), *records(result.get("contents"))]
            status = next((end["exitCode"] for end in ends if "exitCode" in end), None)
            self._log.end_command(call, integer(status), output)


def _is_typed(message: Record) -> bool:
    return message.get("source") in (None, "", "user") and not message.get(
        "isAutopilotContinuation"
    )
