"""`yantrik mind run`: the person's half. Root's half is privileged/confinement."""

import json
import os
import pwd
import signal
import subprocess
import sys
from pathlib import Path

import click

from yantrik.cli import sudo
from yantrik.errors import YantrikError
from yantrik.hooks import agents
from yantrik.hooks.events import is_opted_out
from yantrik.host.paths import Paths, locate
from yantrik.policy.rights import spell_name
from yantrik.privileged import confinement

_TERMINAL_VARIABLES = ("COLORTERM", "LANG", "LANGUAGE", "LC_ALL", "NO_COLOR", "TERM", "TZ")


@click.command()
@click.argument("name")
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    default=".",
    help="The folder that the mind may read and write. Default: the current one.",
)
@click.option("--password-stdin", is_flag=True, help="Take the password from stdin's first line.")
def run(name: str, command: tuple[str, ...], project: Path, password_stdin: bool) -> None:
    """Run an agent as a mind, in a sandbox under its own uid.

    It gets the project folder, a home of its own, the network and YANTRIK_TOKEN. It sees nothing
    else of yours, so it cannot get round its grants. An agent that you have connected keeps its
    hooks and MCP entry. This asks for your password, and ends with the command's exit code.

    \b
      yantrik mind run coder --project ~/api -- bash
    """
    from yantrik.host.settings import find_person, load

    paths = locate()
    if not paths.system:
        raise YantrikError(
            "A sandbox needs the system's services, which the image and the Debian package have. "
            "Under 'yantrik up', start the agent yourself with its token in YANTRIK_TOKEN."
        )
    uid, config = find_person(paths, load(paths, own_file=False))
    paths = paths._replace(own_config=config)
    check_project(project, uid, Path(pwd.getpwuid(uid).pw_dir), paths)
    sudo.insist_on_password()
    variables = {key: os.environ[key] for key in _TERMINAL_VARIABLES if key in os.environ}
    agents, opted_out = agents_of(name, command[0], paths), is_opted_out(str(project))
    request = confinement.Request(
        name, list(command), str(project), uid, variables, agents, opted_out
    )
    sys.exit(_hand_to_root(request, piped=password_stdin or not _has_terminal()))


def agents_of(mind: str, program: str, paths: Paths) -> dict[str, bool]:
    """Return the coding agents that the mind or program is named for, and which are connected."""
    named = (spell_name(mind), Path(program).name)
    return {name: paths.token_file(name).exists() for name in agents.names() if name in named}


def check_project(project: Path, person: int, home: Path, paths: Paths) -> None:
    """Refuse a folder that would hand over more than a project."""

    def refuse(why: str) -> YantrikError:
        return YantrikError(
            f"{project} cannot be a mind's project: {why}. Choose another with --project."
        )

    if _holds(project, home):
        raise refuse("it would give the mind your whole home folder")
    # Under /run, the live system has second views of the home folder and the state.
    for private in (paths.own_config, paths.machine_config, paths.state, paths.run.parent):
        if _holds(project, private) or _holds(private, project):
            raise refuse(f"minds are kept out of {private}")
    if project.stat().st_uid != person:
        raise refuse("it belongs to another account")
    if not str(project).isprintable():
        raise refuse("its name has a character that cannot be printed")


def _holds(outer: Path, inner: Path) -> bool:
    """Return whether `outer` contains `inner`, by inode, so that links and mounts hide nothing."""
    above = {inner.resolve(), *inner.resolve().parents, *inner.parents}
    return outer.exists() and any(path.exists() and path.samefile(outer) for path in above)


def _hand_to_root(request: confinement.Request, *, piped: bool) -> int:
    # Not as arguments, which sudo would log: a command may hold a prompt or a key.
    with os.fdopen(os.memfd_create("request"), "w") as file:
        json.dump(request, file)
        file.flush()
        where = str(os.getpid()), str(file.fileno())
        command = sudo.sudo(confinement.__name__, *where, piped=piped)
        signal.signal(signal.SIGINT, lambda *_: None)  # root's half handles Ctrl-C, and cleans up
        status = subprocess.run(command, check=False).returncode
    return status if status >= 0 else 128 - status


def _has_terminal() -> bool:
    """Return whether sudo can ask on a terminal, which leaves a piped stdin to the command."""
    try:
        os.close(os.open("/dev/tty", os.O_RDWR))
    except OSError:
        return False
    return True
