"""Three tools that reach every app, so that the listing does not grow with the apps."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from mcp.types import Tool
from pydantic import Field

from yantrik.gateway.backend import Mind
from yantrik.gateway.mcp import tools
from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT, APP_NAME
from yantrik.surface.actions import Arguments, Grade, parse
from yantrik.surface.callers import Request, lack
from yantrik.surface.wire import Json, NotFound

# Most clients give up on a tool after a minute.
APPROVAL_SECONDS = 45


class OneApp(Arguments):
    app: str = Field(max_length=100)


class OneAct(OneApp):
    action: str = Field(max_length=100)
    args: Json = Field(default_factory=dict)
    grant: str | None = Field(None, max_length=64, description="The request id that a refusal gave")
    expect_revision: str | None = Field(None, description="Act only if the app is still at this")


async def _apps(mind: Mind, args: Arguments) -> Json:
    return {"apps": [{"app": name, "summary": text} for name, text in (await _all(mind)).items()]}


async def _describe(mind: Mind, args: OneApp) -> Json:
    found = await mind.call_app(await _known(mind, args.app), "app.describe")
    return found | {"actions": list(map(tools.outline, found["actions"]))}


async def _act(mind: Mind, args: OneAct) -> Json:
    app = await _known(mind, args.app)
    if args.grant is not None:  # whatever the answer, the app is the one to act on it
        patience = {"id": args.grant, "seconds": APPROVAL_SECONDS}
        await mind.call_app("shell", "app.act", action="await_approval", args=patience)
    return await mind.call_app(app, "app.act", **args.model_dump(exclude={"app"}))


class _Door(NamedTuple):
    description: str
    grade: Grade
    arguments: type[Arguments]
    run: Callable[[Mind, Any], Awaitable[Json]]


DOORS = {
    "os_apps": _Door(
        "List this machine's apps, such as notes, files, system and terminal.",
        Grade.SAFE,
        Arguments,
        _apps,
    ),
    "os_describe": _Door(
        "An app's state, revision and actions, with their arguments.", Grade.SAFE, OneApp, _describe
    ),
    "os_act": _Door(
        "Run an app's action. A sensitive one is refused with a request id: tell the person, then "
        f"repeat the same call with grant=ID, which waits up to {APPROVAL_SECONDS} s for them.",
        Grade.SENSITIVE,
        OneAct,
        _act,
    ),
}


async def offered(mind: Mind) -> list[Tool]:
    """This asks only the arbiter, so a listing does not wake the shell."""
    if ACT not in (await mind.whoami())["grants"]:
        return []
    return [
        tools.from_model(name, door.description, door.grade, door.arguments)
        for name, door in DOORS.items()
    ]


async def call(mind: Mind, tool: str, untrusted: Json) -> Json:
    """The apps check the grant too. Here it keeps a mind without it from waking the shell."""
    if ACT not in (await mind.whoami())["grants"]:
        raise lack(Request(tool, frozenset({ACT})))
    door = DOORS[tool]
    return await door.run(mind, parse(door.arguments, untrusted))


async def _all(mind: Mind) -> dict[str, str]:
    shell = await mind.call_app("shell", "app.describe")
    return {"shell": shell["summary"], **shell["state"].get("apps", {})}


async def _known(mind: Mind, untrusted: str) -> str:
    """The person's own apps have no socket until the shell is awake, which asking it sees to."""
    name = untrusted.strip().lower()
    if re.fullmatch(APP_NAME, name) and mind.sees_app(name):
        return name
    if name not in (names := await _all(mind)):
        raise NotFound(f"No app is called {name!r}. {suggest(name, names)}")
    return name
