"""What is kept of a prompt, and of the message with which an agent ends its turn.

Decisions and standing rules become provisional memories. Work that is left for later becomes an
event, since it soon stops being true.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from yantrik.memory.ingest import drafts
from yantrik.memory.ingest.pipeline import Intake
from yantrik.memory.ingest.requests import NewMemory
from yantrik.memory.model.records import (
    CONCLUSION_SOURCE,
    KINDS,
    PROMPT_IMPORTANCE,
    PROMPT_SOURCE,
    Activity,
    Memory,
    derived_id,
)
from yantrik.memory.text.labels import stated
from yantrik.memory.text.labels.chatter import is_a_plain_fact
from yantrik.memory.text.statements import statements
from yantrik.redaction.echo import is_echo

_LEAST_PROMPT_CHARACTERS = 24
_FACTS_A_SESSION, _STATED_A_SESSION, _STATED_A_TEXT = 4, 40, 10
_STATED_IMPORTANCE = 0.6
_OPENING_CHARACTERS = 300
_MARKUP = re.compile(r"\*\*|__")


def of_prompt(intake: Intake, prompt: Activity, earlier: list[Activity]) -> Iterator[Activity]:
    """Store what lasts, and yield an event for each part that was kept."""
    found = _stated(intake, prompt)
    count = sum(event.kind == "prompt" for event in earlier)
    for kind, text in found:
        if kind == "todo":
            yield _part(prompt, "todo", text)
        elif count < _STATED_A_SESSION:
            given = NewMemory(
                text=text, kind=kind, importance=_STATED_IMPORTANCE, source=PROMPT_SOURCE
            )
            if memory := _keep(intake, prompt, given, drafts.VETTED):
                yield replace(_part(prompt, "prompt", memory.text), sensitivity=memory.sensitivity)
    if (
        not found
        and _facts_in(intake, prompt) < _FACTS_A_SESSION
        and _is_a_fact(intake, prompt.text)
    ):
        text = _opening(prompt.text, KINDS["note"].max_characters)
        given = NewMemory(text=text, importance=PROMPT_IMPORTANCE, source=PROMPT_SOURCE)
        if memory := _keep(intake, prompt, given, drafts.NEW):
            yield replace(prompt, text=memory.text, sensitivity=memory.sensitivity)


def of_conclusion(intake: Intake, stop: Activity) -> Iterator[Activity]:
    """Yield an event with the message's opening, and one for each thing that it leaves to do."""
    found = _stated(intake, stop := replace(stop, text=_MARKUP.sub("", stop.text)))
    left = [text for kind, text in found if kind == "todo"]
    said = (one.text for one in statements(stop.text) if not one.junk and one.text not in left)
    if opening := _opening(" ".join(_as_a_sentence(text) for text in said), _OPENING_CHARACTERS):
        yield replace(stop, kind="stop", text=opening)
    yield from (_part(stop, "left", text) for text in left)
    for text in (text for kind, text in found if kind == "decision"):
        given = NewMemory(text=text, kind="decision", importance=0.5, source=CONCLUSION_SOURCE)
        _keep(intake, stop, given, drafts.VETTED)


def _stated(intake: Intake, event: Activity) -> list[tuple[stated.Kind, str]]:
    found = stated.find(intake.classifier.embedder, event.text, stated.LIKELY)
    return list(islice(found, _STATED_A_TEXT))


def _part(event: Activity, kind: str, text: str) -> Activity:
    return replace(event, id=derived_id(event.id, kind, text), kind=kind, text=text)


def _is_a_fact(intake: Intake, text: str) -> bool:
    is_long_enough = len(text) >= _LEAST_PROMPT_CHARACTERS and not is_echo(text)
    return is_long_enough and is_a_plain_fact(intake.classifier.reader, text)


def _facts_in(intake: Intake, prompt: Activity) -> int:
    view = intake.editor.unfiltered(passages=False)
    own = view.having("session", prompt.session or None) & view.having("writer", prompt.writer)
    return view.count(own & view.having("source", PROMPT_SOURCE) & view.having("kind", "note"))


def _keep(
    intake: Intake, event: Activity, given: NewMemory, policy: drafts.Policy
) -> Memory | None:
    filing = {
        "at": datetime.fromtimestamp(event.at, UTC).isoformat(),
        "session": event.session or None,
        "provisional": True,
        "project": event.project,
        "branch": event.branch or None,
    }
    if (
        intake.admit(drafts.draft(intake.call, given.model_copy(update=filing), policy)).outcome
        != "stored"
    ):
        return None
    memory = intake.change.added[-1][0]
    intake.flush()
    return memory


def _as_a_sentence(text: str) -> str:
    return f"{text}." if text[-1].isalnum() or text[-1] == "`" else text


def _opening(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit].rpartition(' ')[0] or text[: limit - 1]}…"
