"""Kimi Code's `sessions/KEY/SESSION/agents/main/wire.jsonl`. Only the path names the session."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.log import Found, Log, own_words
from yantrik.readers.conversations.streams import neighbour
from yantrik.readers.conversations.tools import ending, file_edits, first
from yantrik.readers.conversations.values import (
    Record,
    integer,
    joined,
    moment,
    parsed,
    record,
    string,
    texts,
)


def matches(line: Record) -> bool:
    if line.get("type") == "metadata":
        return {"protocol_version", "created_at"} <= line.keys()
    return line.get("type") in ("turn.prompt", "context.append_loop_event")


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    folders = path.absolute().parts[-4:-1] if path else ()
    session, _, agent = folders if folders[1:2] == ("agents",) and folders[2:] else ("", "", "main")
    if agent != "main":
        return iter(())
    log = Log(session, _folder(path, session) if session else "")
    return log.follow(stream, _Reader(log).take)


def _folder(path: Path | None, session: str) -> str:
    index = neighbour(path, 5, "session_index.jsonl").split("\n")
    entries = [parsed(line) for line in index if session in line]
    own = [entry for entry in entries if entry.get("sessionId") == session]
    return first(own[-1] if own else parsed(neighbour(path, 2, "state.json")), "workDir", "cwd")


class _Reader:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._awaited = 0  # prompts whose copy in the context is still to come
        self._background = set[str]()

    def take(self, line: Record) -> None:
        log = self._log
        log.at = moment(line.get("time"))
        match line.get("type"):
            case "turn.prompt" | "turn.steer":
                self._awaited += self._prompt(line.get("input"), record(line, "origin"))
            case "context.append_message":
                self._message(record(line, "message"))
            case "context.append_loop_event":
                self._step(record(line, "event"))
            case "context.undo":
                log.undo(integer(line.get("count")))
            case "config.update":
                log.folder = string(line.get("cwd")) or log.folder

    def _prompt(self, content: object, origin: Record) -> bool:
        """Add a prompt if the person gave it. A slash command has no text, but can be undone."""
        if _is_by_person(origin):
            is_typed = origin.get("kind", "user") == "user"
            self._log.say("user", own_words(texts(content)) if is_typed else "")
        return _is_by_person(origin)

    def _message(self, message: Record) -> None:
        """Read a whole message. A session that was migrated from Kimi CLI has nothing else."""
        origin = record(message, "origin")
        if message.get("role") == "assistant" and not origin:
            self._log.reply(joined(message.get("content")))
        elif message.get("role") == "user" and _is_by_person(origin):
            if self._awaited:
                self._awaited -= 1
            else:
                self._prompt(message.get("content"), origin)

    def _step(self, event: Record) -> None:
        log, call = self._log, string(event.get("toolCallId"))
        given, result = parsed(event.get("args")), record(event, "result")
        match event.get("type"):
            case "content.part":
                step = first(event, "stepUuid")
                log.reply(joined(event.get("part")), first(event, "uuid"), step)
            case "tool.call" if event.get("name") == "Bash":
                folder = first(record(event, "display"), "cwd") or first(given, "cwd")
                log.start_command(call, first(given, "command"), folder)
                if given.get("run_in_background"):
                    self._background.add(call)
            case "tool.call" if event.get("name") in ("Write", "Edit"):
                log.start_edits(call, file_edits(given))
            case "tool.result" if call in self._background:
                self._background.remove(call)
            case "tool.result":
                text, failed = joined(result.get("output")), bool(result.get("isError"))
                status, output = ending("kimi", failed, tool_output=text, error={"message": text})
                log.end_command(call, status, output)
                if not failed:
                    log.confirm_edits(call)


def _is_by_person(origin: Record) -> bool:
    return origin.get("kind", "user") == "user" or origin.get("trigger") == "user-slash"
