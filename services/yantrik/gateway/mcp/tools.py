"""An action's declaration as an MCP tool."""

from collections.abc import Container

from mcp.types import Tool, ToolAnnotations

from yantrik.contracts.surface import Declaration
from yantrik.gateway.mcp import menu
from yantrik.gateway.mcp.results import output_schema
from yantrik.surface.actions import Grade
from yantrik.surface.wire import Json


def offered(service: str, declarations: list[Declaration]) -> list[Tool]:
    """Return the menu's tools among the actions that a service declared to this mind."""
    declared = {declaration["name"]: declaration for declaration in declarations}
    return [
        as_tool(declared[name], optional)
        for name, optional in menu.OFFERED[service].items()
        if name in declared and ("recall" in declared or name not in menu.NEED_RECALL)
    ]


def as_tool(action: Declaration, optional: Container[str], *, open_world: bool = False) -> Tool:
    """Make a tool that shows the required arguments, and the `optional` ones."""
    required = action["parameters"].get("required", [])
    properties = {
        name: _compact(schema)
        for name, schema in action["parameters"]["properties"].items()
        if name in required or name in optional
    }
    return Tool(
        name=action["name"],
        description=action["description"],
        input_schema={"type": "object", "properties": properties, "required": required},
        output_schema=output_schema(action["result"]),
        annotations=ToolAnnotations(
            read_only_hint=action["read_only"],
            destructive_hint=action["permission"] in (Grade.SENSITIVE, Grade.DANGEROUS),
            open_world_hint=open_world,
        ),
    )


def outline(action: Declaration) -> Declaration:
    """Shorten the declaration of an app's action for a model to read."""
    parameters = _compact(action["parameters"])
    properties = {name: _compact(schema) for name, schema in parameters["properties"].items()}
    return {**action, "parameters": parameters | {"properties": properties}}


def _compact(schema: Json) -> Json:
    """Remove titles, length limits and "or null", which some models' APIs refuse.

    The service still checks the limits, and takes a null for an argument that was left out.
    """
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    if len(choices) == 1:
        schema = choices[0] | schema | {"anyOf": None}
    return {k: v for k, v in schema.items() if v is not None and k not in ("title", "maxLength")}
