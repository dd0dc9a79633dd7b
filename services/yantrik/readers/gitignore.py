"""Git's ignore rules, for a walk that never enters an ignored folder."""

import os
import re
import warnings
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

_MAX_BYTES = 1 << 20
# pathspec lets a pattern match all that is under a folder, so "!docs" would bring back the ignored
# files in it. With this mark after both pattern and path, it matches only the entry itself.
_END = "\0"
_TRAILING_SPACES = re.compile(r"(?<![\\ ]) ++$")


class _Pattern(NamedTuple):
    ignores: bool
    only_folders: bool
    by_name: bool  # otherwise by its path from the ignore file's folder
    regex: str


class _Run(NamedTuple):
    """Neighbouring patterns of one sign, joined so that a file takes one match and not hundreds."""

    ignores: bool
    only_folders: bool
    by_name: bool
    regex: re.Pattern[str]


class Rules(NamedTuple):
    """The ignore files that apply in one folder, strongest first, each with its folder's length."""

    files: tuple[tuple[int, tuple[_Run, ...]], ...] = ()

    def within(self, folder: str, *, is_top: bool, has_file: bool) -> "Rules":
        """Return the rules for a folder, whose path ends in "/". A repository starts anew."""
        files = self.files
        if is_top:
            files = ((len(folder), _read(_exclude_file(Path(folder)))),)
        if has_file:
            files = ((len(folder), _read(Path(folder, ".gitignore"))), *files)
        return Rules(files)

    def ignore(self, path: str, name: str, *, is_folder: bool) -> bool:
        for start, runs in self.files:
            for ignores, only_folders, by_name, regex in runs:
                applies = is_folder or not only_folders
                if applies and regex.match((name if by_name else path[start:]) + _END):
                    return ignores
        return False


def rules_above(root: Path) -> Rules:
    """Return the rules from the top of root's repository down to its parent.

    If they ignore root itself, there are none: the person asked for that folder by name.
    """
    line = [root, *root.parents]
    top = next((n for n, folder in enumerate(line) if os.path.lexists(folder / ".git")), 0)
    rules = Rules()
    for n in range(top, 0, -1):
        rules = rules.within(f"{line[n]}/".replace("//", "/"), is_top=n == top, has_file=True)
        if rules.ignore(str(line[n - 1]), line[n - 1].name, is_folder=True):
            return Rules()
    return rules


def _exclude_file(top: Path) -> Path:
    """In a linked worktree or a submodule, .git is a file that names the real folder."""
    git = top / (_text(top / ".git").removeprefix("gitdir:").strip() or ".git")
    return git / _text(git / "commondir").strip() / "info/exclude"


def _text(path: Path) -> str:
    if not path.is_file() or path.is_symlink():
        return ""
    with path.open("rb") as file:
        return os.fsdecode(file.read(_MAX_BYTES)).removeprefix("\ufeff")


def _read(path: Path) -> tuple[_Run, ...]:
    return _compiled(_text(path))


@lru_cache(maxsize=1024)
def _compiled(text: str) -> tuple[_Run, ...]:
    """Return the file's patterns, last first."""
    runs = list[_Run]()
    with warnings.catch_warnings(action="ignore"):  # Python's, about sets such as [[a]
        patterns = filter(None, map(_pattern, reversed(re.split(r"\r?\n", text))))
        for _, same_sign in groupby(patterns, key=lambda pattern: pattern.ignores):
            kinds = groupby(sorted(same_sign), key=lambda pattern: pattern[:3])
            for (ignores, only_folders, by_name), alike in kinds:
                joined = re.compile("|".join(pattern.regex for pattern in alike))
                runs.append(_Run(ignores, only_folders, by_name, joined))
    return tuple(runs)


def _pattern(line: str) -> _Pattern | None:
    line = _TRAILING_SPACES.sub("", line)
    glob = line.removeprefix("!").removesuffix("/")
    if not glob.strip("/") or line.startswith("#"):
        return None
    whole = f"/{glob.removeprefix('/')}{'/*' if glob.endswith('/**') else ''}{_END}"
    try:
        regex = GitIgnoreSpec.from_lines([whole]).patterns[0].regex
    except (ValueError, re.error):
        return None  # Git passes over a malformed pattern too
    if regex is None:
        return None
    unnamed = re.sub(r"\(\?P<\w+>", "(?:", regex.pattern)
    return _Pattern(not line.startswith("!"), line.endswith("/"), "/" not in glob, unnamed)
