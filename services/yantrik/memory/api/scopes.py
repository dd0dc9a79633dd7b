"""From a read's arguments to its scope at the gate."""

from dataclasses import replace

from yantrik.memory.access.gate import Scope
from yantrik.memory.api.arguments import Scoped, Timed
from yantrik.memory.core import Call
from yantrik.memory.ingest.drafts import clean_label, clean_namespace, clean_project
from yantrik.surface.wire import Refusal

_FILTERS = ("kind", "type", "subtype", "domain", "source", "writer", "sensitivity")


def briefed_scope(call: Call, args: Scoped) -> Scope:
    """Made-up preferences must not steer anyone, so the samples come only by their namespace."""
    return replace(scope_of(call, args), samples=args.namespace is not None)


def scope_of(call: Call, args: Scoped) -> Scope:
    given = {column: clean_label(getattr(args, column, None)) for column in _FILTERS}
    scope = Scope(
        namespace=clean_namespace(args.namespace),
        project=clean_project(args.project),
        labels=tuple((column, label) for column, label in given.items() if label),
        revisions=getattr(args, "revisions", False),
    )
    if not isinstance(args, Timed):
        return scope
    since, until = call.start_of("since", args.since), call.end_of("until", args.until)
    if since is not None and until is not None and since > until:
        raise Refusal("'since' is later than 'until'. Swap them.")
    return replace(scope, since=since, until=until, as_of=call.end_of("as_of", args.as_of))
