"""Everything that an app needs to import. docs/apps.md shows a whole app.

An app is a module: its docstring says what it is, `state(call)` what it holds, and each function
under `@action` what it can do.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_type_hints

from pydantic import Field

from yantrik.errors import YantrikError
from yantrik.host.paths import Paths
from yantrik.policy.rights import ACT
from yantrik.shell import output
from yantrik.surface import actions
from yantrik.surface.actions import Action, Grade
from yantrik.surface.callers import Caller
from yantrik.surface.wire import Json, NotFound, Refusal

__all__ = ["Arguments", "Call", "Field", "Grade", "Json", "NotFound", "Refusal", "action"]


_Run = Callable[["Call", Any], Mapping[str, object]]


@dataclass(frozen=True)
class Call:
    caller: Caller
    paths: Paths

    @property
    def home(self) -> Path:
        return Path.home()

    def clean(self, text: str) -> str:
        """Remove terminal escapes, turn markers and secrets, as for every result to a mind."""
        return output.clean(text, self.paths)


class Arguments(actions.Arguments):
    def vet(self, call: Call) -> None:
        """Raise `Refusal` here for what nobody should even be asked to approve."""


def action(grade: Grade) -> Callable[[_Run], Action[Call]]:
    """Declare `def name(call: Call, args: SomeArguments)` for the person and minds with `act`."""

    def declare(run: _Run) -> Action[Call]:
        model = get_type_hints(run).get("args")
        if not (isinstance(model, type) and issubclass(model, actions.Arguments)):
            raise YantrikError(f"declare it as: def {run.__name__}(call: Call, args: Arguments)")
        return actions.action(grade, ACT)(run)

    if not isinstance(grade, Grade):
        raise YantrikError("give each action a grade, as in: @action(Grade.SAFE)")
    return declare
