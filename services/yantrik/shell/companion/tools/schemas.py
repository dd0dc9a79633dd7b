"""A declaration's parameters, without what would only cost a model context."""

from yantrik.surface.wire import Json

_KEPT = ("type", "description", "enum", "items", "minimum", "maximum")


def compact(parameters: Json) -> Json:
    properties = {name: _plain(schema) for name, schema in parameters["properties"].items()}
    required = {"required": parameters["required"]} if "required" in parameters else {}
    return {"type": "object", "properties": properties, **required}


def _plain(schema: Json) -> Json:
    """An argument that may be null may as well be left out."""
    given: Json = next(
        (choice for choice in schema.get("anyOf", []) if choice.get("type") != "null"), {}
    )
    return {key: value for key, value in (given | schema).items() if key in _KEPT}
