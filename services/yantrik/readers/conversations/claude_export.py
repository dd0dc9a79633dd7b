"""The `conversations.json` of Claude's account export."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.documents import listed
from yantrik.readers.conversations.log import Found, Log, public
from yantrik.readers.conversations.tools import first
from yantrik.readers.conversations.values import Record, moment, records, texts
from yantrik.readers.items import Problem

# What a message's `text` has in the place of a tool call.
_PLACEHOLDER = "```\nThis block is not supported on your current device yet.\n```"


def matches(conversation: Record) -> bool:
    return {"uuid", "chat_messages"} <= conversation.keys()


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    for number, found in enumerate(listed(stream, "conversations"), 1):
        if isinstance(found, Problem):
            yield found
            continue
        log = Log(first(found, "uuid") or str(number), title=first(found, "name"))
        log.at = moment(found.get("created_at"))
        for message in _current_branch(found):
            log.at = moment(message.get("created_at")) or log.at
            # The parts come first: `text` has the thinking mixed in.
            text = "\n\n".join(texts(message.get("content") or message.get("text")))
            if message.get("sender") == "human":
                log.say("user", public(text or first(message, "text")), first(message, "uuid"))
            elif message.get("sender") == "assistant":
                log.reply(text.replace(_PLACEHOLDER, ""), first(message, "uuid"))
        yield from log.release()


def _current_branch(conversation: Record) -> list[Record]:
    """Leave out what was edited or retried, if the messages name their parents."""
    messages = records(conversation.get("chat_messages"))
    unvisited = {first(message, "uuid"): message for message in messages}
    parents = [first(message, "parent_message_uuid") for message in messages[1:]]
    if not parents or not all(parents) or unvisited.keys().isdisjoint(parents):
        return messages
    last = unvisited.get(first(conversation, "current_leaf_message_uuid"), messages[-1])
    branch, name = list[Record](), first(last, "uuid")
    while name in unvisited:
        branch.append(unvisited.pop(name))
        name = first(branch[-1], "parent_message_uuid")
    return branch[::-1]
