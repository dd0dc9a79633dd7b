"""The replies to `app.describe` and `app.act`, which every service gives."""

from typing import Any, NotRequired

from typing_extensions import TypedDict


class Declaration(TypedDict):
    name: str
    description: str
    permission: str
    """The action's grade."""
    read_only: bool
    parameters: dict[str, Any]
    """The JSON Schema of the arguments."""
    result: NotRequired[dict[str, Any]]
    """The JSON Schema of the result, if the request named the action in `results`."""


class Description(TypedDict):
    protocol: int
    app: str
    summary: str
    revision: str
    state: dict[str, Any]
    actions: list[Declaration]


class Acted(TypedDict):
    app: str
    action_id: str
    accepted: bool
    settled: bool
    result: dict[str, Any]
    revision: str
