"""ChatGPT's export. A conversation is a tree, with a branch for each edit and each retry."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from yantrik.readers.conversations.documents import listed
from yantrik.readers.conversations.log import Found, Log, public
from yantrik.readers.conversations.tools import first
from yantrik.readers.conversations.values import Record, moment, record, string, texts
from yantrik.readers.items import Problem

# Citations and widgets lie between private-use characters. Older citations look like 【3†source】.
_MARKER = re.compile(
    " ?\ue200([^\ue200\ue201]*+)\ue201| ?【[^【】†\n]{1,40}†[^【】\n]*+】|[\ue200-\ue206]"
)
# Two of the widgets stand for words of the sentence: entity["city","Paris"], and a link.
_SHOWN = re.compile('entity\ue202\\["[^"]*+", ?"([^"]*+)"|(?:url|link_title)\ue202([^\ue202]*+)')


def matches(conversation: Record) -> bool:
    dated = conversation.keys() & {"create_time", "current_node", "conversation_id"}
    return "mapping" in conversation and bool(dated)


def read(stream: BinaryIO, path: Path | None) -> Iterator[Found]:
    for number, found in enumerate(listed(stream, "conversations"), 1):
        if isinstance(found, Problem):
            yield found
            continue
        log = Log(first(found, "conversation_id", "id") or str(number), title=first(found, "title"))
        log.at = moment(found.get("create_time"))
        for message in _current_branch(record(found, "mapping"), first(found, "current_node")):
            _take(log, message)
        yield from log.release()


def _current_branch(nodes: Record, name: str) -> list[Record]:
    if name not in nodes:  # then the newest message ends it
        times = {key: moment(record(nodes, key, "message").get("create_time")) for key in nodes}
        name = max(reversed(times), key=lambda key: times[key] or 0, default="")
    branch = dict[str, Record]()
    while name in nodes and name not in branch:
        branch[name] = record(nodes, name, "message")
        name = first(record(nodes, name), "parent")
    return list(reversed(branch.values()))


def _take(log: Log, message: Record) -> None:
    content, details = record(message, "content"), record(message, "metadata")
    hidden = (
        details.get("is_visually_hidden_from_conversation") or message.get("channel") == "analysis"
    )
    for_a_tool = message.get("recipient") not in (None, "all")
    if hidden or for_a_tool or content.get("content_type") not in ("text", "multimodal_text"):
        return
    log.at = moment(message.get("create_time")) or log.at
    text, ref = "\n".join(texts(content.get("parts"))), string(message.get("id"))
    match record(message, "author").get("role"):
        case "user":
            log.say("user", public(text), ref)
        case "assistant":
            log.reply(_MARKER.sub(_words_of, text), ref)


def _words_of(marker: re.Match[str]) -> str:
    shown = _SHOWN.match(marker[1] or "")
    return marker[0].partition("\ue200")[0] + (shown[1] or shown[2] or "") if shown else ""
