"""The rule of who sees what: a caller's grants, narrowed by the scope of one read."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from yantrik.memory.model.arrays import Mask
from yantrik.memory.model.records import SAID, Activity, Fix, Memory, Proposal, Source, Triple
from yantrik.memory.storage.index.catalog import Catalog
from yantrik.memory.storage.working_memory import Item
from yantrik.policy.rights import CLASSES, HOUSEHOLD, spell_namespace
from yantrik.surface.callers import SAMPLE_NAMESPACE, Caller


@dataclass(frozen=True, kw_only=True)
class Scope:
    """What a read asks for. Apart from `own`, it can only narrow what the caller may see."""

    namespace: str | None = None
    project: str | None = None
    paths: frozenset[str] = frozenset()  # all of that project's; the view fills this in
    branch: str | None = None  # where the caller is. It orders memories, and hides none
    since: float | None = None
    until: float | None = None
    as_of: float | None = None
    by_event: bool = True  # since and until look at when it happened, not when it was said
    revisions: bool = False  # superseded memories too
    passages: bool = False  # the passages of sources too
    memories: bool = True  # off, with `passages`, for those alone
    # The companion's conversations: "new" leaves out the lines that only repeat memory.
    talk: Literal["all", "new", "none"] = "all"
    labels: tuple[tuple[str, str | None], ...] = ()  # columns, and the value that each must have
    samples: bool = True  # off for what an agent is told unasked
    own: bool = False  # also what a mind wrote and may not recall: for changing, never for showing


class Judged(NamedTuple):
    """What has been classed by the present rules."""

    memories_after: int  # a seq
    rules: str  # as a passage's `judged_by` names them


_EVERY_CLASS = "+".join(CLASSES)

CURRENT = Scope()
WITHOUT_SAMPLES = Scope(samples=False)
WITH_REVISIONS = Scope(revisions=True)
TO_CHANGE = Scope(revisions=True, own=True)
ANY_ROW = Scope(revisions=True, passages=True)
ANY_ROW_TO_CHANGE = Scope(revisions=True, passages=True, own=True)


def visible_rows(catalog: Catalog, caller: Caller, scope: Scope, judged: Judged) -> Mask:
    mask = _in_scope(catalog, scope)
    if scope.passages and scope.talk != "all":
        mask &= catalog.having("part", None) | (scope.talk == "new" and _new_talk(catalog))
    return mask if caller.is_person else mask & _granted(catalog, caller, scope, judged)


def admits(caller: Caller, scope: Scope, namespace: str, project: str | None, at: float) -> bool:
    """Check the namespace, project and time of a record that has no row. See also `is_cleared`."""
    return (
        caller.reaches(namespace)
        and scope.namespace in (None, namespace)
        and (scope.samples or namespace != SAMPLE_NAMESPACE)
        and (project is None or scope.project is None or project in scope.paths)
        and (scope.since is None or at >= scope.since)
        and all(limit is None or at <= limit for limit in (scope.until, scope.as_of))
    )


def is_cleared(caller: Caller, scope: Scope, item: Triple | Fix | Activity) -> bool:
    """Return whether the caller's grants cover the record's class."""
    own = scope.own and item.writer == caller.name
    return caller.is_person or own or caller.cleared(item.namespace, item.sensitivity)


def may_open(caller: Caller, source: Source | None) -> bool:
    """Return whether the caller may see a source's passages, and what was drawn from them."""
    if caller.is_person or source is None:
        return caller.is_person
    return source.shared and caller.cleared(source.namespace, source.sensitivity)


def may_change(caller: Caller, item: Memory | Triple | Fix | Proposal | Activity | Item) -> bool:
    """Return whether the caller may revise or forget a record: for a mind, its own unconfirmed."""
    confirmed = isinstance(item, Memory) and item.confirmed_at is not None
    return caller.is_person or (item.writer == caller.name and not confirmed)


def _in_scope(catalog: Catalog, scope: Scope) -> Mask:
    past = scope.as_of is not None
    mask: Mask = catalog["present" if scope.revisions or past else "current"].copy()
    if not (scope.passages and scope.memories):
        mask &= catalog["is_passage"] if scope.passages else ~catalog["is_passage"]
    if scope.as_of is not None:
        mask &= (catalog["at"] <= scope.as_of) & ~(catalog["valid_until"] <= scope.as_of)
    if scope.namespace is not None:
        mask &= catalog.having("namespace", scope.namespace)
    if not scope.samples:
        mask &= ~catalog.having("namespace", SAMPLE_NAMESPACE)
    if scope.project is not None:  # what belongs to no project holds in all of them
        mask &= np.logical_or.reduce([catalog.having("project", p) for p in (None, *scope.paths)])
    if scope.since is not None:
        mask &= catalog["event_end" if scope.by_event else "at"] >= scope.since
    if scope.until is not None:
        mask &= catalog["event_start" if scope.by_event else "at"] <= scope.until
    for column, label in scope.labels:
        if column == "sensitivity" and label:  # "private" also finds "health+private"
            mask &= catalog.passing(column, partial(_includes, label))
        else:
            mask &= catalog.having(column, label)
    return mask


def _new_talk(catalog: Catalog) -> Mask:
    """Select a model's answers, and the person's messages that did not become memories."""
    answers = catalog.having("part", "text") & ~catalog.having("audience", None)
    return answers | (catalog.having("part", SAID) & catalog.having("rests_on", None))


def _granted(catalog: Catalog, caller: Caller, scope: Scope, judged: Judged) -> Mask:
    """Compute `Caller.cleared` for every row at once."""
    mask = catalog.passing("sensitivity", caller.may_recall)
    if caller.may(HOUSEHOLD):
        shared = catalog.passing("namespace", lambda name: spell_namespace(name) == HOUSEHOLD)
        mask |= shared & catalog.having("sensitivity", "ordinary")
    if not caller.may_recall(_EVERY_CLASS):
        if judged.memories_after:
            mask &= (catalog["seq"] > judged.memories_after) | catalog["is_passage"]
        if scope.passages:
            mask &= catalog.having("judged_by", judged.rules) | ~catalog["is_passage"]
    if scope.own:
        mask |= catalog.having("writer", caller.name)
    return mask & catalog.passing("namespace", caller.reaches)


def _includes(wanted: str, sensitivity: str) -> bool:
    return set(wanted.split("+")) <= set(sensitivity.split("+"))
