"""Where settings, state, sockets and models live. Standard library only: every command loads it."""

import os
from pathlib import Path
from typing import NamedTuple

SYSTEM_CONFIG = Path("/etc/yantrik")
SYSTEM_STATE = Path("/var/lib/yantrik")
SYSTEM_RUN = Path("/run/yantrik")
SHIPPED_MODELS = Path("/usr/share/yantrik/models")


class Paths(NamedTuple):
    """The folders of one installation."""

    system: bool  # systemd runs the services, as their own users
    machine_config: Path
    own_config: Path
    state: Path
    run: Path

    def socket(self, service: str) -> Path:
        return self.run / f"{service}.sock"

    @property
    def spool(self) -> Path:
        """Where hooks leave their events while the memory service is away."""
        return self.state / "spool"

    def token_file(self, mind: str) -> Path:
        """Of a mind that `yantrik connect` added, so that its tool's settings hold no secret."""
        return self.own_config / "tokens" / mind

    def has_run(self, service: str) -> bool:
        """Whether a service may hold anything. A sandbox cannot see the others' folders."""
        return self.system or (self.state / service).is_dir()

    def model_folders(self) -> list[Path]:
        """Where to look for a model, best first."""
        return [self.state / "models", SHIPPED_MODELS, model_cache()]


def locate() -> Paths:
    """YANTRIK_HOME if set, else the system's services if installed, else this user's own."""
    if chosen := os.environ.get("YANTRIK_HOME"):
        home = Path(chosen).expanduser().absolute()
        return Paths(False, home / "config", home / "config", home / "state", home / "run")
    if SYSTEM_RUN.is_dir():
        # Not XDG_CONFIG_HOME: the daemons cannot see the person's environment.
        config = Path.home() / ".config/yantrik"
        return Paths(True, SYSTEM_CONFIG, config, SYSTEM_STATE, SYSTEM_RUN)
    return Paths(
        False,
        SYSTEM_CONFIG,
        _xdg("XDG_CONFIG_HOME", ".config"),
        _xdg("XDG_DATA_HOME", ".local/share"),
        # Not XDG_RUNTIME_DIR: it is unset under cron and emptied at logout.
        _xdg("XDG_STATE_HOME", ".local/state") / "run",
    )


def model_cache() -> Path:
    return _xdg("XDG_CACHE_HOME", ".cache") / "models"


def _xdg(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "yantrik"
