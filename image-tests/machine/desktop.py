"""The desktop edition in QEMU, seen by its screen's pixels and worked with a pointer."""

import shlex
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import vm
from machine.base import PERSON
from machine.qemu import VirtualMachine

_TABLET_RANGE = 0x7FFF
_SESSION = "export XDG_RUNTIME_DIR=/run/user/$UID WAYLAND_DISPLAY=wayland-0"


class Desktop(VirtualMachine):
    iso, memory = vm.DESKTOP_ISO, "2G"

    def __init__(self, logs: Path, card: str = "std") -> None:
        super().__init__(logs, firmware="bios")
        self.card = card

    def in_session(self, command: str) -> str:
        """Run a command that must succeed, as a terminal on the desktop would."""
        return self.succeed(f"{_SESSION}; {command}", PERSON)

    def windows(self, *matches: str) -> list[str]:
        """Each as "APP_ID: TITLE". A match is one of wlrctl's, such as state:active."""
        command = shlex.join(["wlrctl", "toplevel", "list", *matches])
        return self.in_session(f"{command} || true").splitlines()

    def wait_for_window(self, app_id: str, title: str = "") -> None:
        self.wait_until(self._compositor_answers, "the compositor")
        # Asking again and again would take much of the one CPU that the program needs.
        self.in_session(f"wlrctl toplevel waitfor app_id:{app_id}")
        self.wait_until(
            lambda: any(title in window for window in self.windows(f"app_id:{app_id}")),
            f"a window of {app_id} {title}",
        )

    def pixels(self) -> NDArray[np.uint8]:
        """Rows of red, green and blue, from the emulated card and not from the guest."""
        self._tell_monitor("screendump", filename=str(dump := self.scratch / "screen.ppm"))
        _, size, _, data = dump.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        return np.frombuffer(data, np.uint8).reshape(height, width, 3)

    def where(self, colour: str) -> NDArray[np.intp]:
        """The y and x of each pixel of this colour, such as "101820"."""
        return np.argwhere((self.pixels() == list(bytes.fromhex(colour))).all(axis=2))

    def click(self, x: float, y: float) -> None:
        height, width, _ = self.pixels().shape
        for axis, share in (("x", x / width), ("y", y / height)):
            self._input("abs", axis=axis, value=round(share * _TABLET_RANGE))
        for down in (True, False):
            self._input("btn", button="left", down=down)

    def ram_in_use(self) -> int:
        """In MiB: all that is not available, so also the files that a live system holds in RAM."""
        return int(self.succeed("free -m | awk '/^Mem:/ { print $2 - $7 }'"))

    def _compositor_answers(self) -> bool:
        return self.run(f"{_SESSION}; wlrctl toplevel list", PERSON).status == 0

    def _input(self, kind: str, **data: object) -> None:
        self._tell_monitor("input-send-event", events=[{"type": kind, "data": data}])

    def _command(self, credentials: dict[str, str]) -> list[str]:
        return [*super()._command(credentials), *vm.TABLET]
