"""RAM, the battery and the network, as the kernel shows them."""

import re
from contextlib import suppress
from pathlib import Path

from yantrik.brain.core.records import Kind, Pulse, subject
from yantrik.brain.core.signals import STALL, STALLING
from yantrik.brain.sources import AbsentError

PROC, SUPPLIES = Path("/proc"), Path("/sys/class/power_supply")


def ram(proc: Path = PROC) -> list[Pulse]:
    """Return one pulse, stalling or else use, so that running short is one situation."""
    with suppress(OSError):  # not every kernel measures pressure
        stall = re.search(r"full .*avg60=([\d.]+)", (proc / "pressure/memory").read_text())
        if stall and float(stall[1]) >= STALLING:
            return [Pulse(subject("ram", "RAM", STALL, Kind.STRAIN), float(stall[1]))]
    sizes = dict(re.findall(r"(\w+): +(\d+)", (proc / "meminfo").read_text()))
    used = 100 - 100 * int(sizes["MemAvailable"]) / int(sizes["MemTotal"])
    return [Pulse(subject("ram", "RAM", "used_percent", Kind.STRAIN), round(used, 1))]


def battery(supplies: Path = SUPPLIES) -> list[Pulse]:
    """Return the charge of all batteries together, or no pulse while plugged in."""
    events = (path.read_text() for path in supplies.glob("*/uevent"))
    found = [dict(re.findall(r"POWER_SUPPLY_(\w+)=(.*)", event)) for event in events]
    # A mouse's battery has the scope Device.
    own = [b for b in found if b.get("TYPE") == "Battery" and b.get("SCOPE") != "Device"]
    if not (own := [b for b in own if "CAPACITY" in b]):
        raise AbsentError("no battery")
    if all(b.get("STATUS") != "Discharging" for b in own):
        return []
    sizes = [int(b.get("ENERGY_FULL") or b.get("CHARGE_FULL") or 0) or 1 for b in own]
    left = sum(int(b["CAPACITY"]) * size for b, size in zip(own, sizes, strict=True)) / sum(sizes)
    return [Pulse(subject("battery", "battery", "percent", Kind.CHARGE), round(left))]


def network(proc: Path = PROC) -> list[Pulse]:
    """Online means that there is a default route. No packet is sent."""
    if set(re.findall(r"(?m)^ *([^\s:]+):", (proc / "net/dev").read_text())) <= {"lo"}:
        raise AbsentError("no network interface")
    routes = (proc / "net/route").read_text()
    online = bool(re.search(r"(?m)^\S+\t0{8}\t", routes))
    with suppress(FileNotFoundError):  # IPv6 is turned off
        default = r"(?m)^0{32} 00 .* (?!lo$)\S+$"
        online |= bool(re.search(default, (proc / "net/ipv6_route").read_text()))
    return [Pulse(subject("network", "network", "online", Kind.ONLINE), float(online))]
