"""Where the apps' sockets are. Standard library only: `yos` loads it."""

from pathlib import Path

from yantrik.host.paths import Paths

BUILT_IN = ("notes", "files", "system", "terminal")
RESERVED = ("shell", "memory", "grants", "gateway", "vault", "brain")
PREFIX = "app-"


def folder(paths: Paths) -> Path:
    """Under systemd the shell runs as the person, who may write only to this folder."""
    return paths.run / "apps" if paths.system else paths.run


def socket_of(paths: Paths, app: str) -> Path:
    return folder(paths) / f"{PREFIX}{app}.sock"
