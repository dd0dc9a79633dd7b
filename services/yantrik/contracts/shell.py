"""What the shell's own actions return. Each app's results are declared in the app's module."""

import re
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import Sides
from yantrik.contracts.memory.sources import ShownSource
from yantrik.contracts.memory.talk import Line
from yantrik.contracts.purger import Receipt

# What `chat` refuses, and its clients carry out. A message that starts with a path is no command.
SLASH_COMMAND = re.compile(r"/([a-z?]+)(?:\s+(.*))?", re.I | re.S)


class ApprovalRequest(TypedDict):
    mind: str
    app: str
    action: str
    grade: str
    args: dict[str, Any]
    id: str
    seconds_left: int
    standing: str
    """waiting, approved or declined."""


class ApprovalRequests(TypedDict):
    approvals: list[ApprovalRequest]


class ApprovalStanding(TypedDict):
    standing: str


class OpenedApp(TypedDict):
    name: str
    state: dict[str, Any]
    window: str | None
    """opened, raised or starting; null if the app has no window or there is no desktop."""
    text: str


class ProgramAnswer(TypedDict):
    text: str
    model: str | None
    cut_off: NotRequired[bool]


class ToolUse(TypedDict):
    name: str
    outcome: str
    id: str | None
    error: str
    text: str
    """All that in one line, with what it ran."""


class LearnedFact(TypedDict):
    id: str
    text: str


class ChatAnswer(TypedDict, total=False):
    text: str
    turn: str
    """The turn to follow, if the caller did not wait."""
    session: str
    """The conversation's name."""
    model: str | None
    """Null if the answer needed none."""
    failed: str
    """Why the model broke off after a tool had run. With no tool, that is an error instead."""
    private: list[str]
    """What was shown to the person, and not to the model."""
    tools: list[ToolUse]
    approvals: list[ApprovalRequest]
    proposals: list[str]
    """The ids of the proposals that wait for the person."""
    learned: list[LearnedFact]
    notices: list[str]


class ConsolidationStep(Sides):
    id: str | None
    verdict: str | None
    text: str | None
    """The merged text."""
    reason: str | None
    """Why the model's answer was unusable."""
    outcome: str
    kept: NotRequired[list[str]]
    superseded: NotRequired[list[str]]


class Consolidation(TypedDict, total=False):
    steps: list[ConsolidationStep]
    more: bool
    skipped: str | None
    """Why a scheduled run did nothing."""
    turn: str


class TurnResult(ChatAnswer, Consolidation):
    """The result of a chat or of a consolidation."""


class TurnProgress(TypedDict):
    events: list[dict[str, Any]]
    """Each has a `type`: approval, step, or that of a conversation's line, such as text."""
    result: TurnResult | None
    done: bool


class Stopped(TypedDict):
    stopped: bool


class Cleared(TypedDict):
    cleared: bool
    session: str | None
    """The name under which the conversation can be resumed."""


class ContextItem(TypedDict):
    section: str
    line: str
    why: str


class Explanation(TypedDict, total=False):
    """A turn without a model has only `model`, `items` and `stored`."""

    machine_notes: str
    items: list[ContextItem]
    left_out: int
    """How many items did not fit the budget."""
    characters: int
    model: str | None
    host: str
    budget: int
    earlier_exchanges: int
    messages: list[dict[str, Any]]
    tools: list[str]
    stored: list[str]
    """The ids of the memories that the turn stored."""


class PastExchange(TypedDict):
    said: str
    answer: str
    at: str
    lines: list[Line]
    """The answer in order with the tools, notices and errors."""
    is_plain: bool
    """Whether it was answered with no model."""
    kept: bool
    """False if it is in RAM alone."""


class RunningTurn(TypedDict):
    said: str
    turn: str


class Resumed(TypedDict):
    exchanges: list[PastExchange]
    earlier: int
    """How many more there are. `offset` gets them."""
    running: RunningTurn | None
    """The message that is being answered now, to `follow`."""
    trouble: str | None
    """Why the kept exchanges cannot be shown now."""
    incognito: bool
    model: str | None
    host: str | None
    """Where prompts go, unless they stay on this machine."""


class ModelLocation(TypedDict, total=False):
    model: str | None
    """Null if no model is set up. The other fields are then absent."""
    host: str
    destination: str
    """The host, or the one to which it relays requests."""
    local: bool
    exposed: bool
    """Whether requests cross a network unencrypted."""
    sees_memories: bool
    has_key: bool


class Endpoint(ModelLocation, total=False):
    base_url: str
    shares_elsewhere: list[str]
    """The entries of llm.share_with that name other hosts."""
    checked: bool
    """False if the server was down, so that it could not be asked about a relay."""


class ModelCheck(ModelLocation):
    seconds: float
    tools: bool
    """Whether it called a tool, and answered from the result."""
    small: bool
    """Whether it should run with llm.small."""
    judges: bool
    notices: list[str]


class Unloaded(TypedDict):
    unloaded: bool
    """False if the local model was not loaded."""


class KeyHeld(TypedDict):
    held: bool


class ModelNames(TypedDict):
    models: list[str]


class Storage(TypedDict):
    persistent: bool
    summary: str
    encrypted: bool | None
    device: str | None
    state: str
    version: str
    last_purge: Receipt | None
    receipts: list[Receipt]


class Following(TypedDict):
    troubles: list[str]
    """Why sources could not be refreshed the last time."""


class Choice(TypedDict):
    name: str
    is_folder: bool


class Folder(TypedDict):
    path: str
    """What was named, in full and with no links."""
    folder: str
    """The same, or the folder that holds it if it is a file."""
    project: str | None
    """The git repository that it lies in."""
    entries: list[Choice]
    more: bool


class AddedSources(TypedDict):
    sources: list[ShownSource]


class Reading(TypedDict):
    state: Literal["waiting", "reading", "idle"]
    done: int
    total: int
    """Bytes of the files that have changed."""
    problem: str
    """Why the source as a whole could not be read."""
    counts: dict[str, int] | None
    """Of the last reading that was asked for: added, removed, kept_out, redacted and fixes."""


class Readings(TypedDict):
    readings: dict[str, Reading]
    """By the source's id."""
    home: str


class FoundAgent(TypedDict):
    name: str
    title: str
    found: bool
    connected: bool
    readable: bool
    """Whether its sessions can be a source."""


class Agents(TypedDict):
    agents: list[FoundAgent]
    others: list[str]
    """The minds of other agents, which were added by hand."""


class ChangedFile(TypedDict):
    path: str
    action: str
    diff: list[str]


class Connection(TypedDict):
    adds_mind: bool
    records: bool
    """Whether it gets hooks, which record its work."""
    needs_password: bool
    """If so, only `yantrik connect` can do it."""
    files: list[ChangedFile]
    notes: list[str]
    sessions: int | None
    """How many past ones could become a source. Null if this agent's cannot be read."""
