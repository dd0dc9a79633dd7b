"""The results of the actions on the companion's conversations."""

from typing import Literal

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import Read

SOURCE_PATH = "yantrik:companion"  # the source that holds them all, which is no file

LineType = Literal["text", "private", "started", "tool", "learned", "proposal", "notice", "error"]
Intent = Literal[
    "keep",
    "state",
    "ask",
    "remind",
    "reminders",
    "cancel",
    "skip",
    "move",
    "forget",
    "list",
    "open",
    "command",
    "chat",
    "secret",
]


class Line(TypedDict):
    type: LineType
    """`text` is the answer. `private` is a part of it that no model wrote or will see."""
    text: str
    id: str | None
    """Of the memory or proposal that it tells of."""


class StoredExchange(TypedDict):
    id: str
    at: str
    said: str
    """Empty if it was forgotten."""
    lines: list[Line]
    audience: str
    """Which models may be sent it. Empty for none."""
    read: list[str]
    """The ids of the memories that its answer may repeat."""


class Transcript(Read):
    exchanges: list[StoredExchange]
    earlier: int
    """How many exchanges come before these."""


class ShownConversation(TypedDict):
    session: str
    title: str
    """The start of its first message."""
    started_at: str
    at: str
    """When its last message was said."""
    exchanges: int
    match: str | None
    """In a search, the text that fits best."""


class ConversationList(Read):
    conversations: list[ShownConversation]
    total: int


class ExchangeKept(TypedDict):
    kept: bool
    """False if part of it was forgotten meanwhile, is on the blocklist, or dates from incognito."""


class ConversationEnded(TypedDict):
    session: str | None
    """The name that it has from now on. Null if there was none."""


class ConversationDeleted(TypedDict):
    exchanges: int


class SortedPart(TypedDict):
    text: str
    intent: Intent
    chances: dict[str, float]
    """Of each intent."""
    subject: str
    """The fact, topic, app or reminder that it names. It may be empty."""


class SortedMessage(TypedDict):
    parts: list[SortedPart]
    """One, unless its sentences ask for different things."""
    closeness: list[float]
    """How close in meaning each of `choices` is."""
