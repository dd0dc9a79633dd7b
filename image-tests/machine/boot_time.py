"""Time the boot against a stock Debian live image, in the same emulator (`make bench-boot`)."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import vm
from machine.base import PERSON, Machine
from machine.qemu import VirtualMachine

RESULTS = vm.BUILD / "bench/boot"
ROUNDS = 3
TARGET = 1.25
PROMPT = f"{PERSON}@yantrik"
IDLE_UNITS = "/sys/fs/cgroup/system.slice/yantrik-* /sys/fs/cgroup/user.slice/*/*/*/yantrik-*"


def _age(machine: Machine) -> float:
    return time.monotonic() - machine.powered_on


def _when_shown(machine: Machine, text: str) -> float:
    deadline = machine.powered_on + machine.patience
    while text not in machine.console():
        assert time.monotonic() < deadline, f"{text!r} never appeared: see {machine.logs}"
        time.sleep(0.2)
    return _age(machine)


def stock_login() -> float:
    times = []
    machine = VirtualMachine(
        RESULTS / "stock",
        firmware="bios",
        at_boot=lambda booting: times.append(_when_shown(booting, "login:")),
    )
    machine.iso = vm.STOCK_ISO
    with machine:
        return times[0]


def first_recall(disk: Path) -> tuple[float, float]:
    """The seconds until a recall typed at the first prompt is answered, and the idle MB after."""
    times = []

    def recall(booting: VirtualMachine) -> None:
        _when_shown(booting, PROMPT)
        booting.send("yantrik recall 'where is the key?'")
        times.append(_when_shown(booting, "flowerpot"))

    with VirtualMachine(RESULTS / "ours", firmware="bios", disks=[disk], at_boot=recall) as machine:
        chain = machine.succeed("systemd-analyze critical-chain; systemd-analyze blame")
        (machine.logs / "critical-chain.txt").write_text(chain)
        return times[0], idle_megabytes(machine)


def idle_megabytes(machine: Machine) -> float:
    """The sum of every service's RSS, with those that start on demand started."""
    machine.succeed("yos describe gateway; yos describe shell", PERSON)
    processes = machine.succeed(f"for unit in {IDLE_UNITS}; do cat $unit/cgroup.procs; done")
    sizes = machine.succeed(f"ps -o rss=,args= -p {','.join(processes.split())}")
    (machine.logs / "rss.txt").write_text(sizes)
    return sum(int(line.split()[0]) for line in sizes.splitlines()) * 1024 / 1e6


def main(rounds: int) -> None:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        vm.create_persistence_disk(disk := Path(scratch, "persistence.img"), "512M")
        with VirtualMachine(RESULTS / "first", firmware="bios", disks=[disk]) as machine:
            machine.yantrik("remember", "The spare key is under the blue flowerpot")
            machine.power_off()
        for _ in range(rounds):
            stock, (ours, idle) = stock_login(), first_recall(disk)
            ratios.append(ours / stock)
            print(
                f"Debian's login {stock:.0f} s, our first recall {ours:.0f} s, {idle:.0f} MB idle"
            )
    print(f"Median ratio {statistics.median(ratios):.2f}, target {TARGET}. Logs: {RESULTS}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
