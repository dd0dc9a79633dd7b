"""The results of the actions on a project: its branches and its patterns."""

from typing import Literal

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import Read, ShownFix, ShownMemory

Purpose = Literal["setup", "build", "test", "lint", "run"]


class NotedCheckout(TypedDict):
    branches: list[str]
    """The project's open branches that have memories, for the caller to look up in git."""


class ShownBranch(TypedDict):
    name: str
    state: Literal["open", "dropped"]
    memories: int
    at: str


class Branches(Read):
    branches: list[ShownBranch]


class BranchDiff(TypedDict):
    memory: ShownMemory
    replaces: ShownMemory | None
    """The main line's fact that it clashes with."""


class BranchDiffs(Read):
    memories: list[BranchDiff]


class SettledBranch(TypedDict):
    branch: str
    ids: list[str]


class Pattern(TypedDict):
    purpose: Purpose
    command: str
    folder: str
    """Within the project; empty for its top."""
    successes: int
    failures: int
    at: str
    """When it last passed."""


class Patterns(Read):
    patterns: list[Pattern]
    withdrawn: int
    """How many commands used to pass and now fail."""
    fixes: list[ShownFix]
    """Those that have worked more than once."""
