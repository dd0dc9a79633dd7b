"""The transient systemd unit in which a mind runs."""

import os
import pwd
import re
import secrets
import select
import shlex
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from yantrik.errors import YantrikError
from yantrik.hooks.events import OPT_OUT
from yantrik.host.paths import SYSTEM_RUN, SYSTEM_STATE
from yantrik.privileged.confinement import Request

_ROOTS = Path("/run/yantrik-roots")
_TOKEN = "/run/token"  # inside the sandbox
_INTERRUPTED = 128 + signal.SIGINT

_SETTINGS = (
    # An empty root with only these in it, and no system bus.
    f"BindReadOnlyPaths=/etc /usr -/opt {SYSTEM_RUN}",
    f"BindPaths=-{SYSTEM_STATE}/spool",
    "MountAPIVFS=yes",
    "TemporaryFileSystem=/dev/shm:mode=1777",
    "StateDirectoryMode=0700",
    # Behave as a command does in a shell.
    "IgnoreSIGPIPE=no",
    "OOMPolicy=continue",
    "SendSIGHUP=yes",
    "TimeoutStopSec=5s",
    # When memory runs out, the agent goes before the services do.
    "OOMScoreAdjust=200",
    # Unlike a service it keeps the network, and writable code for the likes of Node.js.
    "CapabilityBoundingSet=",
    "LockPersonality=yes",
    "NoNewPrivileges=yes",
    "PrivateDevices=yes",
    "PrivateIPC=yes",
    "PrivateTmp=yes",
    "ProtectClock=yes",
    "ProtectControlGroups=yes",
    "ProtectHostname=yes",
    "ProtectKernelLogs=yes",
    "ProtectKernelModules=yes",
    "ProtectKernelTunables=yes",
    "ProtectProc=invisible",
    "ProtectSystem=strict",
    "RestrictAddressFamilies=AF_INET AF_INET6 AF_NETLINK AF_UNIX",
    "RestrictNamespaces=yes",
    "RestrictRealtime=yes",
    "RestrictSUIDSGID=yes",
    "SystemCallArchitectures=native",
    "SystemCallErrorNumber=EPERM",
    "SystemCallFilter=@system-service @sandbox",
)

# The shell stays as the parent, because systemd reports death by some signals as success.
_LAUNCHER = """\
echo >/run/started
command -v -- "$1" >/dev/null || {
    printf 'Error: %s is not in the sandbox, which has /usr, /opt, the project and %s.\\n' \\
        "$1" "the mind's own ~/.local/bin" >&2
    exit 127
}
PREPARE
trap : INT QUIT
(exec "$@")
"""


def make_account(uid: int) -> None:
    """Give the mind's uid an account: systemd and most agents need one, and it reserves the uid."""
    line = f'u {_account(uid)} {uid} "Yantrik mind" {_home(uid)} /bin/bash'
    if _name_of(uid) is None:
        made = subprocess.run(["systemd-sysusers", "--inline", line], capture_output=True)
        if made.returncode or _name_of(uid) is None:
            said = made.stderr.decode(errors="replace").strip()
            raise YantrikError(f"Cannot make an account with the mind's uid, {uid}: {said}")
    if (name := _name_of(uid)) != _account(uid):
        raise YantrikError(
            f"This mind's uid, {uid}, belongs to the account {name}. "
            "Remove the mind and add it again, which gives it another."
        )


def run(request: Request, uid: int, token: str, endings: list[int]) -> int:
    """Run the command and return its exit code. Stop it once any of `endings` is readable."""
    name = f"mind-{re.sub('[^A-Za-z0-9_-]', '_', request.mind)}-{secrets.token_hex(4)}.service"
    with tempfile.TemporaryDirectory(prefix="mind-", dir=_ROOTS) as scratch:
        # A unit's properties are public, and the contents of its environment file are not.
        secret = Path(scratch, "environment")
        secret.touch(0o600)
        secret.write_text(f"YANTRIK_TOKEN={token}\n")
        started = _minds_file(Path(scratch, "started"), uid)
        token_file = _minds_file(Path(scratch, "token"), uid, token)
        settings = [
            f"RootDirectory={_make_root(Path(scratch, 'root'), request)}",
            f"EnvironmentFile={secret}",
            f"BindPaths={started}:/run/started {_bind(request.project, Path(scratch))}",
            f"BindReadOnlyPaths={token_file}:{_TOKEN}",
            f"StateDirectory={_home(uid).relative_to('/var/lib')}",
            *_name_servers(),
            *_SETTINGS,
        ]
        command = [
            *("systemd-run", "--quiet", "--collect", "--wait", "--pty", "--pipe", "--background="),
            *("--expand-environment=no", "--service-type=exec", f"--uid={_account(uid)}"),
            *(f"--unit={name}", f"--description=Yantrik mind {request.mind}"),
            f"--working-directory={request.project}",
            *(f"--property={setting}" for setting in settings),
            *(f"--setenv={key}={value}" for key, value in _variables(request, uid).items()),
            *("--", "/bin/sh", "-c", _launcher(request), "sh", *request.command),
        ]
        _share_pipes()
        status = _supervise(command, name, endings)
        if status != _INTERRUPTED and not started.stat().st_size:
            raise YantrikError(f"The sandbox did not start. See why with: journalctl -u {name}")
        return status


def _launcher(request: Request) -> str:
    """Return the script that runs as the mind. It first connects the mind's home, if need be."""
    options = [f"--{'' if on else 'dis'}connect={name}" for name, on in request.agents.items()]
    prepare = shlex.join(["/usr/bin/yantrik", "mind", "prepare-home", _TOKEN, *options])
    return _LAUNCHER.replace("PREPARE", f"{prepare} </dev/null >&2" if options else "")


def _minds_file(path: Path, uid: int, text: str = "") -> Path:
    path.touch(0o600)
    path.write_text(text)
    os.chown(path, uid, -1)
    return path


def _supervise(command: list[str], name: str, endings: list[int]) -> int:
    if select.select(endings, [], [], 0)[0]:
        return _INTERRUPTED
    with subprocess.Popen(command) as client:
        try:
            finished = os.pidfd_open(client.pid)
            if select.select([finished, *endings], [], [])[0] == [finished] and client.wait() >= 0:
                return client.returncode
            return _INTERRUPTED
        finally:
            client.terminate()
            client.wait()
            # Nothing of the mind's may outlive this. It fails if the unit has gone by itself.
            subprocess.run(["systemctl", "stop", name], capture_output=True, start_new_session=True)


def _variables(request: Request, uid: int) -> dict[str, str]:
    return {
        **request.variables,
        "PATH": f"{_home(uid)}/.local/bin:/usr/local/bin:/usr/bin",
        # Or git would refuse the project, which is the person's.
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "safe.directory",
        "GIT_CONFIG_VALUE_0": "*",
    }


def _make_root(root: Path, request: Request) -> Path:
    root.mkdir()
    if request.opted_out:  # the person's own mark may be above the project, and so out of sight
        (root / OPT_OUT).touch()
    for name in ("bin", "lib", "lib64", "sbin"):
        (root / name).symlink_to(f"usr/{name}")
    return root


def _name_servers() -> list[str]:
    """Return the setting that exposes resolv.conf's folder, if that file is a link into /run."""
    folder = Path("/etc/resolv.conf").resolve().parent
    return [f"BindReadOnlyPaths=-{folder}"] if Path("/run") in folder.parents else []


def _share_pipes() -> None:
    """Let another uid open /dev/stdout and the like. Only its holders can reach a nameless pipe."""
    for descriptor in range(3):
        with suppress(FileNotFoundError):
            if str(Path(f"/proc/self/fd/{descriptor}").readlink()).startswith("pipe:"):
                os.fchmod(descriptor, 0o666)


def _bind(project: str, scratch: Path) -> str:
    """Return the project as BindPaths takes it."""
    if not re.search("['\"]", project):
        return re.sub(r"([\\: ])", r"\\\1", project)
    # systemd 257 garbles a path with a quote in it, but follows symlinks at both ends.
    (scratch / f"root{project}").mkdir(parents=True)
    for link in ("project", "root/~project"):  # the name sorts after every other mount
        (scratch / link).symlink_to(project)
    return f"{scratch}/project:/~project"


def _account(uid: int) -> str:
    return f"yantrik-mind-{uid}"


def _home(uid: int) -> Path:
    return SYSTEM_STATE / f"minds/{uid}"


def _name_of(uid: int) -> str | None:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return None
