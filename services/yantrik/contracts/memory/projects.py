"""The results of the actions on a project: its branches and its patterns."""

from typing import Literal

from typing_extensions import TypedDict

from yantrik.contracts.memory.records import FixOutcome, Read, ShownFix, ShownMemory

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


class ShownProject(TypedDict):
    path: str
    """The one that was last worked in."""
    other_paths: list[str]
    memories: int
    fixes: int
    at: str | None
    """Of its last activity or fix."""


class Projects(Read):
    projects: list[ShownProject]
    total: int


class HandoffLine(TypedDict):
    text: str
    day: str
    writer: str
    flags: list[str]


class HandoffParts(Read):
    branch: str | None
    """The one that was last worked on, unless that is the main line."""
    last_session: list[HandoffLine]
    failing: list[HandoffLine]
    left_to_do: list[HandoffLine]
    git_since: list[HandoffLine]


class ProjectDecisions(Read):
    memories: list[ShownMemory]
    total: int


class ProjectFix(ShownFix):
    outcome: FixOutcome


class ProjectFixes(Read):
    fixes: list[ProjectFix]
    total: int
