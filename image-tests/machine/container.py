"""A root tree booted by systemd-nspawn: real systemd and real sandboxes, at native speed."""

from collections.abc import Sequence
from pathlib import Path

from machine.base import Machine

NSPAWN = Path(__file__).with_name("nspawn")


class Container(Machine):
    """Changes go to RAM and end with it. `binds` maps paths inside to the host's, writable."""

    patience = 180
    channel = "/run/test-driver/driver.sock"

    def __init__(
        self,
        root: Path,
        logs: Path,
        binds: dict[str, Path] | None = None,
        devices: Sequence[str] = (),
    ) -> None:
        super().__init__(logs)
        self._root = root
        self._binds = (binds or {}) | {device: Path(device) for device in devices}

    def _command(self, credentials: dict[str, str]) -> list[str]:
        command = [str(NSPAWN), str(self._root), "--console=read-only"]
        for inside, outside in {"/run/test-driver": self.scratch, **self._binds}.items():
            command.append(f"--bind={outside}:{inside}")
        for name, text in credentials.items():
            (self.scratch / name).write_text(text)
            command.append(f"--load-credential={name}:{self.scratch / name}")
        return command
