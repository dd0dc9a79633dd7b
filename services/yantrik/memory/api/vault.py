"""What the vault tells the memory, so that its values stay from agents after a restart."""

from dataclasses import replace
from typing import TypeVar

from pydantic import Field

from yantrik.memory.access.audit import events_of
from yantrik.memory.api.backup import on_disk
from yantrik.memory.core import Call
from yantrik.memory.ingest import classifier
from yantrik.memory.model.records import Activity, highest
from yantrik.memory.storage.class_log import Classed
from yantrik.purge.hints import Hints
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.callers import PURGE_SECRETS
from yantrik.surface.wire import Json, Refusal

Held = TypeVar("Held", bound=Classed | Activity)


class VaultHints(Zoned):
    hints: str = Field(description="Short hashes of the vault's values, as JSON")
    searched: bool = Field(description="Every value has just been through `purge_secrets`")


@action(Grade.SENSITIVE, PURGE_SECRETS)
def note_vault(call: Call, args: VaultHints) -> Json:
    """Keep the vault's hints. After a search, release what was private only for matching them."""
    try:
        hints = Hints.model_validate_json(args.hints)
    except ValueError:
        raise Refusal("Bad argument 'hints': only the vault makes these.") from None
    with call.core.library.writing, on_disk("keep the vault's hints"):
        call.core.concealer.learn(hints)
        return {"released": _release(call) if args.searched else 0}


def _release(call: Call) -> int:
    core, ids = call.core, call.core.concealer.held()
    stored = (item for item in core.library.index.records(ids) if isinstance(item, Classed))
    records = [_opened(item) for item in stored if _may_open(call, item)]
    logged = filter(None, map(core.activity.get, ids))
    events = [_opened(event) for event in logged if _may_open(call, event)]
    if records:
        core.classes.note(records)
        core.library.commit(change := classifier.saving(records))
        call.record(*events_of(change))
    if events:
        core.activity.change(new=events)
    core.concealer.release_all()
    return len(records) + len(events)


def _may_open(call: Call, item: Classed | Activity) -> bool:
    """Not if the person has classed it since, or its own words make it private."""
    is_chosen = item.id in call.core.classes.chosen
    return not (is_chosen or classifier.must_be_private(call.core, item))


def _opened(item: Held) -> Held:
    return replace(item, sensitivity=highest(item.sensitivity.replace(classifier.PRIVATE, "")))
