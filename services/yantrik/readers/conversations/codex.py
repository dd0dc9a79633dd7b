"""Codex's rollouts.

A message is written twice: as an item for the model, among injected context, and as an event for
the screen. Items count only in a file without such events. The oldest files have bare items.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.codex_tools import Tools
from yantrik.readers.conversations.log import Found, Log, Role, own_words
from yantrik.readers.conversations.tools import first
from yantrik.readers.conversations.values import Record, integer, moment, record, string, texts

_FOLDER = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")
_TIMED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}(?=-7)")  # the clock in a UUID of version 7
_CITATIONS = "<oai-mem-citation>"


def matches(line: Record) -> bool:
    if line.get("type") in ("session_meta", "response_item", "event_msg", "turn_context"):
        return "payload" in line
    is_header = {"id", "timestamp", "instructions"} <= line.keys() and all(
        key.partition(".")[0] in ("id", "timestamp", "instructions", "git") for key in line
    )
    return is_header or line == {"record_type": "state"}


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    log = Log()
    return log.follow(stream, _Reader(log).take)


class _Reader:
    def __init__(self, log: Log) -> None:
        self._log, self._tools = log, Tools(log)
        self._in_events = set[Role]()
        self._last_event: tuple[Role, list[str], bool] | None = None
        self._is_subagent = self._is_fork = self._inherited = False

    def take(self, line: Record) -> None:
        log, kind, payload = self._log, line.get("type"), record(line, "payload")
        log.at = moment(line.get("timestamp")) or log.at
        if kind == "session_meta" or (kind is None and "id" in line):
            self._header(payload or line)
        if kind == "turn_context" or payload.get("type") == "task_started":
            log.folder = string(payload.get("cwd")) or log.folder
            self._begin_turn(string(payload.get("turn_id")))
        if self._is_subagent or self._inherited:
            return
        if kind == "event_msg":
            self._event(payload)
        else:
            self._item(payload if kind == "response_item" else line)

    def _header(self, header: Record) -> None:
        log = self._log
        if log.session:
            self._is_fork |= header.get("id") != log.session
            return
        log.session, log.folder = first(header, "id", "session_id"), string(header.get("cwd"))
        self._is_fork = bool(header.get("forked_from_id"))
        self._is_subagent = bool({"subagent", "internal"} & record(header, "source").keys())

    def _begin_turn(self, turn: str) -> None:
        """A fork opens with a copy of its parent, whose turns have ids older than its own."""
        began, forked = _TIMED_ID.match(turn), _TIMED_ID.match(self._log.session)
        if self._is_fork and began and forked:
            self._inherited = began[0] < forked[0]
            if self._inherited:
                self._log.rewind(0)

    def _event(self, event: Record) -> None:
        item = record(event, "item") if event.get("type") == "item_completed" else event
        match item.get("type"):
            case "user_message" | "UserMessage":
                self._shown("user", item, item is event)
            case "agent_message" | "AgentMessage":
                self._shown("assistant", item, item is event)
            case "thread_rolled_back":
                self._log.undo(integer(item.get("num_turns")))
            case "thread_name_updated":
                self._log.title = string(item.get("thread_name"))
            case "exec_command_end" | "CommandExecution":
                self._tools.command_ended(item)
            case "patch_apply_end" | "FileChange":
                self._tools.patch_ended(item)

    def _shown(self, role: Role, item: Record, is_old_form: bool) -> None:
        parts = texts(item.get("message") or item.get("content"))
        if self._last_event == (role, parts, not is_old_form):  # one message in both forms
            self._last_event = None
            return
        self._last_event = role, parts, is_old_form
        if role not in self._in_events:
            self._in_events.add(role)
            self._log.drop_turns(role)
        self._message(role, parts, string(item.get("id")))

    def _item(self, item: Record) -> None:
        match item.get("type"):
            case "message" if item.get("role") in ("user", "assistant"):
                role: Role = "user" if item["role"] == "user" else "assistant"
                parts = texts(item.get("content"))
                context = "".join(part for part in parts if part.startswith("<environment_context"))
                if not self._log.folder and (folder := _FOLDER.search(context)):
                    self._log.folder = folder[1].strip()
                if role not in self._in_events:
                    self._message(role, parts, string(item.get("id")))
            case "function_call" | "custom_tool_call" | "local_shell_call":
                self._tools.called(item)
            case "function_call_output" | "custom_tool_call_output":
                self._tools.answered(item)

    def _message(self, role: Role, parts: list[str], ref: str) -> None:
        if role == "assistant":
            self._log.reply("".join(parts).partition(_CITATIONS)[0], ref)
        elif (text := own_words(parts)) or role in self._in_events:
            self._log.say(role, text, ref)
