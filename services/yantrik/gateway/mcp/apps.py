"""Three tools that reach every app, so that the listing does not grow with the apps."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, cast

from mcp.types import Tool
from pydantic import Field
from typing_extensions import TypedDict

from yantrik.contracts.surface import Acted, Description
from yantrik.gateway.backend import Mind
from yantrik.gateway.mcp import tools
from yantrik.host.validation import suggest
from yantrik.policy.rights import ACT, APP_NAME
from yantrik.surface.actions import Action, Arguments, Grade, action, parse
from yantrik.surface.callers import Request, missing_grant
from yantrik.surface.wire import Json, NotFound

APPROVAL_SECONDS = 45  # most clients give up on a tool after a minute

TOOLS: dict[str, Action[Mind]] = {}


class OneApp(Arguments):
    app: str = Field(max_length=100)


class OneAct(OneApp):
    action: str = Field(max_length=100)
    args: Json = Field(default_factory=dict)
    grant: str | None = Field(None, max_length=64, description="The request id that a refusal gave")
    expect_revision: str | None = Field(None, description="Act only if the app is still at this")


class AppSummary(TypedDict):
    app: str
    summary: str


class AppList(TypedDict):
    apps: list[AppSummary]


def _tool(grade: Grade) -> Callable[[Callable[[Mind, Any], Awaitable[object]]], None]:
    """Declare a coroutine function as an action, and add it to TOOLS."""

    def declare(run: Any) -> None:
        TOOLS[run.__name__] = action(grade, ACT)(run)

    return declare


@_tool(Grade.SAFE)
async def os_apps(mind: Mind, args: Arguments) -> AppList:
    """List this machine's apps, such as notes, files, system and terminal."""
    summaries = await _summaries(mind)
    return {"apps": [{"app": name, "summary": text} for name, text in summaries.items()]}


@_tool(Grade.SAFE)
async def os_describe(mind: Mind, args: OneApp) -> Description:
    """An app's state, revision and actions, with their arguments."""
    found = cast(Description, await mind.call_app(await _checked(mind, args.app), "app.describe"))
    return {**found, "actions": list(map(tools.outline, found["actions"]))}


@_tool(Grade.SENSITIVE)
async def os_act(mind: Mind, args: OneAct) -> Acted:
    """Run an app's action. A sensitive one is refused with a request id: tell the person, then
    repeat the same call with grant=ID, which waits up to 45 s for them."""
    app = await _checked(mind, args.app)
    if args.grant is not None:  # this only waits: the app itself checks the person's answer
        wait = {"id": args.grant, "seconds": APPROVAL_SECONDS}
        await mind.call_app("shell", "app.act", action="await_approval", args=wait)
    return cast(Acted, await mind.call_app(app, "app.act", **args.model_dump(exclude={"app"})))


async def offered(mind: Mind) -> list[Tool]:
    """Return the tools if the mind may act. Only the arbiter is asked, so the shell can sleep."""
    if ACT not in (await mind.whoami())["grants"]:
        return []
    return [
        tools.as_tool(tool.declaration, open_world=tool.grade is not Grade.SAFE)
        for tool in TOOLS.values()
    ]


async def call(mind: Mind, tool: Action[Mind], untrusted: Json) -> Json:
    # The apps check the grant too, but by then the call has woken the shell.
    if ACT not in (await mind.whoami())["grants"]:
        raise missing_grant(Request(tool.name, tool.grant))
    return await cast(Awaitable[Json], tool.run(mind, parse(tool.arguments, untrusted)))


async def _summaries(mind: Mind) -> dict[str, str]:
    shell = await mind.call_app("shell", "app.describe")
    return {"shell": shell["summary"], **shell["state"].get("apps", {})}


async def _checked(mind: Mind, untrusted: str) -> str:
    """Return the app's name. The person's own apps have no socket until a call wakes the shell."""
    name = untrusted.strip().lower()
    if re.fullmatch(APP_NAME, name) and mind.sees_app(name):
        return name
    if name not in (names := await _summaries(mind)):
        raise NotFound(f"No app is called {name!r}. {suggest(name, names)}")
    return name
