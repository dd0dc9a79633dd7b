"""One call of a tool, from the client's arguments to the result that a model reads."""

from mcp import types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError

from yantrik.contracts.surface import Declaration
from yantrik.errors import Exit
from yantrik.gateway.backend import Mind
from yantrik.gateway.mcp import apps, arguments, lean, menu, projects
from yantrik.host.validation import suggest
from yantrik.surface.client import RemoteError
from yantrik.surface.wire import Json, Refusal

_SERVICE_OF = {name: service for service, names in menu.OFFERED.items() for name in names}
_NOT_ITS_OWN = "may forget only what it wrote"
_PROPOSE = " To ask the person to forget it, call propose_forgetting with the same id or topic."

# Only for reading arguments, so all minds share it. The service checks the grants at each call.
_declarations: dict[str, Declaration] = {}


async def call(
    mind: Mind, name: str, untrusted: Json, place: projects.Place, session: ServerSession
) -> Json:
    if tool := apps.TOOLS.get(name):
        args, ignored = arguments.read(tool.declaration, untrusted)
        return _noting(await apps.call(mind, tool, args), ignored)
    service = _SERVICE_OF.get(name, "memory")
    action = await _declaration(mind, service, name, untrusted)
    scoped = "project" in action["parameters"]["properties"]
    switches = ("full", "all_projects") if scoped else ("full",)
    args, ignored = arguments.read(action, untrusted, switches)
    if not isinstance(full := args.pop("full", False), bool):
        raise Refusal("Bad argument 'full': give true or false.")
    args = await projects.situate(mind, action, args, place, session)
    if full:
        return _noting(await _act(mind, service, name, args), ignored)
    result = await _act(mind, service, name, lean.DEFAULTS.get(name, {}) | args)
    return _noting(lean.shorten(name, args, result), ignored)


async def _declaration(mind: Mind, service: str, name: str, args: Json) -> Declaration:
    """Return the action's declaration, or raise if this mind has no such tool."""
    held = _declarations.get(name)
    # An argument that is unknown here may be new in a service that was upgraded meanwhile.
    if held and args.keys() <= held["parameters"]["properties"].keys():
        return held
    declared = {action["name"]: action for action in (await mind.describe(service))["actions"]}
    if name in declared:
        _declarations[name] = declared[name]
        return declared[name]
    try:  # only the service knows whether a grant is missing; no action takes this argument
        await mind.act_on(service, name, {"": True})
    except RemoteError as error:
        if error.exit_code != Exit.USAGE:
            raise
    hint = suggest(name[:100], declared.keys() & _SERVICE_OF.keys())
    raise MCPError(types.INVALID_PARAMS, f"Unknown tool {name[:100]!r}. {hint}")


async def _act(mind: Mind, service: str, name: str, args: Json) -> Json:
    try:
        return await mind.act_on(service, name, args)
    except RemoteError as error:
        if name in ("forget_memory", "forget_topic") and _NOT_ITS_OWN in str(error):
            raise Refusal(f"{error}{_PROPOSE}") from None
        raise


def _noting(result: Json, ignored: list[str]) -> Json:
    return result | {"ignored_arguments": ignored[:5]} if ignored else result
