"""Tools that drive the apps, through the same sockets and approvals as any other mind."""

import json
from typing import Annotated

from pydantic import BeforeValidator, Field
from typing_extensions import TypedDict

from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.base import ToolArguments, compact, with_approval
from yantrik.surface.actions import Grade, action
from yantrik.surface.wire import Json, NotFound


def _decoded(value: object) -> object:
    """Models often send a nested object as a string of JSON."""
    return json.loads(value or "{}") if isinstance(value, str) else value


class Opening(ToolArguments):
    name: str


class OneApp(ToolArguments):
    app: str


class Act(OneApp):
    action: str
    args: Annotated[Json, BeforeValidator(_decoded)] = Field(default_factory=dict)


class AppSummaries(TypedDict):
    apps: dict[str, str]


class Opened(TypedDict):
    outcome: str
    shows: str


class AppDescription(TypedDict):
    actions: dict[str, Json]
    state: Json


class ActionResult(TypedDict):
    result: Json


@action(Grade.SAFE, ACT)
def os_apps(scene: Scene, args: ToolArguments) -> AppSummaries:
    """List the apps, such as notes, files, system and terminal."""
    return {"apps": scene.services.app("shell", "app.describe")["state"]["apps"]}


@action(Grade.STANDARD, ACT)
def open_app(scene: Scene, args: Opening) -> Opened:
    """Open an app for the person."""
    return {"outcome": "opened", "shows": scene.services.open_app(args.name)}


@action(Grade.SAFE, ACT)
def os_describe(scene: Scene, args: OneApp) -> AppDescription:
    """An app's actions with their arguments, and its state."""
    found = scene.services.app(_known(scene, args.app), "app.describe")
    actions = {
        declared["name"]: {"does": declared["description"], "args": compact(declared["parameters"])}
        for declared in found["actions"]
    }
    return {"actions": actions, "state": found["state"]}


@action(Grade.DANGEROUS, ACT)
def os_act(scene: Scene, args: Act) -> ActionResult:
    """Run an action that os_describe listed. The person is asked before a risky one."""
    app = _known(scene, args.app)

    def attempt(grant: str | None) -> Json:
        return scene.services.app(app, "app.act", action=args.action, args=args.args, grant=grant)

    return {"result": with_approval(scene, attempt)["result"]}


def _known(scene: Scene, untrusted: str) -> str:
    name, known = untrusted.strip().lower(), scene.parts.registry.apps
    if name not in known:
        raise NotFound(f"No app has that name. {suggest(name[:100], known)}")
    return name
