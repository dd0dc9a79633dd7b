"""A branch's memories: listing them, promoting them to the main line, or marking them as tried."""

from dataclasses import replace

from yantrik.contracts.memory.projects import BranchDiff, ShownBranch
from yantrik.memory.access import presentation
from yantrik.memory.access.gate import Editor
from yantrik.memory.access.view import View
from yantrik.memory.access.visibility import Scope
from yantrik.memory.conflicts.detector import Detector, Side, in_order
from yantrik.memory.model.change import Change
from yantrik.memory.model.records import Memory, now
from yantrik.surface.wire import NotFound

_COMPARED = 3


def memories_of(view: View, name: str | None = None) -> list[Memory]:
    """Return the view's memories on this branch, or on any."""
    return view.memories(
        view.rows(view.having("branch", name) if name else ~view.having("branch", None))
    )


def listed(view: View) -> list[ShownBranch]:
    by_name: dict[str, list[Memory]] = {}
    for memory in memories_of(view):
        by_name.setdefault(memory.branch or "", []).append(memory)
    found = [
        ShownBranch(
            name=name,
            state="dropped" if all(memory.dropped_at for memory in some) else "open",
            memories=len(some),
            at=view.call.iso(max(memory.at for memory in some)),
        )
        for name, some in by_name.items()
    ]
    return sorted(found, key=lambda branch: branch["at"], reverse=True)


def differences(view: View, detector: Detector, name: str) -> list[BranchDiff]:
    """Pair each of the branch's memories with the main line's fact that it would replace."""
    found = list[BranchDiff]()
    for memory in _named(view, name):
        vectors = view.passages(view.rows_of([memory.id])[memory.id])
        near = (
            []
            if vectors is None
            else view.memories(view.nearest(vectors[0], _COMPARED, view.having("branch", None)))
        )
        merged = Side(replace(memory, branch=None), 0, None)
        odds = detector.odds([in_order(Side(other, 0, None), merged) for other in near])
        rival = next((other for other, one in zip(near, odds, strict=True) if one > 0), None)
        replaces = presentation.memory(view, rival) if rival else None
        found.append({"memory": presentation.memory(view, memory), "replaces": replaces})
    return found


def merge(editor: Editor, project: str, name: str) -> list[str]:
    """Make the branch's memories the main line's, as of now, so that they win over older facts."""
    moment = now()
    memories = _named(editor.view(Scope(project=project)), name)
    promoted = [replace(m, branch=None, dropped_at=None, restated_at=moment) for m in memories]
    editor.commit(Change(updated=promoted, recheck=[memory.id for memory in memories]))
    return [memory.id for memory in memories]


def drop(editor: Editor, project: str, name: str) -> list[str]:
    memories = _named(editor.view(Scope(project=project)), name)
    editor.commit(
        Change(updated=[replace(m, dropped_at=now()) for m in memories if not m.dropped_at])
    )
    return [memory.id for memory in memories]


def _named(view: View, name: str) -> list[Memory]:
    if not (memories := memories_of(view, name)):
        raise NotFound(
            "Nothing is remembered on that branch of this project. See: yantrik branch list"
        )
    return memories
