"""Boot the ISO in QEMU, in this terminal. The image tests build their machines from here too."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = CHECKOUT / "build"
ISO = BUILD / "yantrik-os.iso"
DESKTOP_ISO = BUILD / "yantrik-os-desktop.iso"
STOCK_ISO = BUILD / "cache/stock.iso"
PERSISTENCE_CONF = CHECKOUT / "live-build/iso/config/includes.binary/persistence.conf"
QEMU = "qemu-system-x86_64"
OLDEST_CPU = "Nehalem"  # x86-64-v2, and also the quickest to emulate
# With the default cache of 1 GiB, dropping the code of a reused page stalls the guest for minutes.
EMULATOR = "tcg,tb-size=256"
# It tells the guest where the pointer is, so the mouse need not be captured.
TABLET = ("-device", "virtio-tablet-pci")


def base_command(
    *, kvm: bool, cpu: str, memory: str, card: str = "std", display: str = "none"
) -> list[str]:
    """A machine with no disks, ports or network yet."""
    return [
        *(QEMU, "-nodefaults", "-machine", "q35", "-vga", card, "-display", display),
        # A second emulated CPU gains little, and on a busy host the two wait on each other.
        *(("-accel", "kvm", "-smp", "2") if kvm else ("-accel", EMULATOR, "-smp", "1")),
        *("-cpu", cpu, "-m", memory, "-device", "virtio-rng-pci"),
    ]


def drive(image: Path, options: str) -> list[str]:
    return ["-drive", f"file={str(image).replace(',', ',,')},format=raw,{options}"]


def cdrom(iso: Path) -> list[str]:
    return [
        *drive(iso, "if=none,id=cd,media=cdrom,readonly=on"),
        *("-device", "ide-cd,drive=cd,bootindex=0"),
    ]


def create_persistence_disk(disk: Path, size: str = "8G") -> None:
    """Make a sparse disk that live-boot takes for persistence. Needs no root."""
    unfinished = disk.with_suffix(".part")
    unfinished.unlink(missing_ok=True)
    unfinished.touch(mode=0o600)
    with tempfile.TemporaryDirectory() as contents:
        shutil.copy(PERSISTENCE_CONF, contents)
        subprocess.run(
            ["/sbin/mkfs.ext4", "-q", "-L", "persistence", "-d", contents, unfinished, size],
            check=True,
            stdout=subprocess.DEVNULL,
        )
    unfinished.rename(disk)


def kvm_works() -> bool:
    """Whether a kernel runs under KVM. In some nested VMs /dev/kvm opens and the guest hangs."""
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        return False
    answer = BUILD / f"cache/kvm-{os.uname().nodename}-{os.uname().release}"
    if not answer.exists():
        print("Checking that KVM works (once, for up to 20 s)", file=sys.stderr)
        answer.write_text("yes" if _kernel_starts_under_kvm() else "no")
    return answer.read_text() == "yes"


def _kernel_starts_under_kvm() -> bool:
    # With no root file system the kernel starts up, panics, and QEMU exits.
    command = [
        *base_command(kvm=True, cpu="host", memory="256M"),
        *("-kernel", str(BUILD / "cache/vmlinuz"), "-append", "console=ttyS0 panic=-1"),
        *("-serial", "stdio", "-no-reboot"),
    ]
    try:
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=20)
    except subprocess.TimeoutExpired:
        return False
    return b"Unable to mount root" in run.stdout


def desktop_display() -> str:
    """A window, or on a host with no screen a VNC socket that only this account can reach."""
    if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY"):
        return "gtk"
    socket = Path(tempfile.mkdtemp(prefix="yantrik-screen-")) / "vnc"
    print(f"This host has no screen, so the desktop is served by VNC at {socket}. From another:")
    print(f"  ssh -L 5900:{socket} {os.uname().nodename}    # then view localhost:5900")
    return f"vnc=unix:{socket}"


def main(qemu_arguments: list[str]) -> None:
    desktop = os.environ.get("EDITION") == "desktop"
    disk = Path(os.environ.get("DISK") or BUILD / "persistence.img")
    if not disk.exists():
        try:
            create_persistence_disk(disk)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"error: cannot make the persistence disk {disk}: {error}")
    kvm = kvm_works()
    if kvm:
        print("Booting with KVM.")
    else:
        print("Booting without KVM: the login takes a few minutes to appear.")
        if Path("/dev/kvm").exists() and not os.access("/dev/kvm", os.W_OK):
            print("To use KVM, run 'sudo adduser $USER kvm' and log in again.")
    print(f"Memory is kept in {disk}.")
    display = desktop_display() if desktop else "none"
    print("To leave: 'sudo poweroff'. Ctrl-A then X pulls the plug.", flush=True)
    command = [
        *base_command(kvm=kvm, cpu="host" if kvm else OLDEST_CPU, memory="2G", display=display),
        *([*cdrom(DESKTOP_ISO), *TABLET] if desktop else cdrom(ISO)),
        *drive(disk, "if=virtio"),
        *("-nic", os.environ.get("NIC") or "user,model=virtio-net-pci", "-serial", "mon:stdio"),
        *qemu_arguments,
    ]
    os.execvp(QEMU, command)


if __name__ == "__main__":
    main(sys.argv[1:])
