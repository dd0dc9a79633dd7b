"""Choosing the few tools that fit a message, for a small model.

An app's action is offered as a tool of its own, since such a model cannot first look it up. Each
text that it passes must be a run of the person's own words, so it cannot invent a name or a path.
"""

import re
from dataclasses import dataclass, field, replace

from yantrik.contracts.memory.talk import SortedPart
from yantrik.errors import YantrikError
from yantrik.llm.formats import function_tool
from yantrik.shell.companion import grounding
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
_ACTIONS, _CLOSE, _VERY_CLOSE = 4, 0.3, 0.4
_MOST_WORDS = 40  # of a longer message, the texts are not restricted
_SHELL_COMMAND = re.compile(r"(?i)^(?:run|execute|sudo) |`| --?[a-z]")


@dataclass
class Menu:
    tools: list[Json] = field(default_factory=list)
    may_decline: bool = True
    of_apps: dict[str, tuple[str, str]] = field(default_factory=dict)  # by tool: app and action
    reads: set[str] = field(default_factory=set)  # the tools whose result answers the person

    @property
    def names(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.tools]

    def like(self, name: str) -> "Menu":
        """Return the menu for a second try: the others that read, or that change, like it."""
        alike = {one for one in self.names if (one in self.reads) == (name in self.reads)} - {name}
        return replace(self, tools=[t for t in self.tools if t["function"]["name"] in alike])


def menu_for(scene: Scene, toolbox: Toolbox, parts: list[SortedPart]) -> Menu:
    possible = {name for p in parts for name, chance in p["chances"].items() if chance >= _POSSIBLE}
    names = {_BY_INTENT.get(intent) for intent in possible}
    menu = Menu([tool for tool in toolbox.declarations if tool["function"]["name"] in names])
    if possible & {"command", "open", "ask"} and "os_act" in toolbox:
        try:
            _add_actions(scene, menu, is_an_order=bool(possible & {"command", "open"}))
        except YantrikError as error:
            scene.turn.notice(f"The apps are left out. {error}")
    menu.tools = [_restricted(tool["function"], scene.exchange.said) for tool in menu.tools]
    return menu


def _add_actions(scene: Scene, menu: Menu, *, is_an_order: bool) -> None:
    said = scene.exchange.said
    ranked = _by_closeness(scene)
    if not (is_an_order or (ranked and ranked[0][0] >= _VERY_CLOSE)):
        return
    fitting = [
        found for found in ranked if _fits(found[2], found[0], said, is_an_order=is_an_order)
    ]
    fitting = [found for found in fitting if _has_its_verb(found[2], said)] or fitting
    for _, app, one in fitting[:_ACTIONS]:
        name = one["name"] if app.rstrip("s") in one["name"] else f"{app}_{one['name']}"
        menu.tools.append(function_tool(name, one["description"], compact(one["parameters"])))
        menu.of_apps[name] = app, one["name"]
        menu.reads |= {name} if one["permission"] in ("safe", "dangerous") else set()
    is_clear = any(c >= _VERY_CLOSE or _names_its_object(one, said) for c, _, one in fitting)
    menu.may_decline = not (is_an_order and is_clear)


def _by_closeness(scene: Scene) -> list[tuple[float, str, Json]]:
    described = (
        (app, scene.services.app(app, "app.describe")) for app in scene.parts.registry.apps
    )
    actions = [(app, one) for app, found in described for one in found["actions"]]
    choices = [
        f"{app}: {one['name'].replace('_', ' ')}. {one['description']}" for app, one in actions
    ]
    found = scene.services.as_person(
        "memory", "sort_message", text=scene.exchange.said, choices=choices
    )
    scored = zip(found["closeness"], actions, strict=True)
    return sorted(((closeness, *action) for closeness, action in scored), key=lambda one: -one[0])


def _fits(action: Json, closeness: float, said: str, *, is_an_order: bool) -> bool:
    """A change needs more than a faint likeness, or "write a poem" would write to a note."""
    grade = action["permission"]
    if grade == "safe" or not is_an_order:
        return grade == "safe" and closeness >= _CLOSE
    if grade == "dangerous":
        return bool(_SHELL_COMMAND.search(said))
    if _names_its_object(action, said):
        return closeness >= _CLOSE
    return grade == "sensitive" and closeness >= _VERY_CLOSE  # the person is asked first


def _has_its_verb(action: Json, said: str) -> bool:
    """Return whether the message opens as the action's description does, as with "make"."""
    return str(action["description"]).lower().split()[:1] == said.lower().split()[:1]


def _names_its_object(action: Json, said: str) -> bool:
    """Return whether the message has the last word of the action's name, such as "note"."""
    return grounding.stems(action["name"].rpartition("_")[2]) <= grounding.stems(said)


def _restricted(function: Json, said: str) -> Json:
    """Leave out optional numbers and switches, and the examples, which a small model would copy."""
    parameters, properties = function["parameters"], {}
    for name, schema in parameters["properties"].items():
        schema = {key: value for key, value in schema.items() if key != "description"}
        if schema.get("type") == "string" and "enum" not in schema and (runs := _runs_of(said)):
            properties[name] = {"type": "string", "enum": runs}
        elif name in parameters.get("required", ()):
            properties[name] = schema
    return function_tool(
        function["name"], function["description"], parameters | {"properties": properties}
    )


def _runs_of(said: str) -> list[str]:
    words = list(re.finditer(r"\S+", said))
    if len(words) > _MOST_WORDS:
        return []
    runs = (
        said[first.start() : last.end()] for at, first in enumerate(words) for last in words[at:]
    )
    return sorted({run.strip("\"'`“”").rstrip(",.:;?!\"'`”") for run in runs} - {""})
