"""Releasing the records that were private only because a sealed vault could not be asked."""

from dataclasses import replace

from yantrik.memory.access.audit import events_of
from yantrik.memory.access.gate import Editor
from yantrik.memory.ingest.classifier import Classifier, Item
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import PRIVATE, Activity, Classed, highest
from yantrik.memory.storage.activity_log import ActivityLog


def release(editor: Editor, classifier: Classifier, activity: ActivityLog, ids: list[str]) -> int:
    """Return how many of these records and events are no longer private."""

    def may_release(item: Classed | Activity) -> bool:
        must_stay = (
            item.id in classifier.log.chosen or PRIVATE in classifier.of_stored(item).classes
        )
        return not must_stay

    stored = (item for item in editor.unfiltered().records(ids) if isinstance(item, Classed))
    records = [_without_private(item) for item in stored if may_release(item)]
    events = [
        _without_private(event) for event in map(activity.get, ids) if event and may_release(event)
    ]
    if records:
        classifier.log.note(records)
        editor.commit_unaudited(change := Change.saving(records))
        editor.record(*events_of(change))
    if events:
        activity.change(new=events)
    return len(records) + len(events)


def _without_private(item: Item) -> Item:
    return replace(item, sensitivity=highest(item.sensitivity.replace(PRIVATE, "")))
