"""Telling the memory how a repository stands: what it is, its latest commits, its branches' fates.

The memory service cannot read the person's folders, so hooks, commands and `yantrik mcp` do this.
"""

from __future__ import annotations

import time

from yantrik.errors import YantrikError
from yantrik.hooks.events import is_opted_out
from yantrik.host.checkouts import Checkout
from yantrik.host.git import Git
from yantrik.host.projects import project_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from yantrik.surface.wire import Json

    Act = Callable[[str, Json], Json]

_PATIENT_SECONDS = 10
_MAY_HAND_OFF = ("briefing", "recall", "answer")
_BY_BRANCH = (*_MAY_HAND_OFF, "remember", "correct")
_COMMITS, _FILES, _CHARACTERS = 30, 200, 200


def arguments(act: Act, folder: str, action: str) -> Json:
    """Report the checkout. Return `project`, and `branch` if the action takes the current one."""
    try:
        branch = report(act, folder, _PATIENT_SECONDS, news=action in _MAY_HAND_OFF)
    except YantrikError:  # the action itself will say why, if it matters
        branch = None
    project = {"project": project_of(folder)}
    return project | {"branch": branch} if branch and action in _BY_BRANCH else project


def report(act: Act, folder: str, seconds: float, *, news: bool) -> str | None:
    """Note the checkout at `folder`, settle its ended branches, and return the branch it is on."""
    if (checkout := Checkout.at(folder)) is None or is_opted_out(folder):
        return None
    deadline = time.monotonic() + seconds
    noted: Json = {"checkout": checkout.identity(seconds / 2)}
    if news:
        noted["news"] = _news(checkout, deadline)
    if others := [
        name for name in act("note_checkout", noted)["branches"] if name != checkout.current
    ]:
        from yantrik.hooks.branches import fate_of

        for name in others:
            if fate := fate_of(checkout, name, deadline):
                act(f"{fate}_branch", {"project": noted["checkout"]["path"], "branch": name})
    return checkout.branch


def _news(checkout: Checkout, deadline: float) -> Json:
    log = Git(checkout.top, "log", f"-{_COMMITS}", "--format=%ct %H %s", "--no-show-signature")
    status = Git(checkout.top, "status", "--porcelain", "--no-renames", "--ignore-submodules")
    rows = (line.split(" ", 2) for line in (log.output(deadline) or "").splitlines())
    commits = [
        {"at": float(row[0]), "hash": row[1], "subject": row[2][: 10 * _CHARACTERS]}
        for row in rows
        if len(row) == 3 and row[0].isdecimal()
    ]
    changed = [line[3:][:_CHARACTERS] for line in (status.output(deadline) or "").splitlines()]
    return {"current": checkout.current or "", "commits": commits, "changed": changed[:_FILES]}
