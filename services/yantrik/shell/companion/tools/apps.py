"""Tools that drive the apps, through the sockets and the approvals that any mind meets."""

import json
from typing import Annotated

from pydantic import BeforeValidator, Field

from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT
from yantrik.shell.companion.scene import Scene
from yantrik.shell.companion.tools.base import ToolArguments, with_approval
from yantrik.shell.companion.tools.schemas import compact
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


@action(Grade.SAFE, ACT)
def os_apps(scene: Scene, args: ToolArguments) -> Json:
    """List the apps, such as notes, files, system and terminal."""
    return {"apps": scene.reach.app("shell", "app.describe")["state"]["apps"]}


@action(Grade.STANDARD, ACT)
def open_app(scene: Scene, args: Opening) -> Json:
    """Open an app for the person."""
    opened = scene.reach.app("shell", "app.act", action="open_app", args={"name": args.name})
    return {"outcome": "opened", "shows": opened["result"]["text"]}


@action(Grade.SAFE, ACT)
def os_describe(scene: Scene, args: OneApp) -> Json:
    """An app's actions with their arguments, and its state."""
    found = scene.reach.app(_known(scene, args.app), "app.describe")
    actions = {
        declared["name"]: {"does": declared["description"], "args": compact(declared["parameters"])}
        for declared in found["actions"]
    }
    return {"actions": actions, "state": found["state"]}


@action(Grade.DANGEROUS, ACT)
def os_act(scene: Scene, args: Act) -> Json:
    """Run an action that os_describe listed. The person is asked before a risky one."""
    app = _known(scene, args.app)

    def attempt(grant: str | None) -> Json:
        return scene.reach.app(app, "app.act", action=args.action, args=args.args, grant=grant)

    return {"result": with_approval(scene, attempt)["result"]}


def _known(scene: Scene, untrusted: str) -> str:
    name, known = untrusted.strip().lower(), scene.parts.shelf.apps
    if name not in known:
        raise NotFound(f"No app has that name. {suggest(name[:100], known)}")
    return name
