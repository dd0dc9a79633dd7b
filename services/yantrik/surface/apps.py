"""Where the apps' sockets are, and why one may be missing. Standard library only: `yos` uses it."""

from contextlib import suppress
from pathlib import Path

from yantrik.host.paths import Paths

BUILT_IN = ("notes", "files", "system", "terminal")
RESERVED = ("shell", "memory", "grants", "gateway", "vault", "brain")
PREFIX = "app-"

_LOGINS = Path("/run/user")


def folder(paths: Paths) -> Path:
    """Return the sockets' folder. Under systemd it is the one that the person may write to."""
    return paths.run / "apps" if paths.system else paths.run


def socket_of(paths: Paths, app: str) -> Path:
    return folder(paths) / f"{PREFIX}{app}.sock"


def sockets(paths: Paths) -> list[Path]:
    return list(folder(paths).glob(f"{PREFIX}*.sock"))


def asleep(paths: Paths) -> bool:
    """Whether a call would make systemd start the shell. `awake` exists while the shell runs."""
    return socket_of(paths, "shell").exists() and not (folder(paths) / "awake").exists()


def awaited_login(paths: Paths) -> str | None:
    """Return the person's account, if the shell is down only because they are not logged in."""
    with suppress(OSError, KeyError):  # no folder, or no such account
        home = folder(paths)
        logged_in = (_LOGINS / str(home.stat().st_uid)).exists()
        if not logged_in and not socket_of(paths, "shell").exists():
            return home.owner()
    return None


def hint(paths: Paths) -> str:
    """Say what to do when the shell or an app does not answer."""
    if not paths.system:
        return "Run: yantrik up --detach"
    if person := awaited_login(paths):
        return (
            f"It runs only while {person} is logged in. Log in, or lift that with: "
            f"sudo loginctl enable-linger {person}"
        )
    if socket_of(paths, "shell").exists():
        return "See: systemctl --user status yantrik-shell"
    return "Run: systemctl restart yantrik-apps"
