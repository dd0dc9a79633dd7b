"""The clock for deadlines that must also run while the machine sleeps."""

import time


def since_boot() -> float:
    """Return the seconds since boot, sleep included. Setting the wall clock does not move it."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)
