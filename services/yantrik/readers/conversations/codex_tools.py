"""Codex's commands and patches. A result comes as text for the model, as an event, or as both."""

import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from yantrik.hooks import edits
from yantrik.hooks.events import ends_of
from yantrik.readers.conversations.log import Log
from yantrik.readers.conversations.tools import first
from yantrik.readers.conversations.values import (
    Record,
    integer,
    joined,
    label,
    parsed,
    record,
    string,
)

_SHELLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")
_SCRIPT_FLAGS = ("-c", "-lc", "-ic", "-Command")
_HEADER = re.compile(r"(?:(?:Chunk ID|Wall time|Exit code|Process)\b.*\n)(?:.+\n){0,8}?Output:\n?")
_EXITED = re.compile(r"^(?:Process exited with code|Exit code:) (\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\w+)$", re.MULTILINE)
_PATCH_COMMAND = re.compile(r"(?:cd (\S+) && )?apply_?patch\s")
_TIMED_OUT = "command timed out after "


class Tools:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._started, self._interrupted = set[str](), set[str]()
        self._running = dict[str, tuple[str, str]]()  # a process's call, and its output so far
        self._polls = dict[str, str]()  # the process that a write_stdin call is about

    def called(self, item: Record) -> None:
        call, name = first(item, "call_id", "id"), item.get("name", "local_shell")
        given = parsed(item.get("arguments") or item.get("action") or item.get("input"))
        if name == "apply_patch":
            patch = first(given, "input", "patch") or string(item.get("input"))
            self._started.add(call)
            self._log.start_edits(call, edits.of_patch(patch))
        elif name == "write_stdin":
            self._polls[call] = process = label(given.get("session_id"))
            if "\x03" in string(given.get("chars")) and process in self._running:
                self._interrupted.add(self._running[process][0])
        elif name in _SHELLS:
            line = _line(given.get("cmd") or given.get("command"))
            self._start(call, line, first(given, "workdir", "working_directory"))

    def answered(self, item: Record) -> None:
        call, earlier = string(item.get("call_id")), ""
        if call in self._polls:
            call, earlier = self._running.pop(self._polls.pop(call), ("", ""))
        if call not in self._started:
            return
        status, process, output = _result(item.get("output"))
        if status == 0 or output.startswith("Success. Updated"):
            self._log.confirm_edits(call)
        if process:
            self._running[process] = call, ends_of(earlier + output)
        self._end(call, status, earlier + output)

    def command_ended(self, event: Record) -> None:
        call = first(event, "call_id", "id")
        if event.get("source") == "unified_exec_interaction":
            return
        if call not in self._started:
            self._start(call, _line(event.get("command")), _folder(string(event.get("cwd"))))
        status = None if event.get("status") == "declined" else integer(event.get("exit_code"))
        if first(event, "formatted_output").startswith(_TIMED_OUT):
            self._interrupted.add(call)
        streams = first(event, "stdout") + first(event, "stderr")
        self._end(call, status, first(event, "aggregated_output", "formatted_output") or streams)

    def patch_ended(self, event: Record) -> None:
        call = first(event, "call_id", "id")
        if call not in self._started:
            self._started.add(call)
            self._log.start_edits(call, _changes(record(event, "changes")))
        if event.get("success") is True or event.get("status") == "completed":
            self._log.confirm_edits(call)

    def _start(self, call: str, line: str, folder: str) -> None:
        self._started.add(call)
        if patch := _PATCH_COMMAND.match(line):
            self._log.start_edits(call, edits.of_patch(line), patch[1] or folder)
        else:
            self._log.start_command(call, line, folder)

    def _end(self, call: str, status: int | None, output: str) -> None:
        stopped = call in self._interrupted or output.startswith(_TIMED_OUT)
        self._log.end_command(call, None if stopped else status, output)


def _line(command: object) -> str:
    """Return a command as it would be typed: ["bash", "-lc", "make test"] is `make test`."""
    if not isinstance(command, list):
        return string(command)
    words = [string(word) for word in command]
    is_script = len(words) > 2 and words[0].endswith(("sh", "sh.exe"))
    return words[-1] if is_script and words[-2] in _SCRIPT_FLAGS else shlex.join(words)


def _folder(place: str) -> str:
    return unquote(place.removeprefix("file://")) if place.startswith("file://") else place


def _result(answer: object) -> tuple[int | None, str, str]:
    """Return the exit status, the id of the process if it still runs, and the output."""
    text = joined(record(answer).get("content") or answer)
    if header := _HEADER.match(text):
        exited, running = _EXITED.search(header[0]), _RUNNING.search(header[0])
        output = text[header.end() :]
        return (
            (int(exited[1]), "", output)
            if exited
            else (None, running[1] if running else "", output)
        )
    if "output" in (older := parsed(text or answer)):
        return integer(record(older, "metadata").get("exit_code")), "", string(older["output"])
    return None, "", text


def _changes(changes: Record) -> Iterator[edits.Edit]:
    for path in changes:
        change = record(changes, path)
        signs = [line[:1] for line in first(change, "unified_diff").partition("@@")[2].split("\n")]
        whole = len(first(change, "content").splitlines())
        added = whole if change.get("type") == "add" else signs.count("+")
        removed = whole if change.get("type") == "delete" else signs.count("-")
        yield first(change, "move_path") or string(path), added, removed, ""
