"""The ISO booted by QEMU, on the least that it supports: x86-64-v2, 1 GiB and no network."""

import json
import re
import shutil
import socket
import time
from base64 import b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import vm
from machine.base import HarnessError, Machine

OVMF = Path("/usr/share/OVMF")


class VirtualMachine(Machine):
    patience = 900
    channel = "/dev/ttyS1"
    iso, memory, card = vm.ISO, "1G", "std"

    def __init__(
        self,
        logs: Path,
        *,
        firmware: Literal["bios", "secure-boot"],
        stick: Path | None = None,
        disks: Sequence[Path] = (),
        at_boot: Callable[["VirtualMachine"], None] | None = None,
    ) -> None:
        """It starts from the USB stick, or else from the ISO in a CD drive."""
        super().__init__(logs)
        self._firmware, self._stick, self._disks, self._at_boot = firmware, stick, disks, at_boot
        self._answered = 0  # how much of the console came before the last answer

    def answer(self, prompt: str, line: str, *, on: Literal["serial", "keyboard"]) -> None:
        """Wait for a new prompt on the serial console, and type a line of lower-case words."""

        def asked() -> bool:
            shown = self.console()
            assert "login:" not in shown, f"the boot never asked {prompt!r}:\n{shown[-2000:]}"
            return prompt in shown[self._answered :]

        self.wait_until(asked, repr(prompt))
        self._answered = len(self.console())
        if on == "serial":
            self.send(line)
        else:
            self.type_on_keyboard(line)

    def type_on_keyboard(self, line: str) -> None:
        """A line of lower-case words."""
        for key in [*line, "ret"]:
            keys = [{"type": "qcode", "data": "spc" if key == " " else key}]
            self._tell_monitor("send-key", keys=keys, **{"hold-time": 20})
            time.sleep(0.1)

    def save_screenshot(self, name: str = "screen") -> None:
        with suppress(OSError, HarnessError):  # it is off, or has no screen
            self._tell_monitor("screendump", filename=f"{self.logs}/{name}.png", format="png")

    def type(self, command: str) -> str:
        """Type a command that must succeed at the serial console, and give what then appeared."""
        start = len(self.console())
        self.send(f'{command}; echo "status $?."')
        self.wait_until(lambda: re.search(r"status \d+\.", self.console()[start:]), command)
        shown = self.console()[start:]
        assert "status 0." in shown, shown
        return shown

    def screen(self) -> str:
        """The text on the first virtual terminal."""
        return self.succeed("cat /dev/vcs1")

    def cut_power(self) -> None:
        """The guest loses all that it has not sent to its disks."""
        self._process.kill()
        self._process.wait()

    def power_off(self, by: Callable[[], object] | None = None) -> None:
        self._save_journal()
        self.save_screenshot()
        with suppress(HarnessError):  # the driver may be stopped before it can answer
            by() if by else self.run("systemctl poweroff --no-block")
        self.wait_until(lambda: self._process.poll() is not None, "the machine to power off")

    def _command(self, credentials: dict[str, str]) -> list[str]:
        command = [
            # Linux shares CPU time by session, and an emulated kernel that gets under half a core
            # can lock up. So QEMU has a session of its own, and still ends with this process.
            *("setsid", "setpriv", "--pdeathsig=TERM"),
            *vm.base_command(
                kvm=vm.kvm_works(), cpu=vm.OLDEST_CPU, memory=self.memory, card=self.card
            ),
            *("-serial", "stdio", "-serial", f"unix:{self.scratch}/driver.sock", "-no-reboot"),
            *("-qmp", f"unix:{self.scratch}/monitor.sock,server,nowait"),
            *(_usb_stick(self._stick) if self._stick else vm.cdrom(self.iso)),
            *(self._secure_boot() if self._firmware == "secure-boot" else []),
            *(word for disk in self._disks for word in vm.drive(disk, "if=virtio")),
        ]
        # With random addresses, the emulator translates each library anew for every process.
        credentials = credentials | {"sysctl.extra": "kernel.randomize_va_space = 0\n"}
        for name, text in credentials.items():
            value = f"io.systemd.credential.binary:{name}={b64encode(text.encode()).decode()}"
            command += ["-smbios", f"type=11,value={value}"]
        return command

    def _secure_boot(self) -> list[str]:
        """Firmware that trusts only Microsoft's keys, as a shop-bought machine does."""
        variables = Path(shutil.copy(OVMF / "OVMF_VARS_4M.ms.fd", self.scratch))
        return [
            *("-machine", "smm=on", "-global", "driver=cfi.pflash01,property=secure,value=on"),
            *vm.drive(OVMF / "OVMF_CODE_4M.secboot.fd", "if=pflash,readonly=on"),
            *vm.drive(variables, "if=pflash"),
        ]

    def _answer_the_boot(self) -> None:
        if self._at_boot:
            self._at_boot(self)

    def send(self, line: str) -> None:
        """Type a line at the serial console."""
        assert self._process.stdin
        self._process.stdin.write(f"{line}\r".encode())
        self._process.stdin.flush()

    def _tell_monitor(self, command: str, **arguments: object) -> None:
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.settimeout(30)
            monitor.connect(f"{self.scratch}/monitor.sock")
            with monitor.makefile() as replies:
                for name, given in (("qmp_capabilities", {}), (command, arguments)):
                    monitor.sendall(json.dumps({"execute": name, "arguments": given}).encode())
                    # The greeting and events come between the answers.
                    answers = (r for r in map(json.loads, replies) if {"return", "error"} & set(r))
                    if "error" in (answer := next(answers, "")):
                        raise HarnessError(f"QEMU refused {name}: {answer}")

    def _stop(self) -> None:
        self.save_screenshot()
        super()._stop()


def _usb_stick(image: Path) -> list[str]:
    return [
        *vm.drive(image, "if=none,id=stick"),
        *("-device", "qemu-xhci", "-device", "usb-storage,drive=stick,bootindex=0"),
    ]
