"""Working out whether a git branch was merged or given up, even after it has been deleted."""

from __future__ import annotations

from yantrik.host.checkouts import Checkout, read
from yantrik.host.git import Git

_MOVING = "checkout: moving from "
_WORK = ("commit", "cherry-pick", "revert", "am:")
_LOOKED_BACK = "300"  # commits of the main line
_PLAIN_PATCH = ("-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames")


class Unknown(Exception):
    """git gave no answer in time."""


def fate_of(checkout: Checkout, name: str, deadline: float) -> str | None:
    """Return "merge", "drop", or None while the branch is open or this checkout cannot tell."""
    left_at, has_work = _history(checkout, name)
    existing = checkout.commit_of(f"refs/heads/{name}")
    remote, main = checkout.commit_of(f"refs/remotes/origin/{name}"), checkout.main_line
    refs = (f"refs/heads/{main}", f"refs/remotes/origin/{main}")
    if not (tip := existing or left_at or remote) or not main:
        return None
    try:
        for target in dict.fromkeys(filter(None, map(checkout.commit_of, refs))):
            if _is_merged(checkout.top, tip, target, has_work, deadline):
                return "merge"
    except Unknown:
        return None
    return "drop" if left_at and not (existing or remote) else None


def _history(checkout: Checkout, name: str) -> tuple[str | None, bool]:
    """Return from the reflogs the commit at which the branch was last left, and if it had work."""
    own = read(f"{checkout.common}/logs/refs/heads/{name}").splitlines()
    has_work = any(line.partition("\t")[2].startswith(_WORK) for line in own)
    left_at, is_on_it = None, False
    for line in read(f"{checkout.own}/logs/HEAD").splitlines():
        before, what = line.partition(" ")[0], line.partition("\t")[2]
        if what.startswith(_MOVING):
            old, _, new = what.removeprefix(_MOVING).partition(" to ")
            left_at, is_on_it = before if old == name else left_at, new == name
        elif what.startswith(f"Branch: renamed refs/heads/{name} "):
            left_at, is_on_it = None, False  # it lives on under another name
        has_work |= (is_on_it and what.startswith(_WORK)) or what.startswith(f"merge {name}:")
    return left_at, has_work


def _is_merged(top: str, tip: str, target: str, has_work: bool, deadline: float) -> bool:
    def git(*arguments: str) -> str:
        if (output := Git(top, *arguments).output(deadline)) is None:
            raise Unknown
        return output

    base = git("merge-base", tip, target).strip()
    if base == tip:  # but so is a branch that nothing was ever committed to
        parents = git("log", "--merges", "-n", _LOOKED_BACK, "--format=%P", target).splitlines()
        return has_work or any(tip in both.split()[1:] for both in parents)
    if base == target:
        return False
    wanted = _changes(git("diff", *_PLAIN_PATCH, base, tip))
    log = git("log", "-p", *_PLAIN_PATCH, "-n", _LOOKED_BACK, "--format=%x00", f"{base}..{target}")
    is_squashed = any(wanted == _changes(patch) for patch in log.split("\0")[1:])
    return bool(wanted) and (is_squashed or "+" not in git("cherry", target, tip).split())


def _changes(patch: str) -> list[str]:
    """Return the file names and changed lines, which stay the same wherever a patch lands."""
    return [line for line in patch.split("\n") if line.startswith(("+", "-", "Binary files"))]
