"""The memory service in this process, so that a test can watch it or stop it at any step."""

import os
import shutil
import threading
from contextlib import closing, contextmanager

import pytest

from yantrik.host.paths import Paths
from yantrik.host.settings import Settings
from yantrik.memory.app import MemoryApp
from yantrik.surface.actions import parse
from yantrik.surface.callers import PERSON


def opened(home):
    return closing(MemoryApp(Paths(False, home, home, home / "state", home / "run"), Settings()))


def act(app, name, /, **args):
    action = app.actions[name]
    return app.run(action, PERSON, parse(action.arguments, args))


class Direct:
    """Calls an action by its name, as the person: Direct(app).recall(query="...")."""

    def __init__(self, app):
        self._app = app

    def __getattr__(self, name):
        return lambda **args: act(self._app, name, **args)


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@contextmanager
def kills(home, *more_steps):
    """Give a list, and fill it with copies of `home` as a kill at each step would leave it.

    A step is a call by this thread that moves, removes or syncs a file. `more_steps` adds others,
    each as (owner, name). A step is copied only if the files' names are new, or with `more_steps`
    their sizes.
    """
    copies, seen, me = [], set(), threading.get_ident()

    def copying_first(step):
        def stepping(*args, **options):
            if threading.get_ident() == me:
                files = frozenset(
                    (path, more_steps and path.stat().st_size) for path in home.rglob("*")
                )
                if files not in seen:
                    seen.add(files)
                    copies.append(shutil.copytree(home, home.with_name(f"killed{len(seen)}")))
            return step(*args, **options)

        return stepping

    steps = [(os, name) for name in ("rename", "replace", "unlink", "fsync")]
    with pytest.MonkeyPatch.context() as patched:
        for owner, name in (*steps, *more_steps):
            patched.setattr(owner, name, copying_first(getattr(owner, name)))
        yield copies
