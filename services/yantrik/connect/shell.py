"""The block in ~/.bashrc and ~/.zshrc that loads record.bash."""

import os
import shlex
from functools import partial
from pathlib import Path

from yantrik.connect import blocks, programs
from yantrik.connect.edits import Edit, mentions
from yantrik.connect.ledger import Ledger
from yantrik.connect.plans import Plan
from yantrik.errors import YantrikError
from yantrik.host.homes import chosen_folder

# People's ~/.bashrc files name this path, so the script cannot move.
_SCRIPT = Path(__file__).parents[1] / "capture" / "install" / "record.bash"
# The package's link to it, which outlasts a change of Python's version.
_LINK = Path("/usr/share/yantrik/record.bash")


class Shell:
    title = "bash and zsh"

    def found(self) -> bool:
        return bool(_in_use())

    def hooked(self) -> bool:
        return any(mentions(path, "yantrik-hook") for path in _start_files().values())

    def connecting(self, ledger: Ledger) -> Plan:
        if not _in_use():
            raise YantrikError(
                "Only bash and zsh can be connected, and there is no ~/.bashrc or ~/.zshrc. "
                "Make the one for your shell, and run this again."
            )
        script = shlex.quote(str(_LINK if _LINK.resolve() == _SCRIPT.resolve() else _SCRIPT))
        lines = [
            f"_yantrik_hook() {{ {programs.hook_command('shell')}; }}",
            f"[ ! -r {script} ] || . {script}",
        ]
        steps = [Edit(path, partial(blocks.put, name="shell", lines=lines)) for path in _in_use()]
        return Plan(steps, ["Open a new terminal. Start a command with a space to keep it out."])

    def disconnecting(self, ledger: Ledger) -> Plan:
        paths = dict.fromkeys([*_start_files().values(), *ledger.files])
        remove = partial(blocks.remove, name="shell")
        return Plan([Edit(path, remove, removing=True) for path in paths if path.is_file()])


def _start_files() -> dict[str, Path]:
    return {"bash": Path.home() / ".bashrc", "zsh": chosen_folder("ZDOTDIR") / ".zshrc"}


def _in_use() -> list[Path]:
    login = Path(os.environ.get("SHELL", "")).name
    return [path for shell, path in _start_files().items() if path.is_file() or shell == login]
