"""A JSON Schema in words, for arguments and settings alike."""

import json

from reference.markdown import code
from yantrik.surface.wire import Json

_NOUNS = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "true or false",
    "object": "object",
}
_BOUNDS = {
    "minimum": "from {}",
    "exclusiveMinimum": "over {}",
    "maximum": "up to {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
    "maxProperties": "up to {} entries",
}
_HUGE = 10**9  # such a bound only guards against overflow


def resolved(schema: Json, whole: Json) -> Json:
    if "$ref" not in schema:
        return schema
    named: Json = whole["$defs"][schema["$ref"].rpartition("/")[2]]
    return named


def takes(schema: Json, whole: Json) -> str:
    """Say what values the schema allows. Null is left out, as it counts as not given."""
    schema = resolved(schema, whole)
    if "anyOf" in schema:
        options = (option for option in schema["anyOf"] if option.get("type") != "null")
        return " or ".join(takes(option, whole) for option in options)
    limits = {key: schema[key] for key in _BOUNDS if abs(schema.get(key, _HUGE)) < _HUGE}
    bounds = (_BOUNDS[key].format(_number(limit)) for key, limit in limits.items())
    return " ".join([_noun(schema, whole), *bounds])


def literal(value: object) -> str:
    return code(json.dumps(value, ensure_ascii=False))


def _noun(schema: Json, whole: Json) -> str:
    if "enum" in schema or "const" in schema:
        return ", ".join(map(code, schema.get("enum") or [schema["const"]]))
    if schema.get("type") == "array":
        return f"list ({takes(schema.get('items', {}), whole)})"
    if fields := schema.get("properties"):
        return f"object with {', '.join(map(code, fields))}"
    return "secret text" if schema.get("writeOnly") else _NOUNS.get(schema.get("type", ""), "any")


def _number(value: float) -> str:
    return f"{int(value) if value == int(value) else value:,}"
