"""Wrapping a git hook that we cannot add a line of shell to, so that our hook runs first.

The hook moves to a folder beside its own, with links to its old neighbours. So it keeps its
name in $0, and paths that start from there lead where they did.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from yantrik.connect import blocks
from yantrik.connect.draft import Draft
from yantrik.connect.edits import need_writable
from yantrik.connect.ledger import Ledger
from yantrik.connect.plans import Change
from yantrik.connect.saved_files import back_up, keep_out_of_git
from yantrik.errors import YantrikError
from yantrik.host.files import write_whole

_SUFFIX = ".before-yantrik"
_WRAPPER = f"""\
#!/bin/sh
# Run the hook that was here. `yantrik disconnect git` puts it back.
hooks=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)
kept=$hooks{_SUFFIX}
for file in "$hooks"/* "$hooks"/.[!.]*; do
    name=${{file##*/}}
    [ "$name" = post-commit ] || [ ! -e "$file" ] || [ -e "$kept/$name" ] ||
        ln -s "../${{hooks##*/}}/$name" "$kept/$name" 2>/dev/null
done
[ ! -x "$kept/post-commit" ] || exec "$kept/post-commit" "$@"
"""


def kept_place(hook: Path) -> Path:
    return hook.parent.with_name(hook.parent.name + _SUFFIX) / hook.name


def can_unwrap(hook: Path) -> bool:
    """Return whether a hook is set aside, and nothing but our wrapper is in its place."""
    if not os.path.lexists(kept_place(hook)) or hook.is_symlink():
        return False
    if not hook.exists():
        return True
    blocks.remove(draft := Draft(hook, os.fsdecode(hook.read_bytes())), "git")
    return draft.text == _WRAPPER


@dataclass(frozen=True)
class Wrap:
    hook: Path
    lines: list[str]

    def preview(self, ledger: Ledger) -> Change:
        if os.path.lexists(kept := kept_place(self.hook)):
            raise YantrikError(f"{kept} is an earlier hook that was set aside. Move or delete it.")
        need_writable(self.hook.parent)
        return Change(self.hook, "wrap", self._wrapper().splices)

    def apply(self, ledger: Ledger) -> Change:
        change, kept = self.preview(ledger), kept_place(self.hook)
        backup = back_up(self.hook, self.hook.read_bytes()) if self.hook.is_file() else None
        kept.parent.mkdir(exist_ok=True)
        keep_out_of_git(kept.parent)
        self.hook.rename(kept)
        try:
            write_whole(self.hook, os.fsencode(self._wrapper().text))
            self.hook.chmod(0o755)
        except BaseException:
            kept.replace(self.hook)
            raise
        return change._replace(backup=backup)

    def _wrapper(self) -> Draft:
        blocks.put(draft := Draft(self.hook, _WRAPPER), "git", self.lines, at_top=True)
        return draft


@dataclass(frozen=True)
class Unwrap:
    hook: Path

    def preview(self, ledger: Ledger) -> Change:
        need_writable(self.hook.parent)
        return Change(self.hook, "restore")

    def apply(self, ledger: Ledger) -> Change:
        change, kept = self.preview(ledger), kept_place(self.hook)
        kept.replace(self.hook)
        ledger.files.pop(self.hook, None)
        (kept.parent / ".gitignore").unlink(missing_ok=True)
        for file in list(kept.parent.iterdir()):
            home = self.hook.with_name(file.name)
            if file.is_symlink() and file.readlink() == Path("..", home.parent.name, file.name):
                file.unlink()
            elif not os.path.lexists(home):  # the hook wrote it beside itself
                file.rename(home)
        if not any(kept.parent.iterdir()):
            kept.parent.rmdir()
        return change
