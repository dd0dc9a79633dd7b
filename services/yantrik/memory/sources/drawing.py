"""Drawing provisional memories from what the person said: decisions and standing preferences."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.ingest.requests import NewMemory
from yantrik.memory.model.records import DRAWN_SOURCE, Passage
from yantrik.memory.text.labels import stated
from yantrik.memory.text.labels.reader import Reader

_IMPORTANCE = 0.4  # below what somebody chose to keep


class Statement(NamedTuple):
    kind: Literal["decision", "preference"]
    text: str


def statements(reader: Reader, passage: Passage) -> list[Statement]:
    if passage.role != "user" or passage.is_code or passage.part:  # the companion learns by itself
        return []
    found = stated.find(reader.embedder, passage.text)
    return [Statement(kind, text) for kind, text in found if kind != "todo"]


def keep(intake: Intake, passage: Passage, statement: Statement) -> None:
    given = NewMemory(
        text=statement.text,
        kind=statement.kind,
        importance=_IMPORTANCE,
        at=datetime.fromtimestamp(passage.at, UTC).isoformat(),
        source=DRAWN_SOURCE,
        provisional=True,
    )
    draft = drafts.draft(intake.call, given, drafts.FROM_FILE)
    memory = replace(
        draft.memory,
        namespace=passage.namespace,
        project=passage.project,
        session=passage.session,
        ref=passage.ref,
        source_id=passage.source_id,
        drawn_from=passage.id,
        sensitivity=passage.sensitivity
        if passage.id in intake.classifier.log.chosen
        else "ordinary",
    )
    if not intake.knows(draft := replace(draft, memory=memory)):
        intake.admit(draft)
