"""Noting checkouts, so that a renamed folder or a second clone finds a project's records.

A record keeps the path at which it was written. A scope takes in every path of the repository.
"""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from yantrik.memory.access.gate import Editor
from yantrik.memory.ingest import inputs
from yantrik.memory.ingest.requests import FilePath
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Checkout, derived_id, new_id
from yantrik.memory.storage.activity_log import ActivityLog
from yantrik.surface.actions import Arguments

MAX_CHECKOUTS = 10_000

_MAX_KEYS = 8


class Identity(Arguments):
    path: FilePath = Field(pattern="^/")
    keys: list[Annotated[str, Field(max_length=2000)]] = Field(min_length=1, max_length=4)
    parent: FilePath | None = Field(None, description="Of a submodule: the repository around it")


def note(editor: Editor, activity: ActivityLog, given: Identity) -> None:
    table, keys = editor.unfiltered().links.checkouts, list(map(derived_id, given.keys))
    path, parent = inputs.as_text(given.path), given.parent and inputs.as_text(given.parent)
    known = next(iter(table.under(path)), None)
    if known and set(known.keys.split()).isdisjoint(keys):
        _move_aside(editor, activity, known)
        known = None
    if known is None and len(table) >= MAX_CHECKOUTS:
        return
    earlier = known.keys.split() if known else []
    joined = " ".join(list(dict.fromkeys([*earlier, *keys]))[-_MAX_KEYS:])
    noted = Checkout(id=known.id if known else new_id(), path=path, keys=joined, parent=parent)
    if noted != known:
        editor.commit(Change(saved=[noted]))


def _move_aside(editor: Editor, activity: ActivityLog, old: Checkout) -> None:
    """Another repository now lies at this path, so the old one's records get another name."""
    view, name = editor.unfiltered(), f"{old.path} (earlier, {old.id[:4]})"
    memories = view.memories(view.rows(view.having("project", old.path)))
    links = [*view.links.fixes, *view.links.sources]
    change = Change(updated=[replace(memory, project=name) for memory in memories])
    change.saved = [replace(link, project=name) for link in links if link.project == old.path]
    change.saved.append(replace(old, path=name))
    editor.commit_unaudited(change)
    editor.record((old.id, "project renamed"))
    if events := [event for event in activity.stored() if event.project == old.path]:
        activity.change(new=[replace(event, project=name) for event in events])
