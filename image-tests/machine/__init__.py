"""One driver for a booted system, with two back ends: a container and QEMU."""

from machine.base import HarnessError, Machine, Result
from machine.container import Container
from machine.desktop import Desktop
from machine.qemu import VirtualMachine

__all__ = ["Container", "Desktop", "HarnessError", "Machine", "Result", "VirtualMachine"]
