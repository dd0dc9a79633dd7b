"""The OpenAPI document, made from the models that check requests and shape replies."""

from collections.abc import Sequence

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from yantrik import __version__
from yantrik.gateway.http.endpoints import PREFIX, Body, Endpoint, Failure
from yantrik.gateway.replies import respond
from yantrik.surface.wire import Json

_REFERENCE = "#/components/schemas/{model}"
_OPEN = f"{PREFIX}/health"
_FAILURES = {
    "400": "Bad input, or a write that was refused",
    "401": "The token is missing or unknown",
    "403": "The mind lacks a grant, or the Origin is foreign",
    "404": "No such memory, conflict or session is in this mind's sight",
    "408": "The request stalled",
    "413": "The request is larger than 1 MiB",
    "421": "The Host is foreign",
    "429": "The mind is over its rate limit",
    "500": "A service failed",
    "502": "A service is down",
}


def routes(endpoints: Sequence[Endpoint]) -> list[Route]:
    published = document(endpoints)

    async def answer(request: Request) -> Response:
        return respond(published)

    return [Route(f"{prefix}/openapi.json", answer) for prefix in (PREFIX, "")]


def document(endpoints: Sequence[Endpoint]) -> Json:
    bodies = [e.arguments for e in endpoints if issubclass(e.arguments, Body)]
    models: list[type[BaseModel]] = [*bodies, *(e.reply for e in endpoints), Failure]
    _, schemas = models_json_schema([(m, "validation") for m in models], ref_template=_REFERENCE)
    for body in bodies:
        _allow_nulls(schemas["$defs"][body.__name__])
    paths: Json = {}
    for endpoint in endpoints:
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _operation(endpoint)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Yantrik OS memory",
            "version": __version__,
            "description": "Compatible with the clients of YantrikDB's HTTP API.",
        },
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(endpoint: Endpoint) -> Json:
    schema = endpoint.arguments.model_json_schema()
    summary, _, details = endpoint.description.partition("\n\n")
    failures = {code: {"description": why} | _content(Failure) for code, why in _FAILURES.items()}
    operation: Json = {
        "operationId": endpoint.name,
        "summary": summary,
        "description": details or summary,
        "parameters": [],
        "responses": {"200": {"description": "Done"} | _content(endpoint.reply)} | failures,
    }
    if "{id}" in endpoint.path:
        path_id = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
        operation["parameters"].append(path_id)
    if issubclass(endpoint.arguments, Body):
        operation["requestBody"] = {"required": "required" in schema} | _content(endpoint.arguments)
    else:
        operation["parameters"] += [
            {"name": name, "in": "query", "schema": field}
            for name, field in schema["properties"].items()
        ]
    return operation | ({"security": []} if endpoint.path == _OPEN else {})


def _content(model: type[BaseModel]) -> Json:
    schema = {"$ref": _REFERENCE.format(model=model.__name__)}
    return {"content": {"application/json": {"schema": schema}}}


def _allow_nulls(schema: Json) -> None:
    """Let each optional field be null, which counts as left out."""
    for name, field in schema["properties"].items():
        if "type" in field and name not in schema.get("required", ()):
            field["type"] = [field["type"], "null"]
