"""Claude Code's transcripts.

Each line names its parent. Rewinding deletes nothing: the next prompt just follows the same
message as an earlier prompt did.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.log import Found, Log, own_words
from yantrik.readers.conversations.tools import ending, file_edits, first
from yantrik.readers.conversations.values import (
    Record,
    joined,
    moment,
    record,
    records,
    string,
    texts,
)

# A transcript may open with these lines, each given with a field that it has.
_OPENINGS = {
    "summary": "leafUuid",
    "file-history-snapshot": "messageId",
    "queue-operation": "operation",
    "permission-mode": "sessionId",
}
_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")
_EDITORS = ("Write", "Edit", "MultiEdit")


def matches(line: Record) -> bool:
    kind = string(line.get("type"))
    return (
        {"parentUuid", "isSidechain"} <= line.keys()
        or (kind in ("user", "assistant") and {"sessionId", "message.content"} <= line.keys())
        or (kind in _OPENINGS and _OPENINGS[kind] in line)
    )


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    log = Log(session=path.stem if path else "")
    return log.follow(stream, _Reader(log).take)


class _Reader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._named = False  # the person chose the title
        self._anchors = dict[str, str]()  # for each line, the last message at or above it
        self._branches = dict[str, int]()  # for a message, the line of the prompt that follows it
        self._background = set[str]()
        self._linked = set[str]()  # the sessions in which a line has named its parent

    def take(self, line: Record) -> None:
        log, uuid = self._log, string(line.get("uuid"))
        if line.get("isSidechain") or line.get("forkedFrom") or uuid in self._anchors:
            return
        log.session = string(line.get("sessionId")) or log.session
        log.folder = string(line.get("cwd")) or log.folder
        log.at = moment(line.get("timestamp"))
        anchor = self._anchors.get(string(line.get("parentUuid")), "")
        if anchor:
            self._linked.add(log.session)
        is_message = False
        match line.get("type"):
            case "user":
                is_message = self._user(line, anchor)
            case "assistant":
                is_message = self._assistant(line)
            case "attachment":
                self._queued(record(line, "attachment"), uuid)
            case "custom-title":
                log.title, self._named = string(line.get("customTitle")), True
            case "ai-title" if not self._named:
                log.title = string(line.get("aiTitle"))
        if uuid:
            self._anchors[uuid] = uuid if is_message else anchor or uuid

    def _user(self, line: Record, anchor: str) -> bool:
        content = record(line, "message").get("content")
        results = [part for part in records(content) if part.get("type") == "tool_result"]
        for result in results:
            self._result(result, record(line, "toolUseResult"))
        if results:
            return True
        text = own_words(texts(content)) if _is_typed(line) else ""
        if anchor:
            branch = self._branches.setdefault(anchor, self._log.line or 0)
            if text:
                self._log.rewind(branch)
        elif text and not line.get("parentUuid") and self._log.session in self._linked:
            # The first prompt was taken back. After more than one, a new root is a fresh start.
            self._log.undo(1 if len(self._log.prompts) == 1 else 0)
        if text:
            self._log.say("user", text, string(line.get("uuid")))
        return bool(text)

    def _queued(self, attachment: Record, uuid: str) -> None:
        """Read what the person typed while the agent was working."""
        is_prompt = attachment.get("commandMode", "prompt") == "prompt"
        if attachment.get("type") == "queued_command" and is_prompt and _is_typed(attachment):
            self._log.say("user", own_words(texts(attachment.get("prompt"))), uuid)

    def _assistant(self, line: Record) -> bool:
        message = record(line, "message")
        if line.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return True
        content, uuid = message.get("content"), string(line.get("uuid"))
        self._log.reply("\n\n".join(texts(content)), uuid, string(message.get("id")))
        for part in records(content):
            call, given = string(part.get("id")), record(part, "input")
            if part.get("name") == "Bash":
                self._log.start_command(call, first(given, "command"))
                if given.get("run_in_background"):
                    self._background.add(call)
            elif part.get("name") in _EDITORS:
                self._log.start_edits(call, file_edits(given))
        return True

    def _result(self, result: Record, details: Record) -> None:
        call, text = string(result.get("tool_use_id")), joined(result.get("content"))
        if result.get("is_error"):
            stopped = "[Request interrupted by user" in text[:200] + text[-200:]
            error = text.removeprefix("Error: ")
            status, output = ending("claude", True, error=error, is_interrupt=stopped)
        else:
            self._log.confirm_edits(call)
            streams = {name: string(details.get(name)) for name in ("stdout", "stderr")}
            response = details | (streams if "stdout" in details else streams | {"stdout": text})
            status, output = ending("claude", False, tool_response=response)
        self._log.end_command(call, None if call in self._background else status, output)


def _is_typed(line: Record) -> bool:
    by_person = record(line, "origin").get("kind", "human") == "human"
    return by_person and line.get("promptSource") != "system" and not any(map(line.get, _NOT_TYPED))
