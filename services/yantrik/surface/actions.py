"""A capability is an action: declared once, with its description, grade and needed grant."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from types import ModuleType
from typing import (
    Annotated,
    Any,
    Concatenate,
    Generic,
    Protocol,
    TypeVar,
    cast,
    get_type_hints,
    runtime_checkable,
)

from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, TypeAdapter, ValidationError

from yantrik.contracts.surface import Declaration
from yantrik.host.validation import explain
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Json, Refusal

Context = TypeVar("Context")
Model = TypeVar("Model", bound=BaseModel)

SecretText = Annotated[str, Field(repr=False, json_schema_extra={"writeOnly": True})]
"""An argument that no adapter may take from a command line."""


class Grade(StrEnum):
    SAFE = "safe"
    STANDARD = "standard"
    SENSITIVE = "sensitive"
    DANGEROUS = "dangerous"

    @property
    def rank(self) -> int:
        return list(Grade).index(self)


class Arguments(BaseModel):
    """The base of every action's arguments. Types are checked, never guessed."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


def parse(model: type[Model], untrusted: Json, noun: str = "argument") -> Model:
    """Check arguments against their model. A null counts as left out."""
    try:
        return model.model_validate({k: v for k, v in untrusted.items() if v is not None})
    except ValidationError as error:
        raise Refusal(explain(error, model, noun)) from None


@dataclass(frozen=True)
class Action(Generic[Context]):
    name: str
    description: str
    grade: Grade
    grant: frozenset[str]  # the caller needs any one of these
    arguments: type[Arguments]
    result: Any  # the function's return type: a TypedDict, or Json in an app that declares none
    parts: dict[str, type]  # the function's parameters after `args`, which its service supplies
    run: Callable[Concatenate[Context, Any, ...], Json]

    @cached_property
    def declaration(self) -> Declaration:
        return {
            "name": self.name,
            "description": self.description,
            "permission": self.grade.value,
            "read_only": self.grade is Grade.SAFE,
            "parameters": self.arguments.model_json_schema(),
        }

    @cached_property
    def declaration_with_result(self) -> Declaration:
        try:
            schema = TypeAdapter(self.result).json_schema()
        except PydanticUserError:  # the person's own app may name a type that has no schema
            schema = {"type": "object"}
        return {**self.declaration, "result": schema}


def action(
    grade: Grade, grant: str | frozenset[str] = frozenset()
) -> Callable[[Callable[Concatenate[Context, Any, ...], Mapping[str, object]]], Action[Context]]:
    """Declare `def name(context, args: SomeArguments)` as an action; its docstring describes it.

    With no grant, only the person may call it.
    """
    needs = frozenset({grant}) if isinstance(grant, str) else grant

    def declare(
        run: Callable[Concatenate[Context, Any, ...], Mapping[str, object]],
    ) -> Action[Context]:
        types = get_type_hints(run)
        parameters = list(inspect.signature(run).parameters)
        return Action(
            name=run.__name__,
            description=" ".join((run.__doc__ or "").split()),
            grade=grade,
            grant=needs,
            arguments=types["args"],
            result=types.get("return", Json),
            parts={name: types[name] for name in parameters[2:] if name in types},
            run=cast(Any, run),
        )

    return declare


def declared_in(modules: Iterable[ModuleType]) -> dict[str, Action[Any]]:
    found = (value for module in modules for value in vars(module).values())
    return {value.name: value for value in found if isinstance(value, Action)}


@dataclass(frozen=True)
class Health:
    ok: bool
    summary: str
    warning: str = ""  # a problem that does not stop the service


class App(Protocol):
    """What a service gives the server."""

    name: str
    summary: str

    @property
    def actions(self) -> Mapping[str, Action[Any]]: ...

    @property
    def revision(self) -> str:
        """A value that changes whenever the state does."""

    def state(self, caller: Caller) -> Json:
        """Return the part of the state that this caller may see."""

    def run(self, action: Action[Any], caller: Caller, args: Arguments) -> Json: ...

    def frozen(self) -> AbstractContextManager[object]:
        """Keep others' changes out between the check of `expect_revision` and the action."""

    def health(self) -> Health:
        """Report the app's health. A stuck app blocks here, so systemd's watchdog restarts it."""

    def close(self) -> None: ...


@runtime_checkable
class Gated(Protocol):
    """An app in which holding the grant is not always enough."""

    def permit(
        self, action: Action[Any], caller: Caller, args: Arguments, approval: str | None
    ) -> None:
        """Raise unless this exact call may run now. This spends the approval."""
