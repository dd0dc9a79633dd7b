"""The post-commit hook of the current repository."""

import os
import re
from functools import partial
from pathlib import Path

from yantrik.connect import blocks, programs, repository, wrapper
from yantrik.connect.draft import Draft
from yantrik.connect.edits import Edit, mentions, read_bytes
from yantrik.connect.ledger import Ledger
from yantrik.connect.plans import Plan, Step
from yantrik.connect.repository import Repository
from yantrik.errors import YantrikError
from yantrik.hooks.events import OPT_OUT, is_opted_out

# In the git folder. Hooks can be shared, and only a repository that has this is recorded.
_MARKER = "yantrik-connected"
_SEED = "#!/bin/sh\n# Made by yantrik.\n"
_IF_CONNECTED = f'[ ! -e "$(git rev-parse --git-common-dir)/{_MARKER}" ] ||'
_QUIETLY = "</dev/null >/dev/null 2>&1 || :"
_BLOCK = blocks.opening_line("git")
_SHELL_SCRIPT = re.compile(rb"#! *\S*/(env +)?(ba|da|k|z)?sh( [^\r\n]*)?\n")
# Such a script is really in another language, to which it hands itself over.
_RUNS_ITSELF = re.compile(rb"\bexec\b.*\$\{?0\}?(?!\"?\))")
_REMOVE_BLOCK = partial(blocks.remove, name="git")


class Git:
    title = "This git repository"

    def found(self) -> bool:
        try:
            repository.current()
        except YantrikError:
            return False
        return True

    def hooked(self) -> bool:
        if not self.found():
            return False
        here = repository.current()
        return (here.common / _MARKER).exists() and mentions(here.hook, "yantrik-hook")

    def connecting(self, ledger: Ledger) -> Plan:
        here = repository.current()
        steps = [*_hook_steps(here), Edit(here.common / _MARKER, _mark)]
        ledger.repositories[here.common] = sorted({here.hook, *_take_hooks(here, ledger)})
        once = f" once {OPT_OUT} is gone" if is_opted_out(str(here.top)) else ""
        return Plan(steps, [f"Commits in {here.top} are recorded{once}. git has no trust step."])

    def disconnecting(self, ledger: Ledger) -> Plan:
        here = repository.current()
        hooks = {here.hook, *_take_hooks(here, ledger)}.difference(*ledger.repositories.values())
        steps = [step for hook in sorted(hooks) for step in _unhook_steps(hook)]
        steps.append(Edit(here.common / "info/exclude", _REMOVE_BLOCK, removing=True))
        steps.append(Edit(here.common / _MARKER, _unmark, removing=True, disposable=True))
        notes = [
            f"The earlier hook stays at {kept}, since {hook} has been changed."
            for hook in sorted(hooks)
            if os.path.lexists(kept := wrapper.kept_place(hook)) and not wrapper.can_unwrap(hook)
        ]
        # One that is missing may only have moved, so it still counts.
        if others := ", ".join(map(str, ledger.repositories)):
            notes.append(f"Still connected: {others}. If they are gone: yantrik mind remove git")
        return Plan(steps, notes, shares_mind=bool(others))


def _mark(draft: Draft) -> None:
    """Write the marker. It names its folder, so that a repository is recognised after a move."""
    draft.splice(0, len(draft.text), f"{draft.path.parent}\n")


def _unmark(draft: Draft) -> None:
    draft.splice(0, len(draft.text))


def _take_hooks(here: Repository, ledger: Ledger) -> list[Path]:
    """Remove this repository from the ledger, and return the hooks that it had there."""
    earlier = Path(os.fsdecode(read_bytes(here.common / _MARKER) or b"").removesuffix("\n"))
    if not (earlier / _MARKER).exists():  # moved, not copied
        ledger.repositories.pop(earlier, None)
    return ledger.repositories.pop(here.common, [])


def _hook_steps(here: Repository) -> list[Step]:
    hook, exists = here.hook, os.path.lexists(here.hook)
    if hook.parent.exists() and not hook.parent.is_dir():
        raise YantrikError(f"Hooks are off: core.hooksPath is {hook.parent}. Unset it first.")
    if not mentions(hook, _BLOCK) and mentions(hook, "yantrik-hook git"):
        return []  # the person has added the call
    committable = here.holds(hook) and not here.ignores(hook)
    if committable and exists:
        raise YantrikError(
            f"{hook} is one of the project's files, where this machine's paths do not belong. "
            f"Have it run this, then connect again: {_IF_CONNECTED} yantrik-hook git {_QUIETLY}"
        )
    lines = [_IF_CONNECTED, f"    {programs.hook_command('git')} {_QUIETLY}"]
    if exists and not _takes_a_block(hook):
        return [wrapper.Wrap(hook, lines)]
    # At the top, since the script may end in `exit` or `exec`.
    add = partial(blocks.put, name="git", lines=lines, at_top=True)
    return [*([_exclusion(here)] if committable else []), Edit(hook, add, seed=_SEED, mode=0o755)]


def _takes_a_block(hook: Path) -> bool:
    if hook.is_symlink():
        return False
    content = read_bytes(hook) or b""
    if _BLOCK.encode() in content:
        return True
    is_shell = _SHELL_SCRIPT.match(content) and not _RUNS_ITSELF.search(content)
    return bool(is_shell) and os.access(hook, os.X_OK)


def _exclusion(here: Repository) -> Edit:
    pattern = re.sub(r"[][*?\\]", r"\\\g<0>", f"/{here.hook.relative_to(here.top)}")
    return Edit(here.common / "info/exclude", partial(blocks.put, name="git", lines=[pattern]))


def _unhook_steps(hook: Path) -> list[Step]:
    if wrapper.can_unwrap(hook):
        return [wrapper.Unwrap(hook)]
    if not mentions(hook, _BLOCK):
        return []
    return [Edit(hook, _REMOVE_BLOCK, removing=True, seed=_SEED, disposable=True)]
