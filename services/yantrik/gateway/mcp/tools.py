"""An action's declaration as an MCP tool."""

from mcp.types import Tool, ToolAnnotations

from yantrik.contracts.surface import Declaration
from yantrik.gateway.mcp import menu
from yantrik.surface.actions import Grade
from yantrik.surface.wire import Json


def offered(service: str, declarations: list[Declaration]) -> list[Tool]:
    """Return the menu's tools among the actions that a service declared to this mind."""
    declared = {declaration["name"]: declaration for declaration in declarations}
    return [
        as_tool(_abridged(declared[name], entry))
        for name, entry in menu.OFFERED[service].items()
        if name in declared and ("recall" in declared or name not in menu.NEED_RECALL)
    ]


def as_tool(action: Declaration, *, open_world: bool = False) -> Tool:
    """Make a tool. It has no output schema, which would be several times its size."""
    parameters = outline(action)["parameters"]
    if action["read_only"]:
        hints = ToolAnnotations(read_only_hint=True)
    else:
        destructive = action["permission"] in (Grade.SENSITIVE, Grade.DANGEROUS)
        hints = ToolAnnotations(destructive_hint=destructive, open_world_hint=open_world)
    return Tool(
        name=action["name"],
        description=action["description"],
        input_schema={
            key: parameters[key] for key in ("type", "properties", "required") if key in parameters
        },
        annotations=hints,
    )


def outline(action: Declaration) -> Declaration:
    """Shorten the declaration of an action for a model to read."""
    parameters = _compact(action["parameters"])
    properties = {name: _compact(schema) for name, schema in parameters["properties"].items()}
    return {**action, "parameters": parameters | {"properties": properties}}


def _abridged(action: Declaration, entry: menu.Entry) -> Declaration:
    """Keep the menu's arguments, each with only its type, choices and hint."""
    parameters, hints = outline(action)["parameters"], menu.HINTS.get(action["name"], {})
    properties = {
        name: {key: schema[key] for key in ("type", "enum") if key in schema}
        | ({"description": hints[name]} if name in hints else {})
        for name, schema in parameters["properties"].items()
        if name in (*parameters.get("required", ()), *entry.optional)
    }
    shown = parameters | {"properties": properties}
    return {**action, "description": entry.description, "parameters": shown}


def _compact(schema: Json) -> Json:
    """Remove titles, length limits and "or null", which some models' APIs refuse.

    The service still checks the limits, and takes a null for an argument that was left out.
    """
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    if len(choices) == 1:
        schema = choices[0] | schema | {"anyOf": None}
    return {k: v for k, v in schema.items() if v is not None and k not in ("title", "maxLength")}
