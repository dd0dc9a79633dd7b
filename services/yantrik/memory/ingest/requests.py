"""What a writer sends: the arguments of a new memory or triple."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from yantrik.contracts.memory.records import Kind, Sensitivity, Type
from yantrik.host.validation import lower
from yantrik.memory.model.records import highest
from yantrik.policy.rights import CLASSES
from yantrik.surface.arguments import Id, Label, Time, Zoned, as_text
from yantrik.surface.wire import Json


def _in_order(untrusted: object) -> object:
    """Read "private+health" as "health+private"."""
    known = isinstance(untrusted, str) and set(untrusted.split("+")) <= set(CLASSES)
    return highest(str(untrusted)) if known else untrusted


FilePath = Annotated[str, Field(max_length=4096)]
AnyCaseKind = Annotated[Kind, BeforeValidator(lower)]
AnyCaseType = Annotated[Type, BeforeValidator(lower)]
AnyCaseSensitivity = Annotated[Sensitivity, BeforeValidator(_in_order), BeforeValidator(lower)]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class NewMemory(Zoned):
    text: str
    kind: AnyCaseKind | None = Field(None, description="Default: user; note for an agent")
    type: AnyCaseType | None = None
    subtype: Label | None = Field(None, description="Your own word for its type")
    domain: Label | None = None
    sensitivity: AnyCaseSensitivity | None = Field(
        None, description="Raises the class that the service finds, and never lowers it"
    )
    importance: float | None = Field(None, ge=0, le=1)
    at: Time | None = Field(None, description="When it was said. Default: now")
    session: Label | None = Field(None, description="The conversation that it is a turn of")
    ref: Annotated[str, Field(max_length=4096), BeforeValidator(as_text)] | None = Field(
        None, description="Your own reference, returned with each hit"
    )
    source: Label | None = Field(None, description="Where it came from, such as user or document")
    metadata: Json | None = Field(None, description="Your own fields, up to 4 KiB")
    provisional: bool = Field(False, description="Less trusted until the person confirms it")
    idempotency_key: Label | None = Field(None, description="Makes a retry give the same id")
    namespace: Label | None = None
    project: FilePath | None = Field(None, description="A path in the project that it is about")
    branch: Label | None = Field(None, description="The git branch, unless it is the main line")
    folder: FilePath | None = Field(
        None, description="Where the writer works: `project`, if it fits"
    )
    supersedes: Id | None = Field(None, description="The memory that this one replaces")
    file: FilePath | None = Field(None, description="A file that it describes")
    file_hash: Sha256 | None = Field(None, description="That file's SHA-256 now")
    force: bool = Field(False, description="Store it whatever the filter says (the person only)")


class NewTriple(Zoned):
    subject: Label
    predicate: Label
    object: Label
    memory_id: Id | None = Field(None, description="The memory that it came from")
    namespace: Label | None = Field(None, description="Default: that memory's")
    sensitivity: AnyCaseSensitivity | None = Field(None, description="Only ever raises the class")
