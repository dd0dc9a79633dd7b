"""Where settings, state, sockets and models live. Standard library only: every command loads it."""

from pathlib import Path
from typing import NamedTuple

from yantrik.host import folders

SYSTEM_CONFIG = Path(folders.SYSTEM_CONFIG)
SYSTEM_STATE = Path(folders.SYSTEM_STATE)
SYSTEM_RUN = Path(folders.SYSTEM_RUN)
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
        return self.state / folders.SPOOL

    @property
    def own_state(self) -> Path:
        """The state of what runs as the person, who under systemd cannot write to /var/lib."""
        return Path(folders.xdg("XDG_STATE_HOME", ".local/state")) if self.system else self.state

    def token_file(self, mind: str) -> Path:
        """Return where `yantrik connect` keeps a mind's token, outside its tool's settings."""
        return self.own_config / folders.TOKENS / mind

    def has_run(self, service: str) -> bool:
        """Return whether a service may hold data. Under systemd, assume that it does."""
        return self.system or (self.state / service).is_dir()

    def model_folders(self) -> list[Path]:
        """Return the folders to search for a model, best first."""
        return [self.state / "models", SHIPPED_MODELS, model_cache()]


def locate() -> Paths:
    machine_config, own_config, state, run = map(Path, folders.find())
    return Paths(run == SYSTEM_RUN, machine_config, own_config, state, run)


def model_cache() -> Path:
    return Path(folders.xdg("XDG_CACHE_HOME", ".cache"), "models")
