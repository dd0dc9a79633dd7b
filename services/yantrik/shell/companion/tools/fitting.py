"""Choosing the few tools that fit a message, for a small model.

An app's action is offered as a tool of its own, since such a model cannot first look it up.
"""

from dataclasses import dataclass, field

from yantrik.contracts.memory.talk import SortedPart
from yantrik.errors import YantrikError
from yantrik.llm.formats import function_tool
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.base import compact
from yantrik.shell.companion.tools.box import Toolbox
from yantrik.surface.wire import Json

_BY_INTENT = {
    "keep": "remember",
    "state": "remember",
    "remind": "set_reminder",
    "forget": "forget_topic",
    "open": "open_app",
}
_POSSIBLE = 0.2  # the chance from which an intent's tool is offered
_ACTIONS, _CLOSE, _VERY_CLOSE = 3, 0.2, 0.35


@dataclass
class Menu:
    tools: list[Json] = field(default_factory=list)
    may_decline: bool = True
    of_apps: dict[str, tuple[str, str]] = field(default_factory=dict)  # by tool: app and action
    reads: set[str] = field(default_factory=set)  # the tools whose result answers the person


def menu_for(scene: Scene, toolbox: Toolbox, parts: list[SortedPart]) -> Menu:
    possible = {name for p in parts for name, chance in p["chances"].items() if chance >= _POSSIBLE}
    names = {_BY_INTENT.get(intent) for intent in possible}
    menu = Menu([_bare(t) for t in toolbox.declarations if t["function"]["name"] in names])
    if possible & {"command", "open"} and "os_act" in toolbox:
        try:
            _add_actions(scene, menu, is_an_order=possible <= {"command", "open"})
        except YantrikError as error:
            scene.turn.notice(f"The apps are left out. {error}")
    return menu


def _add_actions(scene: Scene, menu: Menu, *, is_an_order: bool) -> None:
    actions = [
        (app, declared)
        for app in scene.parts.registry.apps
        for declared in scene.services.app(app, "app.describe")["actions"]
    ]
    choices = [
        f"{app}: {one['name'].replace('_', ' ')}. {one['description']}" for app, one in actions
    ]
    found = scene.services.as_person(
        "memory", "sort_message", text=scene.exchange.said, choices=choices
    )
    ranked = sorted(zip(found["closeness"], actions, strict=True), key=lambda pair: -pair[0])
    for closeness, (app, one) in ranked[:_ACTIONS]:
        if closeness >= _CLOSE:
            name = f"{app}_{one['name']}" if app.rstrip("s") not in one["name"] else one["name"]
            menu.tools.append(
                _bare(function_tool(name, one["description"], compact(one["parameters"])))
            )
            menu.of_apps[name] = app, one["name"]
            menu.reads |= {name} if one["permission"] in ("safe", "dangerous") else set()
    menu.may_decline = not (is_an_order and ranked and ranked[0][0] >= _VERY_CLOSE)


def _bare(tool: Json) -> Json:
    """Leave out optional numbers and switches, which a small model fills in at random."""
    function, parameters = tool["function"], tool["function"]["parameters"]
    kept = {
        name: schema
        for name, schema in parameters["properties"].items()
        if name in parameters.get("required", ()) or schema.get("type") == "string"
    }
    return function_tool(
        function["name"], function["description"], parameters | {"properties": kept}
    )
