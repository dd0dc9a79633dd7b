"""Result types: every action has one, and the checks and the reference follow it."""

from typing import Literal, NotRequired, get_args

import pytest
from typing_extensions import TypedDict, is_typeddict

from reference.actions import APPS, actions_of
from reference.results import Shapes
from tests.support.results import check_result
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.wire import Json


class Book(TypedDict):
    title: str
    description: str
    lent_to: str | None
    """Who has it."""


class Match(Book):
    score: float


class Found(TypedDict):
    matches: list[Match]
    best: Book | None
    order: NotRequired[Literal["new", "old"]]


class Closed(TypedDict):
    until: str


def returning(result):
    def search(call, args: Arguments) -> result:
        return {}

    return action(Grade.SAFE)(search)


def is_typed(declared):
    result = declared.result
    return all(map(is_typeddict, [result] if is_typeddict(result) else get_args(result) or [None]))


@pytest.mark.parametrize("app", APPS)
def test_every_shipped_action_declares_its_result(app):
    untyped = [name for name, declared in actions_of(app).items() if not is_typed(declared)]
    assert not untyped, "Give each a TypedDict from yantrik.contracts as its return type"


def test_the_search_for_untyped_results_finds_one():
    results = [Json, dict, Found | Json, Found, Found | Closed]
    assert [is_typed(returning(result)) for result in results] == [False, False, False, True, True]


@pytest.mark.parametrize("wrong", [{}, {"accepted": 1}, {"accepted": True, "more": 1}])
def test_the_tests_refuse_a_result_that_differs_from_its_type(wrong):
    check_result("grants", "accept_loss", {"accepted": True})
    with pytest.raises(AssertionError, match="grants accept_loss does not return its declared"):
        check_result("grants", "accept_loss", wrong)


def test_a_type_that_has_no_schema_is_declared_as_any_object():
    class Unknown: ...

    assert returning(Unknown).declaration_with_result["result"] == {"type": "object"}


def test_the_reference_writes_each_shape_once():
    book, closed = "[Book](#book-test_results)", "[Closed](#closed-test_results)"
    shapes = Shapes([Found, Closed, Closed])
    assert shapes.returns(Found) == (
        "Returns `matches`: list ([Match](#match-test_results)); "
        f"`best`: {book} or null; `order?`: `new`, `old`."
    )
    assert Shapes([Book]).returns(Book).startswith("| Returns | Holds | Meaning |")
    assert shapes.returns(Closed) == f"Returns {closed}."
    rest = "\n".join(shapes.remaining())
    assert [line.split()[1] for line in rest.splitlines() if "###" in line] == [
        "Book",
        "Closed",
        "Match",
    ]
    assert "| `title`, `description` | text | |\n| `lent_to` | text or null | Who has it. |" in rest
    assert f"| The fields of {book} | | |\n| `score` | number | |" in rest
