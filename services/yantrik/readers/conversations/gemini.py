"""Gemini CLI's chats: JSON lines, or in older releases one document.

A message is written again whenever it grows. A `$set` of all messages is the model's context, which
loses turns and output when it is compressed. So it can add a message, and never changes one.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.documents import listed, outline
from yantrik.readers.conversations.log import Found, Log, own_words
from yantrik.readers.conversations.streams import as_utf8, lines, neighbour
from yantrik.readers.conversations.tools import ending, file_edits, first
from yantrik.readers.conversations.values import Record, moment, record, records, string, texts
from yantrik.readers.items import Problem

_SUMMARY = "<state_snapshot>"
# The CLI writes these messages itself.
_OWN_MESSAGES = (
    *("Please continue.", "Got it. Thanks for the context!"),
    "Got it. Thanks for the additional context!",
)
_OWN_OPENINGS = ("I ran the following shell command:", "This is the Gemini CLI. We are setting up")


def matches(line: Record) -> bool:
    return {"sessionId", "projectHash"} <= line.keys()


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    text = as_utf8(stream)
    start = text.peek()
    chat = _Chat(neighbour(path, 1, ".project_root").strip(), outline(start))
    is_document = start.lstrip().partition(b"\n")[0].strip() == b"{"
    for found in listed(text, "messages") if is_document else lines(text):
        if isinstance(found, Problem):
            chat.problems.append(found)
        elif isinstance(found, tuple):
            chat.take(*found)
        else:
            chat.take(None, found)
    yield from chat.events()


class _Chat:
    def __init__(self, folder: str, header: Record) -> None:
        self.problems = list[Problem]()
        self._folder, self._header = folder, header
        self._messages = dict[str, list[Found]]()
        self._said = set[int]()  # hashes of the texts
        self._summary = ""  # the id of one that no `$set` has followed yet

    def take(self, number: int | None, line: Record) -> None:
        if "$rewindTo" in line:
            self._rewind(string(line["$rewindTo"]))
        elif "type" in line:
            self._message(number, line)
        else:
            self._update(number, record(line, "$set") or line)

    def events(self) -> list[Found]:
        if self._header.get("kind") == "subagent":
            return []
        events = [event for message in self._messages.values() for event in message]
        return sorted([*events, *self.problems], key=lambda event: event.line or float("inf"))

    def _update(self, number: int | None, update: Record) -> None:
        self._header |= {key: update[key] for key in ("sessionId", "kind") if key in update}
        if not (messages := records(update.get("messages"))):
            return
        self._rewind(self._summary)  # what follows a summary is a copy of the latest turns
        said = self._said.copy()
        for message in messages:
            is_new = string(message.get("id")) not in self._messages
            if is_new and hash(_text(message)) not in said:
                self._message(number, message)
        self._summary = ""

    def _rewind(self, first_undone: str) -> None:
        while first_undone in self._messages:
            self._messages.popitem()

    def _message(self, number: int | None, message: Record) -> None:
        ref, text = string(message.get("id")), _text(message)
        key = ref or f"#{len(self._messages)}"
        log = Log(string(self._header.get("sessionId")), self._folder)
        earlier = self._messages.get(key)
        log.at, log.line = moment(message.get("timestamp")), earlier[0].line if earlier else number
        self._said.add(hash(text))
        if message.get("type") == "user" and _SUMMARY in text:
            self._summary = key
        elif text not in _OWN_MESSAGES and not text.startswith(_OWN_OPENINGS):
            if message.get("type") == "user":
                log.say("user", _prompt(message), ref)
            elif message.get("type") == "gemini":
                log.reply(text, ref)
        for call in records(message.get("toolCalls")):
            _tool(log, call)
        self._messages[key] = list(log.release())


def _text(message: Record) -> str:
    return "".join(texts(message.get("content"))).strip()


def _prompt(message: Record) -> str:
    content = message.get("displayContent") or message.get("content")
    if any("functionResponse" in part for part in records(content)):
        return ""
    text = own_words(["\n".join(texts(content))])
    is_command = text.startswith("/") and "/" not in text.split()[0][1:]
    return "" if is_command else text


def _tool(log: Log, call: Record) -> None:
    name, given = string(call.get("id")), record(call, "args")
    log.at = moment(call.get("timestamp")) or log.at
    results = [record(part, "functionResponse") for part in records(call.get("result"))]
    own = (result for result in results if result.get("id", name) == name)
    response = record(next(filter(None, own), {}), "response")
    failed = call.get("status") != "success" or bool(response.get("error"))
    if call.get("name") == "run_shell_command":
        log.start_command(name, first(given, "command"), first(given, "dir_path", "directory"))
        body = _in_current_form(first(response, "output", "error"))
        status, output = ending(
            "gemini", False, tool_response={"llmContent": body, "error": failed}
        )
        unknown = call.get("status") == "cancelled" or given.get("is_background")
        log.end_command(name, None if unknown else status, output)
    elif call.get("name") in ("write_file", "replace") and not failed:
        log.start_edits(name, file_edits(given))
        log.confirm_edits(name)


def _in_current_form(body: str) -> str:
    """Older releases repeat the command, and list every trailer, even if it is "(none)"."""
    if not body.startswith("Command: "):
        return body
    after = body.partition("\nDirectory: ")[2].partition("\n")[2]
    if after.startswith("Stdout: "):
        after = "Output: " + after.removeprefix("Stdout: ").replace("\nStderr: ", "\n", 1)
    rows = after.split("\n")
    trailers = [row for row in rows[-5:] if not row.endswith(": (none)")]
    return "" if "Exit Code: (none)" in rows[-5:] else "\n".join(rows[:-5] + trailers)
