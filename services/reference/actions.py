"""The page of actions, from their declarations."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from reference import schemas
from reference.markdown import code, link, paragraph, prose, table
from reference.results import Shapes
from yantrik.cli.connection import SERVICES
from yantrik.policy.rights import FLAGS, RECALL
from yantrik.surface.actions import Action, declared_in
from yantrik.surface.apps import BUILT_IN
from yantrik.surface.callers import ANY_MIND
from yantrik.surface.wire import Json

Actions = Mapping[str, Action[Any]]

APPS = (*SERVICES, *BUILT_IN)

_INTRODUCTION = """\
Call one with `yos act APP ACTION KEY=VALUE...`, or [on its socket](surface.md). The person may
call them all, and a mind those whose [grant](grants.md#the-file) it has. "Recall" is any of
{recall}. An internal grant comes with a service's account or a console link, and the grants
file cannot give it.

The tables leave out `zone`, the time zone in which to read and show times. Every action of
`memory` and `brain` takes it, and defaults to the setting `timezone`, or else the machine's
zone. Each `audit` and `list_secrets` take it too.

A field that ends in `?` may be absent from a result. Objects that are nested or shared are under
[Shapes](#shapes)."""


def blocks() -> Iterator[str]:
    apps = {app: actions for app in APPS if (actions := actions_of(app))}
    yield "# Actions"
    recall = ", ".join(code(flag) for flag in FLAGS if flag in RECALL)
    yield _INTRODUCTION.format(recall=recall)
    yield table(["App", "Actions"], ([link(app, app), _index(app, apps[app])] for app in apps))
    shapes = Shapes(action.result for actions in apps.values() for action in actions.values())
    for app, actions in apps.items():
        yield f"## {app}"
        for name in sorted(actions):
            yield from _entry(app, actions[name])
            yield shapes.returns(actions[name].result)
    yield "## Shapes"
    yield from shapes.remaining()


def actions_of(app: str) -> Actions:
    """Return a shipped app's actions, importing only that app."""
    if app in BUILT_IN:
        return declared_in([import_module(f"yantrik.shell.apps.{app}")])
    actions: Actions = getattr(import_module(f"yantrik.{app}.app"), f"{app.title()}App").actions
    return actions


def _index(app: str, actions: Actions) -> str:
    return ", ".join(link(name, f"{app} {name}") for name in sorted(actions))


def _entry(app: str, action: Action[Any]) -> Iterator[str]:
    yield f"### {app} {action.name}"
    yield paragraph(prose(action.description))
    yield f"Grade: {action.grade}. Needs: {_grant(action.grant)}."
    whole = action.declaration["parameters"]
    if rows := [_argument(name, whole) for name in whole["properties"] if name != "zone"]:
        required_first = sorted(rows, key=lambda row: row[2] != "required")
        yield table(["Argument", "Takes", "Default", "Meaning"], required_first)


def _grant(any_of: frozenset[str]) -> str:
    if not any_of:
        return "the person"
    if ANY_MIND in any_of:
        return "no grant"
    if any_of == RECALL:
        return "recall"
    if any_of > RECALL:
        return f"recall or {_grant(any_of - RECALL)}"
    return " or ".join(code(g) if g in FLAGS else f"{code(g)} (internal)" for g in sorted(any_of))


def _argument(name: str, whole: Json) -> list[str]:
    schema = whole["properties"][name]
    default = "" if schema.get("default") in (None, "") else schemas.literal(schema["default"])
    meanings = (option.get("description") for option in (schema, *schema.get("anyOf", ())))
    return [
        code(name),
        schemas.takes(schema, whole),
        "required" if name in whole.get("required", ()) else default,
        prose(next(filter(None, meanings), "")),
    ]
