"""An event as a hook reports it."""

from typing import Annotated, Literal

from pydantic import Field

from yantrik.hooks.events import MAX_CHARACTERS, OUTPUT_HEAD, OUTPUT_TAIL
from yantrik.hooks.redaction import redact_event
from yantrik.memory.projects.checkouts import Identity
from yantrik.surface.actions import Arguments
from yantrik.surface.arguments import Label

Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Lines = Annotated[int, Field(ge=0, le=1 << 40)]


class Report(Arguments):
    key: Label = Field(description="The same for a second delivery of the same event")
    kind: Literal[
        "session_start",
        "session_end",
        "prompt",
        "command_start",
        "command",
        "edit",
        "commit",
        "stop",  # the agent has ended its turn; the text is its last message
        "compact",  # its context is about to be compacted; the text is the same, if it is known
    ]
    at: float = Field(ge=0, description="Seconds since the epoch")
    session: Label = ""
    project: Text
    folder: Text = ""
    text: Text = Field("", description="The prompt, command line, file name or commit subject")
    status: int | None = Field(None, ge=-(1 << 32), le=1 << 32, description="Unknown if left out")
    seconds: float | None = None
    error: Text = Field("", description="The lines of the output that say what went wrong")
    output: str = Field("", max_length=OUTPUT_HEAD + OUTPUT_TAIL, description="To find `error` in")
    hash: Annotated[str, Field(pattern="^[0-9a-f]{40,64}$")] | None = None
    added: Lines | None = None
    removed: Lines | None = None
    diff: Text = Field("", description="Of an edit")
    branch: Text = Field("", description="The git branch, unless it is the main line")
    checkout: Identity | None = None
    files: list[Text] = Field([], max_length=100, description="Of a commit")

    def redacted(self) -> "Report":
        return self.model_copy(update=redact_event(vars(self)) | {"output": ""})
