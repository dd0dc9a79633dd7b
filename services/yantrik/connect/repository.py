"""Asking git about the repository of the current folder."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from yantrik.errors import YantrikError


class Repository(NamedTuple):
    top: Path
    common: Path  # the git folder, which its worktrees share
    hook: Path

    def holds(self, path: Path) -> bool:
        """Return whether the path is in the work tree, and so could be committed."""
        return path.is_relative_to(self.top) and not path.is_relative_to(self.common)

    def ignores(self, path: Path) -> bool:
        """Return whether git ignores the path. It never ignores a tracked file."""
        return _git("-C", str(self.top), "check-ignore", "--quiet", str(path)).returncode == 0


def current() -> Repository:
    if not shutil.which("git"):
        raise YantrikError("git is not installed. Install it, and run this again.")
    top = _place("--show-toplevel")
    return Repository(
        top, _place("--git-common-dir"), _place("--git-path", "hooks") / "post-commit"
    )


def _place(*question: str) -> Path:
    done = _git("rev-parse", *question)
    if done.returncode:
        said = os.fsdecode(done.stderr).partition("\n")[0].removeprefix("fatal: ")
        raise YantrikError(f"git says: {said}. Run this in the work tree of a repository.")
    return Path(os.fsdecode(done.stdout).removesuffix("\n")).resolve()


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], capture_output=True, check=False)
